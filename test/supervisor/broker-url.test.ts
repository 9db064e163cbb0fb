import { once } from 'node:events';
import { createServer } from 'node:net';
import { Aedes } from 'aedes';
import { expect } from 'chai';
import { MqttBus } from '../../src/cluster/mqtt/mqtt-bus.js';
import { withoutCredentials } from '../../src/cluster/supervisor/settings/addresses.js';
import { brokerLogin } from '../../src/cluster/supervisor/settings/broker-login.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';

describe("a broker's URL", () => {
  const ignore = () => undefined;
  let broker, server, address, login;

  before(async () => {
    broker = await Aedes.createBroker({
      authenticate(_client, username, password, done) {
        login = [username, password?.toString()];
        done(null, true);
      },
    });
    server = createServer(broker.handle);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    address = `127.0.0.1:${server.address().port}`;
  });
  after(() => {
    broker.close();
    server.close();
  });

  async function loginSentFor(written, token?) {
    const settings = readSettings({ PENDULUM_MQTT_URL: `mqtt://${written}@${address}` });
    expect(withoutCredentials(settings.mqttUrl)).to.equal(`mqtt://${address}`);
    expect(new URL(settings.mqttUrl).host).to.equal(address);
    const logger = { info: ignore, warn: ignore, error: ignore };
    const options = { url: settings.mqttUrl, login: brokerLogin(settings, { token }), logger };
    const bus = new MqttBus({ ...options, cluster: 'pendulum', role: 'instance-0' });
    await new Promise((onUp) => bus.open(['pendulum/#'], { onUp, onDown: ignore, onMessage: ignore }));
    await bus.close();
    return login;
  }

  const punctuation = [...' !"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~\t'];
  const passwords = [
    ...['100%', '%zz', '%ff', '5%41%', 'pä§😀', 'p@ss?x=1', punctuation.join('')],
    ...punctuation.flatMap((mark) => [`pa${mark}ss`, `12${mark}`]),
  ];

  it('takes a password with any character, as it is or percent-encoded', async () => {
    for (const password of passwords) {
      for (const written of [password, encodeURIComponent(password)])
        expect(await loginSentFor(`me@lab:${written}`), written).to.deep.equal(['me@lab', password]);
      expect(await loginSentFor(`me:${password}`), password).to.deep.equal(['me', password]);
    }
  });

  it('asks for the token by a user with no password, or an empty one', async () => {
    for (const written of ['100%', '100%:'])
      expect((await loginSentFor(written, 'the-token'))[1]).to.equal('the-token');
  });

  it('keeps an @ that comes after the address', () => {
    for (const url of ['wss://hub/mqtt?user=a@lab&key=1', 'ws://me:pw@hub:80/a@b', 'mqtt://me:pw@hub?clientId=a@b'])
      expect(readSettings({ PENDULUM_MQTT_URL: url }).mqttUrl).to.equal(url);
  });
});
