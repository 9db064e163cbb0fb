import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect } from 'chai';
import { PendulumError } from '../../src/core/basics/errors.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';

describe('settings', () => {
  it('default to five instances and the embedded broker, all on loopback', () => {
    const { instances, security, ...rest } = readSettings({});
    expect(Object.values(security).filter(Boolean)).to.deep.equal([]);
    expect(rest).to.deep.equal({
      name: 'pendulum',
      host: '127.0.0.1',
      port: 50051,
      httpPort: 3000,
      mqttPort: 1883,
      mqttUrl: 'mqtt://127.0.0.1:1883',
      usesEmbeddedBroker: true,
      home: join(homedir(), '.pendulum'),
      runs: { master: true, gateway: true, broker: true },
      masterAddress: '127.0.0.1:50051',
      gatewayUrl: 'http://127.0.0.1:3000',
      allowedOrigins: [],
      workers: { count: undefined, memoryMb: undefined },
    });
    expect(instances.map(({ port }) => port)).to.deep.equal([3001, 3002, 3003, 3004, 3005]);
  });

  it('count an empty variable as unset', () => {
    expect(readSettings({ PENDULUM_PORT: '', PENDULUM_MQTT_URL: '' })).to.deep.equal(readSettings({}));
  });

  it('make the home absolute', () => {
    expect(readSettings({ PENDULUM_HOME: 'data' }).home).to.equal(resolve('data'));
  });

  it('take a list of instances, and know which are local', () => {
    expect(readSettings({ PENDULUM_INSTANCES: 'localhost:4000, lab.example:4000,[::1]:4001' }).instances).to.deep.equal(
      [
        { host: 'localhost', port: 4000, address: 'localhost:4000', isLocal: true },
        { host: 'lab.example', port: 4000, address: 'lab.example:4000', isLocal: false },
        { host: '::1', port: 4001, address: '[::1]:4001', isLocal: true },
      ],
    );
  });

  it('take origins in the form that browsers send', () => {
    const { allowedOrigins } = readSettings({
      PENDULUM_ALLOWED_ORIGINS: 'https://Lab.example:443/, http://[::1]:8080',
    });
    expect(allowedOrigins).to.deep.equal(['https://lab.example', 'http://[::1]:8080']);
  });

  it('dial loopback where the daemons listen on every interface', () => {
    expect(readSettings({ PENDULUM_HOST: '0.0.0.0' })).to.include({
      host: '0.0.0.0',
      masterAddress: '127.0.0.1:50051',
    });
    expect(readSettings({ PENDULUM_HOST: '::' })).to.include({ host: '::', mqttUrl: 'mqtt://[::1]:1883' });
  });

  for (const [name, value, allowed] of [
    ['PENDULUM_PORT', 'abc', 'a port from 1 to 65535'],
    ['PENDULUM_HTTP_PORT', '0', 'a port from 1 to 65535'],
    ['PENDULUM_MQTT_PORT', '65536', 'a port from 1 to 65535'],
    ['PENDULUM_INSTANCE_PORT', '65534', 'at most 65531'],
    ['PENDULUM_INSTANCES', '0', 'a count from 1 to 64'],
    ['PENDULUM_INSTANCES', '2.5', 'a count from 1 to 64'],
    ['PENDULUM_INSTANCES', 'localhost:4000,localhost', 'host:port'],
    ['PENDULUM_HOST', 'localhost:80', 'without a port'],
    ['PENDULUM_MQTT_URL', 'localhost:1883', 'mqtt://'],
    ['PENDULUM_MQTT_URL', 'mqtt://hub%zz', 'mqtt://'],
    ['PENDULUM_ALLOWED_ORIGINS', '*', 'list of origins'],
    ['PENDULUM_ALLOWED_ORIGINS', 'https://lab.example/page', 'list of origins'],
    ['PENDULUM_NAME', 'a/#', 'letters, digits'],
  ]) {
    it(`refuse ${name}=${value}, and say what is allowed`, () => {
      expect(() => readSettings({ [name]: value }))
        .to.throw(PendulumError, `${name} is "${value}"`)
        .with.property('message')
        .that.includes(allowed);
    });
  }

  it('report every bad variable at once, and print no password', () => {
    expect(() => readSettings({ PENDULUM_PORT: 'x', PENDULUM_MQTT_URL: 'http://user:secret@localhost' })).to.throw(
      /PENDULUM_PORT is "x".*\nPENDULUM_MQTT_URL is "http:\/\/localhost"/,
    );
  });

  it("are not upset by what Kubernetes sets for Services that have the cluster's name", () => {
    const links = ['PENDULUM', 'PENDULUM_HTTP', 'PENDULUM_MQTT', 'PENDULUM_INSTANCE', 'PENDULUM_MASTER'].flatMap(
      (service, index) => {
        const address = index % 2 ? 'tcp://[fd00:10:96::a]:80' : 'tcp://10.96.0.10:80';
        return Object.entries({
          [`${service}_SERVICE_HOST`]: '10.96.0.10',
          [`${service}_SERVICE_PORT`]: '80',
          [`${service}_PORT`]: address,
          [`${service}_PORT_80_TCP`]: address,
          [`${service}_PORT_80_TCP_PORT`]: '80',
        });
      },
    );
    expect(readSettings(Object.fromEntries(links))).to.deep.equal(readSettings({}));
    expect(() => readSettings({ PENDULUM_PORT: 'tcp://hub.example:80' })).to.throw('a port from 1 to 65535');
  });

  it('refuse two daemons on one port', () => {
    expect(() => readSettings({ PENDULUM_PORT: '3002' })).to.throw(/PENDULUM_PORT.*instance 1.*share port 3002/);
  });
});
