import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { startBroker } from '../../src/cluster/daemons/broker/broker.js';
import { topicFilters } from '../../src/cluster/interlock/messages.js';
import { MqttBus } from '../../src/cluster/mqtt/mqtt-bus.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { freePorts } from '../support/ports.js';
import { waitFor } from '../support/wait.js';

describe("the embedded broker's kept stops", () => {
  let home, settings, broker, logs, button, bus;
  const log = (message) => logs.push(message);
  const logger = { info: log, warn: log, error: log };

  async function restartBroker(meanwhile = () => undefined) {
    await stopAll();
    meanwhile();
    broker = await startBroker(settings, {}, logger);
    button = await mqtt.connectAsync(settings.mqttUrl, { reconnectPeriod: 0 });
  }

  async function stopAll() {
    button?.end(true);
    await bus?.close();
    await broker?.stop();
    broker = bus = undefined;
  }

  /** Resolves to what a master hears before it is up; later messages are added. */
  async function connectMaster(cluster = 'pendulum') {
    await bus?.close();
    bus = new MqttBus({ url: settings.mqttUrl, cluster, role: 'master', logger });
    const heard = [];
    await new Promise((onUp) => {
      const onMessage = ({ topic, retain }) => heard.push(`${topic}${retain ? ', retained' : ''}`);
      bus.open(topicFilters(cluster, 'collision/+'), { onUp, onDown: () => undefined, onMessage });
    });
    return heard;
  }

  const press = (topic, options = {}) => button.publishAsync(topic, '{}', { qos: 1, ...options });
  const [STOP, RESTART] = ['stop', 'restart'].map((type) => `pendulum/collision/${type}`);
  const RELEASE = 'pendulum/sim/other/emergency/release';

  beforeEach(async () => {
    [home, logs] = [mkdtempSync(join(tmpdir(), 'broker-')), []];
    settings = readSettings({ PENDULUM_MQTT_PORT: String(await freePorts()), PENDULUM_HOME: home });
    await restartBroker();
  });

  afterEach(async () => {
    await stopAll();
    rmSync(home, { recursive: true });
  });

  it('are handed over once, in order, at any QoS, and without the restarts that a stop has followed', async () => {
    const other = 'pendulum/sim/other/collision';
    await press(RESTART);
    await press(STOP, { qos: 2 });
    await press(`${other}/stop`, { qos: 0 });
    await button.publishAsync(RELEASE, '{"stopId":"3-7"}', { qos: 1 });
    await press(`${other}/restart`);
    await restartBroker();
    expect(await connectMaster()).to.deep.equal([STOP, `${other}/stop`, RELEASE, `${other}/restart`]);
    await restartBroker();
    expect(await connectMaster()).to.deep.equal([]);
  });

  it('reach a master that is there exactly once, even when retained', async () => {
    const heard = await connectMaster();
    await press(STOP, { retain: true });
    await press(RESTART);
    await waitFor(() => heard.includes(RESTART), 'the restart');
    expect(heard).to.deep.equal([STOP, RESTART]);
    expect(await connectMaster()).to.deep.equal([`${STOP}, retained`]);
  });

  it('leave out a restart that its sender marks as sent before', async () => {
    await press(STOP);
    await press(RESTART, { dup: true });
    expect(await connectMaster()).to.deep.equal([STOP]);
    expect(logs.join()).to.include('may be older than the release');
  });

  it('include one with a number that is not from the master', async () => {
    await button.publishAsync(STOP, '{"stopId":"1-1"}', { qos: 1 });
    expect(await connectMaster()).to.deep.equal([STOP]);
  });

  it('reach a device whose id only looks like a master’s, as they were sent', async () => {
    const device = await mqtt.connectAsync(settings.mqttUrl, { clientId: 'plc-master' });
    await device.subscribeAsync(STOP, { qos: 1 });
    const heard = new Promise((resolve) => device.once('message', (_topic, _payload, { qos }) => resolve(qos)));
    await press(STOP);
    expect(await heard.finally(() => device.end(true))).to.equal(1);
  });

  it('include those of another cluster that has used this broker', async () => {
    await connectMaster('guest');
    await restartBroker();
    await press('guest/collision/stop');
    expect(await connectMaster('guest')).to.deep.equal(['guest/collision/stop']);
  });

  it('are acknowledged only once a master has them, if they cannot be written', async () => {
    await restartBroker(() => {
      rmSync(join(home, 'stops'), { recursive: true });
      writeFileSync(join(home, 'stops'), 'not a folder');
    });
    let isAcknowledged = false;
    const pressed = press(STOP).then(() => (isAcknowledged = true));
    const witness = await mqtt.connectAsync(settings.mqttUrl);
    await witness.publishAsync('elsewhere', '', { qos: 1 }).finally(() => witness.end(true));
    expect(isAcknowledged).to.equal(false);
    expect(await connectMaster()).to.deep.equal([STOP]);
    await pressed;
    expect(logs.join()).to.include('cannot write to');
  });

  it('are reported if their file is damaged, and the whole ones are still handed over', async () => {
    await press(STOP);
    await press('pendulum/sim/other/collision/stop');
    const path = join(home, 'stops/pendulum.broker');
    await restartBroker(() => writeFileSync(path, readFileSync(path, 'utf8').replace('other', 'otter')));
    expect(await connectMaster()).to.deep.equal([STOP]);
    expect(logs.join()).to.match(/is damaged, so a stop may have been lost: .*otter/);
  });
});
