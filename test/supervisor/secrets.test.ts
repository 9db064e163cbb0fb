import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { withoutCredentials } from '../../src/cluster/supervisor/settings/addresses.js';
import { brokerLogin } from '../../src/cluster/supervisor/settings/broker-login.js';
import { declareApps } from '../../src/cluster/supervisor/pm2/ecosystem.js';
import { readCredentials } from '../../src/cluster/supervisor/settings/secrets.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { makeCertificates } from '../support/certificates.js';

const TOKEN = 'a-secret-of-enough-length';
const appsOf = (env) => declareApps(readSettings(env)).map(({ name }) => name.replace('pendulum-', ''));

describe('the settings of hosts and security', () => {
  let directory, tls;
  before(function () {
    directory = mkdtempSync(join(tmpdir(), 'secrets-'));
    tls = makeCertificates(this, directory);
  });
  after(() => rmSync(directory, { recursive: true }));

  function fileWith(text) {
    writeFileSync(join(directory, 'file'), text);
    return join(directory, 'file');
  }

  it('choose this host’s daemons by role', () => {
    const list = { PENDULUM_INSTANCES: 'a.example:3001,localhost:3002,b.example:3003' };
    expect(appsOf({ ...list, PENDULUM_ROLES: 'master, broker' })).to.deep.equal(['broker', 'master']);
    expect(appsOf({ ...list, PENDULUM_ROLES: 'instances,instance-2' })).to.deep.equal(['1', '2']);
    expect(() => appsOf({ ...list, PENDULUM_ROLES: 'instance-3' })).to.throw('ends at instance-2');
    expect(() => appsOf({ PENDULUM_ROLES: 'worker' })).to.throw('PENDULUM_ROLES is "worker"');
    expect(() => appsOf({ PENDULUM_ROLES: 'instances', PENDULUM_INSTANCES: 'a.example:1' })).to.throw('name each');
  });

  it('look for the embedded broker on the master’s host', () => {
    const settings = readSettings({ ...tls, PENDULUM_ROLES: 'instances', PENDULUM_SERVER: 'hub.example:50051' });
    expect(settings).to.include({ masterAddress: 'hub.example:50051', mqttUrl: 'mqtts://hub.example:1883' });
  });

  it('allow listening beyond loopback only with a token, or when told that it is insecure', () => {
    for (const host of ['0.0.0.0', '::', 'lab.example', '127.0.0.1.example']) {
      expect(() => appsOf({ PENDULUM_HOST: host, PENDULUM_INSECURE: 'false' })).to.throw('other machines can reach');
      expect(appsOf({ PENDULUM_HOST: host, PENDULUM_TOKEN: TOKEN })).to.include('master');
      expect(appsOf({ PENDULUM_HOST: host, PENDULUM_INSECURE: 'true' })).to.include('master');
    }
  });

  it('read a token file as an editor saves it', () => {
    const settings = readSettings({ PENDULUM_TOKEN_FILE: fileWith(`\uFEFF${TOKEN}\r\n`) });
    expect(readCredentials(settings).token).to.equal(TOKEN);
  });

  for (const [what, env, message] of [
    ['a short token', () => ({ PENDULUM_TOKEN: 'a-secret' }), 'PENDULUM_TOKEN is not valid; it must be 16 to'],
    ['an empty token file', () => ({ PENDULUM_TOKEN_FILE: fileWith('\n') }), 'must hold only a token'],
    ['two tokens in a file', () => ({ PENDULUM_TOKEN_FILE: fileWith(`${TOKEN}\n${TOKEN}`) }), 'must hold only a token'],
    ['a token in place of its file', () => ({ PENDULUM_TOKEN_FILE: TOKEN }), 'must be the path of a file'],
    ['a certificate with no key', () => ({ ...tls, PENDULUM_TLS_KEY: '' }), 'must be set together'],
    [
      'another certificate’s key',
      () => ({ ...tls, PENDULUM_TLS_KEY: join(directory, 'ca.key') }),
      'must be the key of',
    ],
    ['a key as the authority', () => ({ ...tls, PENDULUM_TLS_CA: tls.PENDULUM_TLS_KEY }), 'must hold a certificate'],
    ['an authority with no certificate', () => ({ PENDULUM_TLS_CA: 'system' }), 'needs PENDULUM_TLS_CERT'],
  ]) {
    it(`refuse ${what}, and quote no secret`, () => {
      expect(() => appsOf(env()))
        .to.throw(message)
        .with.property('message')
        .that.does.not.match(/a-secret|PRIVATE/);
    });
  }

  it('give the token only to the embedded broker, or to one whose URL asks for it', () => {
    const passwordFor = (url) => brokerLogin(readSettings({ PENDULUM_MQTT_URL: url }), { token: TOKEN }).password;
    const urls = ['', 'mqtt://lab@hub.example', 'mqtt://hub.example', 'mqtt://lab:own@hub.example'];
    expect(urls.map(passwordFor)).to.deep.equal([TOKEN, TOKEN, undefined, undefined]);
  });

  it('print a broker’s URL with no credentials', () => {
    for (const url of [
      'wss://a:b@hub/x',
      'wss://a:p@ss?/w\nord@hub/x',
      'wss://hub/x?key=secret',
      'wss://hub/x?user=a@lab&key=secret',
    ])
      expect(withoutCredentials(url)).to.equal('wss://hub/x');
    expect(withoutCredentials('mqtt://me:pa?ss=word@hub')).to.equal('…');
  });
});
