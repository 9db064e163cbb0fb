import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from 'chai';
import mqtt from 'mqtt';
import { rejectionOf } from '../support/rpc-server.js';
import { CLUSTER_TOKEN, startSecureCluster, WRONG_TOKEN } from '../support/secure-cluster.js';
import { waitFor } from '../support/wait.js';

describe('the embedded broker, with TLS and tokens', () => {
  let cluster, ours;
  const clients = [];

  before(async function () {
    cluster = await startSecureCluster(this);
    ours = await cluster.tokensFor('ours');
  });
  afterEach(() => clients.splice(0).forEach((client) => client.end(true)));
  after(() => cluster?.stop());

  async function connect(password, options = {}) {
    const login = { ...cluster.tls, username: 'anyone', password, reconnectPeriod: 0, ...options };
    clients.push(await mqtt.connectAsync(cluster.settings.mqttUrl, login, false));
    return clients.at(-1);
  }

  async function listen(password) {
    const topics = [];
    const client = await connect(password);
    await client.on('message', (topic) => topics.push(topic)).subscribeAsync(['#', '$SYS/#'], { qos: 1 });
    return topics;
  }

  it('refuses a missing or wrong token, and does not log it', async () => {
    for (const password of [undefined, WRONG_TOKEN])
      expect(await rejectionOf(connect(password))).to.include({ code: 5 });
    await waitFor(() => cluster.logs.join().includes('refused a client: the token is not valid'), 'the log');
    expect(cluster.logs.join()).not.to.include(WRONG_TOKEN);
  });

  it('shows a simulation’s token only that simulation’s topics, retained or live', async () => {
    const topics = await listen(ours.read);
    const admin = await connect(CLUSTER_TOKEN);
    for (const topic of ['pendulum/ack/stopped', 'pendulum/sim/ours2/ack/stopped', 'pendulum/sim/ours/ack/stopped'])
      await admin.publishAsync(topic, '{}', { qos: 1 });
    await waitFor(() => topics.includes('pendulum/sim/ours/ack/stopped'), 'its own message');
    expect(new Set(topics.filter((topic) => topic !== 'pendulum/sim/ours/errors'))).to.deep.equal(
      new Set(['pendulum/sim/ours/status', 'pendulum/sim/ours/ack/stopped']),
    );
  });

  it('drops a client that publishes where its token may not, and passes nothing on', async () => {
    const topics = await listen(CLUSTER_TOKEN);
    for (const [token, topic] of [
      [ours.read, 'pendulum/sim/ours/collision/stop'],
      [ours.control, 'pendulum/collision/stop'],
      [ours.read, 'pendulum/sim/ours/emergency/release'],
      [ours.control, 'pendulum/emergency/release'],
      [ours.control, 'pendulum/sim/ours/other'],
      [ours.read, 'pendulum/sim/ours/command'],
      [ours.read, 'pendulum/sim/ours/pendulum/0/torque/set'],
      [ours.control, 'pendulum/command'],
      [ours.control, 'pendulum/sim/ours2/cart/a/force/set'],
      [ours.control, 'pendulum/sim/ours/sample'],
      [ours.control, 'pendulum/sim/ours/pendulum/0/angle'],
      [ours.control, 'pendulum/sim/ours/errors'],
    ]) {
      await once((await connect(token)).publish(topic, '{}'), 'close');
    }
    await (await connect(ours.control)).publishAsync('pendulum/sim/ours/ack/stopped', '{}', { qos: 1 });
    await waitFor(() => topics.includes('pendulum/sim/ours/ack/stopped'), 'the allowed message');
    expect(topics.filter((topic) => !/^\$SYS|(status|availability|errors)$/.test(topic))).to.deep.equal([
      'pendulum/sim/ours/ack/stopped',
    ]);
  });

  it('lets a simulation’s token run that simulation’s loop, and hear no other', async () => {
    const scenario = { control: { lockstep: true, mqtt: true }, pendulums: [{}] };
    const tokens = await cluster.tokensFor('rig', { scenario });
    const [own, others] = [await listen(tokens.read), await listen(ours.read)];
    const sample = async () => (await cluster.master.call('GetState', { simulation: 'rig' })).state.sample;
    await cluster.master.call('Start', { simulation: 'rig' });
    const device = await connect(tokens.control);
    device.publish('pendulum/sim/rig/command', '{').publish('pendulum/sim/rig/pendulum/0/torque/set', '1');
    await waitFor(async () => (await sample()) === 1, 'the command over MQTT');

    // Only the first request names the simulation, and no later one can name another.
    const stream = await cluster.as(tokens.control).control({ simulation: 'rig' });
    stream.send({ simulation: 'ours', sample: 1 });
    stream.send({ sample: 1 });
    for await (const { refusal } of stream) {
      if (!refusal) continue;
      expect(refusal.reason).to.match(/must be this stream's, "rig"/);
      break;
    }
    await waitFor(async () => (await sample()) === 2, 'the command over gRPC');
    const channels = ['sample', 'pendulum/0/angle', 'errors'];
    await waitFor(() => channels.every((channel) => own.includes(`pendulum/sim/rig/${channel}`)), 'its own topics');
    expect(others.filter((topic) => topic.includes('/rig/'))).to.deep.equal([]);
  });

  it('does not let a token evict another’s client by its id, and drops its own once it is revoked', async () => {
    const admin = await connect(CLUSTER_TOKEN, { clientId: 'door' });
    const closed = once(await connect(ours.control, { clientId: 'door' }), 'close');
    await cluster.master.call('RevokeToken', { simulation: 'ours', name: 'control' });
    await closed;
    expect(admin.connected).to.equal(true);
  });

  it('lets a button in while the master is away and keeps its stop, but no token that was revoked or deleted', async () => {
    const scenario = { pendulums: [{ angle: 1 }] };
    const [bench, deleted] = [await cluster.tokensFor('bench', { scenario }), await cluster.tokensFor('deleted')];
    const spare = { simulation: 'bench', name: 'spare' };
    const { token: revoked } = await cluster.master.call('CreateToken', { ...spare, access: 'control' });
    await cluster.master.call('Start', { simulation: 'bench' });
    // So the broker has never seen these tokens, and hears of no revocation.
    await cluster.halt('broker');
    await cluster.master.call('RevokeToken', spare);
    await cluster.master.call('DeleteSimulation', { simulation: 'deleted' });
    await cluster.halt('master');
    await cluster.start('broker');

    for (const token of [revoked, deleted.control, WRONG_TOKEN])
      expect((await rejectionOf(connect(token))).message).to.include('Connection refused');
    for (const [token, simulation] of [
      [bench.read, 'bench'],
      [bench.control, 'ours'],
    ])
      await once((await connect(token)).publish(`pendulum/sim/${simulation}/collision/stop`, '{}'), 'close');
    const button = await connect(bench.control);
    await button.publishAsync('pendulum/sim/bench/collision/stop', '{}', { qos: 1 });

    let status;
    await button
      .on('message', (_topic, json) => (status = JSON.parse(json)))
      .subscribeAsync('pendulum/sim/bench/status');
    await cluster.start('master');
    await waitFor(() => status?.phase === 'stopped', 'the hold');
  });

  it('warns if it has another home than the master, and keeps its clients while that is away', async () => {
    const { control } = await cluster.tokensFor('far');
    await cluster.start('broker', { PENDULUM_HOME: join(cluster.directory, 'elsewhere') });
    expect(cluster.logs.join()).not.to.include("the master's PENDULUM_HOME");
    const button = await connect(control);
    expect(cluster.logs.join()).to.include("the master's PENDULUM_HOME");
    await cluster.halt('master');
    expect(await rejectionOf(connect(control))).to.include({ code: 3 });
    await button.publishAsync('pendulum/sim/far/collision/stop', '{}', { qos: 1 });
    for (const role of ['broker', 'master']) await cluster.start(role);
    await waitFor(cluster.isHealthy, 'a healthy cluster');
  });

  it('drops a client whose token was revoked just before the master went, and no other', async () => {
    const master = cluster.as(CLUSTER_TOKEN);
    const tokens = await cluster.tokensFor('last');
    const reader = await connect(tokens.read);
    const closed = once(await connect(tokens.control), 'close');
    await master.call('RevokeToken', { simulation: 'last', name: 'control' });
    await cluster.halt('master');
    await closed;
    await reader.subscribeAsync('pendulum/sim/last/status');
    await cluster.start('master');
  });
});
