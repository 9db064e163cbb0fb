import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mock } from 'node:test';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { startBroker } from '../../src/cluster/daemons/broker/broker.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { freePorts } from '../support/ports.js';
import { waitFor } from '../support/wait.js';

describe('the embedded broker', () => {
  const ignore = () => undefined;
  let home, settings, broker, clients, intervals;

  beforeEach(async () => {
    [home, clients] = [mkdtempSync(join(tmpdir(), 'broker-')), []];
    settings = readSettings({ PENDULUM_MQTT_PORT: String(await freePorts()), PENDULUM_HOME: home });
    const { mock: setIntervals } = mock.method(globalThis, 'setInterval');
    broker = await startBroker(settings, {}, { info: ignore, warn: ignore, error: ignore });
    intervals = setIntervals.calls.map(({ arguments: [task, periodMs] }) => ({ task, periodMs }));
    mock.restoreAll();
  });

  afterEach(async () => {
    mock.restoreAll();
    for (const client of clients) client.end(true);
    await broker.stop();
    rmSync(home, { recursive: true });
  });

  async function connect(options = {}) {
    clients.push(await mqtt.connectAsync(settings.mqttUrl, { reconnectPeriod: 0, ...options }));
    return clients.at(-1);
  }

  async function listen(filters = ['rig/#']) {
    const heard = [];
    const client = await connect();
    client.on('message', (topic, payload) => topic.startsWith('rig/') && heard.push(`${topic} ${payload}`));
    await client.subscribeAsync(filters, { qos: 2 });
    return heard;
  }

  it('publishes no will of a connected client when the wall clock steps forward, but does once it is gone', async () => {
    const heard = await listen();
    const device = await connect({ will: { topic: 'rig/will', payload: 'gone', qos: 1 } });
    const hourLaterMs = Date.now() + 3_600_000;
    mock.method(Date, 'now', () => hourLaterMs);
    // The sweep of dead brokers has the longest period, and here falls due before the next heartbeat.
    intervals.sort((p, q) => q.periodMs - p.periodMs)[0].task();
    await device.publishAsync('rig/state', 'here', { qos: 2 });
    await waitFor(() => heard.includes('rig/state here'), 'the later message');
    expect(heard).to.deep.equal(['rig/state here']);
    device.stream.destroy();
    await waitFor(() => heard.includes('rig/will gone'), 'the will');
  });

  for (const qos of [0, 1, 2]) {
    it(`passes on and keeps a retained message that another follows at once, at QoS ${qos}`, async () => {
      const [heard, device] = [await listen(), await connect()];
      // In one segment.
      device.stream.cork();
      for (const count of ['1', '2'])
        device.publish('rig/state', count, { qos, retain: true }).publish('rig/ack', count, { qos });
      setImmediate(() => device.stream.uncork());
      await waitFor(() => heard.includes('rig/ack 2'), 'the last ack');
      expect(heard).to.deep.equal(['rig/state 1', 'rig/ack 1', 'rig/state 2', 'rig/ack 2']);
      const heardLater = await listen();
      await waitFor(() => heardLater.length > 0, 'the retained message');
      expect(heardLater).to.deep.equal(['rig/state 2']);
    });
  }

  it('passes on a will that its own notice of the loss follows at once', async () => {
    const heard = await listen(['rig/#', '$SYS/#']);
    (await connect({ will: { topic: 'rig/will', payload: 'gone', qos: 1, retain: true } })).stream.destroy();
    await waitFor(() => heard.includes('rig/will gone'), 'the will');
  });

  it('retains no will whose topic is too deep to search', async () => {
    const will = { topic: `rig${'/a'.repeat(100)}`, payload: 'gone', retain: true };
    await connect({ clientId: 'device', will });
    await (await connect({ clientId: 'device' })).publishAsync('rig/state', '1', { qos: 2, retain: true });
    const heard = await listen();
    await waitFor(() => heard.length > 0, 'the retained message');
    expect(heard).to.deep.equal(['rig/state 1']);
  });
});
