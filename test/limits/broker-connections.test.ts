import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { startBroker } from '../../src/cluster/daemons/broker/broker.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { freePorts } from '../support/ports.js';
import { waitFor } from '../support/wait.js';

describe("the limits on the embedded broker's connections", () => {
  let broker, port, warnings, home;
  const clients = [];

  beforeEach(async () => {
    [port, warnings, home] = [await freePorts(), [], mkdtempSync(join(tmpdir(), 'broker-'))];
    const logger = { warn: (message) => warnings.push(message) };
    broker = await startBroker(readSettings({ PENDULUM_MQTT_PORT: String(port), PENDULUM_HOME: home }), {}, logger);
  });
  afterEach(async () => {
    for (const client of clients.splice(0)) client.end(true);
    await broker.stop();
    rmSync(home, { recursive: true });
  });

  async function client(options = {}) {
    clients.push(await mqtt.connectAsync(`mqtt://127.0.0.1:${port}`, { reconnectPeriod: 0, ...options }));
    return clients.at(-1).on('error', () => undefined);
  }

  it('drop one that declares a huge packet, before it has sent it', async () => {
    const socket = connect(port, '127.0.0.1').on('error', () => undefined);
    socket.resume().write(Buffer.from([0x10, 0xff, 0xff, 0xff, 0x7f]));
    await once(socket, 'close');
    await waitFor(() => warnings.join().includes('a packet has more than'), 'the warning');
  });

  it('let any run of allowed packets through', async () => {
    const [sender, sizes] = [await client(), [0, 1, 122, 123, 16_378, 16_379, 2 ** 20, 5, 2 ** 20]];
    await Promise.all(sizes.map((size) => sender.publishAsync('a', Buffer.alloc(size, 0xff), { qos: 1 })));
    expect([sender.connected, warnings]).to.deep.equal([true, []]);
  });

  it('drop a subscriber that has stopped reading, so that others go on', async () => {
    const [stalled, sender] = [await client(), await client()];
    await stalled.subscribeAsync('#');
    stalled.stream.unpipe().pause();
    const isDropped = () => warnings.includes('dropped a client that had stopped reading');
    for (let count = 0; count < 500 && !isDropped(); count++)
      await sender.publishAsync('a', Buffer.alloc(2 ** 20), { qos: 1 });
    await waitFor(isDropped, 'the subscriber to be dropped', 30_000);
    expect(sender.connected).to.equal(true);
  });

  it('queue nothing for one that has left', async () => {
    const session = { clientId: 'device', clean: false };
    const first = await client(session);
    await first.subscribeAsync('#', { qos: 1 });
    await first.endAsync();
    const sender = await client();
    await sender.publishAsync('stale', '', { qos: 1 });
    const topics = [];
    clients.push(mqtt.connect(`mqtt://127.0.0.1:${port}`, session).on('message', (topic) => topics.push(topic)));
    await clients.at(-1).subscribeAsync('fresh', { qos: 1 });
    await sender.publishAsync('fresh', '', { qos: 1 });
    await waitFor(() => topics.includes('fresh'), 'the fresh message');
    expect(topics).to.deep.equal(['fresh']);
  });
});
