import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { connect } from 'node:http2';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { status } from '@grpc/grpc-js';
import { expect } from 'chai';
import { bearerMetadata } from '../../src/cluster/rpc/bearer-tokens.js';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { simulationService } from '../../src/cluster/rpc/protos.js';
import { rejectionOf } from '../support/rpc-server.js';
import { CLUSTER_TOKEN, startSecureCluster, WRONG_TOKEN } from '../support/secure-cluster.js';
import { waitFor } from '../support/wait.js';

describe('a simulation’s tokens', () => {
  let cluster;
  before(async function () {
    cluster = await startSecureCluster(this);
  });
  after(() => cluster?.stop());

  const accessOf = (token) =>
    cluster
      .as(token)
      .call('GetAccess', {})
      .then(
        ({ access }) => access,
        ({ code }) => code,
      );

  /** Returns what sends one request, and resolves to the name of its status. */
  function openSteps(token) {
    const channel = openChannel(cluster.settings.masterAddress, cluster);
    const { path, requestSerialize, responseDeserialize } = simulationService.methods.Step;
    const stream = channel.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, bearerMetadata(token));
    stream.on('status', () => channel.close());
    return (simulation) => {
      stream.write({ simulation });
      return once(stream, 'data').then(
        () => 'OK',
        ({ code }) => status[code],
      );
    };
  }

  it('show their holder only that simulation', async () => {
    const { read } = await cluster.tokensFor('mine');
    const { simulations } = await cluster.as(read).call('ListSimulations', {});
    expect(simulations.map(({ simulation }) => simulation)).to.deep.equal(['mine']);
    expect(await cluster.as(read).call('GetAccess', {})).to.deep.equal({
      access: 'read',
      simulation: 'mine',
      name: 'read',
    });
    const error = await rejectionOf(cluster.as(read).call('GetState', {}));
    expect(error.message).to.equal(
      `this token is for simulation "mine" alone, and the request is for another; name it in the request's simulation field, or with --simulation`,
    );
  });

  it('are checked at each request of a Step stream', async () => {
    const { control } = await cluster.tokensFor('stepped');
    await cluster.tokensFor('neighbour');
    for (const simulation of ['stepped', 'neighbour']) await cluster.master.call('Start', { simulation, manual: true });
    const step = openSteps(control);
    expect([await step('stepped'), await step('neighbour')]).to.deep.equal(['OK', 'PERMISSION_DENIED']);
    expect((await cluster.master.call('GetState', { simulation: 'neighbour' })).state.time).to.equal(0);
  });

  it('end their open watches, event streams and advances when revoked, and spare the others', async () => {
    const simulation = 'revoked';
    const pendulums = [{ pivotX: 0, angle: -0.2 }, { pivotX: 5 }];
    const { read, control } = await cluster.tokensFor(simulation, { scenario: { pendulums, participants: ['door'] } });
    const watch = (token) => cluster.as(token).watch('WatchState', { simulation }, new AbortController().signal);
    const [doomed, spared] = [watch(control), watch(read)];
    await Promise.all([doomed.next(), spared.next()]);
    const query = encodeURIComponent(JSON.stringify({ simulation }));
    const events = await cluster.openHttp(control, 'GET', `/api/WatchState?request=${query}`);
    await once(events, 'readable');
    await cluster.master.call('Start', { simulation, manual: true });
    const advance = rejectionOf(cluster.as(control).call('AdvanceTime', { simulation, seconds: 1 }));
    await waitFor(
      async () => (await cluster.master.call('GetState', { simulation })).state.collisionDetected,
      'the stop',
    );

    await cluster.master.call('RevokeToken', { simulation, name: 'control' });
    const drain = async () => {
      while (!(await doomed.next()).done);
    };
    expect(await rejectionOf(drain())).to.include({ code: 'UNAUTHENTICATED' });
    expect(await advance).to.include({ code: 'UNAUTHENTICATED' });
    expect(await text(events)).to.match(/event: failure\n.*UNAUTHENTICATED/);
    await cluster.master.call('Stop', { simulation });
    await waitFor(async () => !(await spared.next()).value.state.isRunning, 'the other watch to go on');
    await spared.return();
  });

  it('go with a deleted simulation, and open neither its successor nor its fork', async () => {
    const simulation = 'deleted';
    const { control } = await cluster.tokensFor(simulation);
    await cluster.master.call('Fork', { simulation, name: 'fork' });
    expect((await cluster.master.call('ListTokens', { simulation: 'fork' })).tokens).to.deep.equal([]);
    await cluster.master.call('Start', { simulation, manual: true });
    const step = openSteps(control);
    expect(await step(simulation)).to.equal('OK');

    await cluster.master.call('DeleteSimulation', { simulation });
    await cluster.master.call('CreateSimulation', { simulation });
    expect([await accessOf(control), await step(simulation)]).to.deep.equal(['UNAUTHENTICATED', 'UNAUTHENTICATED']);
  });

  it('outlive Clear and a restart, unless revoked or not durable, and are on disk only as hashes', async () => {
    const kept = await cluster.tokensFor('kept');
    const fleeting = await cluster.tokensFor('fleeting', { durable: false });
    expect(await accessOf(fleeting.read)).to.equal('read');
    await cluster.as(kept.control).call('Clear', { simulation: 'kept' });
    await cluster.master.call('RevokeToken', { simulation: 'kept', name: 'read' });
    await cluster.start('master');
    await waitFor(cluster.isHealthy, 'the master');
    const accesses = await Promise.all([kept.control, kept.read, fleeting.read].map(accessOf));
    expect(accesses).to.deep.equal(['control', 'UNAUTHENTICATED', 'UNAUTHENTICATED']);

    const store = join(cluster.directory, 'store');
    const bytes = readdirSync(store)
      .map((file) => readFileSync(join(store, file), 'latin1'))
      .join();
    expect(bytes)
      .to.include('"access":"control"')
      .and.not.include(kept.control.slice(-20))
      .and.not.include(CLUSTER_TOKEN);
  });

  it('have names of their own, and a secret given as a name is not repeated', async () => {
    const { read } = await cluster.tokensFor('named');
    const master = cluster.as(CLUSTER_TOKEN);
    const twice = await rejectionOf(master.call('CreateToken', { simulation: 'named', name: 'read', access: 'read' }));
    expect(twice.code).to.equal('ALREADY_EXISTS');
    const mistaken = await rejectionOf(master.call('RevokeToken', { simulation: 'named', name: read }));
    expect(mistaken.code).to.equal('NOT_FOUND');
    expect(mistaken.message).not.to.include(read);
  });

  it('stay apart in the gateway when callers overlap', async () => {
    const names = ['one', 'two', 'three'];
    const tokens = await Promise.all(names.map(async (name) => (await cluster.tokensFor(name)).read));
    const ask = async (index) =>
      JSON.parse((await cluster.http(tokens[index % 3], 'POST', '/api/GetAccess', {})).text).simulation;
    const indices = Array.from({ length: 30 }, (_, index) => index);
    expect(await Promise.all(indices.map(ask))).to.deep.equal(indices.map((index) => names[index % 3]));
  });

  it('reach no log or error, even when pasted with a stray character', async () => {
    const pasted = `${CLUSTER_TOKEN}\u00bb`;
    expect((await rejectionOf(cluster.as(pasted).call('GetState', {}))).message).not.to.include(CLUSTER_TOKEN);
    const { status, text } = await cluster.http(pasted, 'GET', '/state');
    expect(status).to.equal(401);
    expect(text).not.to.include(CLUSTER_TOKEN);

    // Our own client would not send it.
    const session = connect(`https://${cluster.settings.masterAddress}`, cluster.tls);
    const headers = { ':method': 'POST', 'content-type': 'application/grpc', authorization: `Bearer ${pasted}` };
    await once(session.request({ ...headers, ':path': simulationService.methods.GetState.path }).end(), 'response');
    session.destroy();
    expect(cluster.logs.join()).to.include('metadata entry authorization');
    for (const secret of [CLUSTER_TOKEN, WRONG_TOKEN, 'pend_']) expect(cluster.logs.join()).not.to.include(secret);
  });

  it('cannot be made on a master with no token, and a gateway with one does not take that master’s word', async () => {
    await cluster.start('master', { PENDULUM_TOKEN: '' });
    const error = await rejectionOf(cluster.as(undefined).call('CreateToken', { name: 'a', access: 'read' }));
    expect(error.message).to.include('would protect nothing');
    await waitFor(async () => (await cluster.http(CLUSTER_TOKEN, 'GET', '/state')).status === 200, 'the gateway');
    expect((await cluster.http(WRONG_TOKEN, 'GET', '/state')).status).to.equal(401);
  });
});
