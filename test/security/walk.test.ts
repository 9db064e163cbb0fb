// The methods come from the .proto files and the routes from the app, so one that is added fails here until it is placed.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Metadata, status } from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';
import { expect } from 'chai';
import { createApp } from '../../src/cluster/daemons/gateway/app.js';
import { openChannel } from '../../src/cluster/rpc/client/channel.js';
import { checkHealth } from '../../src/cluster/rpc/client/health-client.js';
import { readSettings } from '../../src/cluster/supervisor/settings/settings.js';
import { projectRoot } from '../support/cluster.js';
import { silentLogger } from '../support/rpc-server.js';
import { CLUSTER_TOKEN, startSecureCluster, WRONG_TOKEN } from '../support/secure-cluster.js';

const [IN, WHO, NO] = ['admitted', 'UNAUTHENTICATED', 'PERMISSION_DENIED'];
const VERDICTS = {
  open: { missing: IN, wrong: IN, other: IN, read: IN, control: IN, cluster: IN },
  token: { missing: WHO, wrong: WHO, other: IN, read: IN, control: IN, cluster: IN },
  read: { missing: WHO, wrong: WHO, other: NO, read: IN, control: IN, cluster: IN },
  control: { missing: WHO, wrong: WHO, other: NO, read: NO, control: IN, cluster: IN },
  cluster: { missing: WHO, wrong: WHO, other: NO, read: NO, control: NO, cluster: IN },
  instance: { missing: WHO, wrong: WHO, other: WHO, read: WHO, control: WHO, cluster: IN },
};

const METHODS_BY_NEED = {
  token: 'GetAccess ListSimulations',
  read: `GetScenario GetScene Validate ListEvents GetState WatchState ListCollisions WatchCollisions ListStops
    ListCheckpoints GetTrajectory ExportRun ListInstances GetLoopStats GetSwing`,
  control: `LoadScenario SetRules ConfigurePendulum RemovePendulum UpdateScenario Start Pause Resume SetTimeScale Stop Reset Clear
    AdvanceTime SetTime SkipToNextEvent Step StepOnce StepPacked StepPackedOnce AddEvents CancelEvent CreateCheckpoint RestoreCheckpoint
    DeleteCheckpoint Rewind Control EmergencyStop Release`,
  cluster: 'CreateSimulation DeleteSimulation Fork CreateToken ClaimCopy ListTokens RevokeToken GetMetrics Backup',
};
const needOf = (name) => Object.keys(METHODS_BY_NEED).find((need) => METHODS_BY_NEED[need].split(/\s+/).includes(name));

const FIXED_ROUTES = [
  ['GET /health', 'open'],
  ['GET /daemons', 'token'],
  ['GET /instances', 'read'],
  ['GET /metrics', 'cluster'],
  ['GET /state', 'read'],
  ['POST /configure/:id', 'control', {}],
  ['POST /control', 'control', { action: 'stop' }],
  ['POST /reset', 'control'],
  ['GET /simulator/time/', 'read'],
  ['POST /simulator/time/advance', 'control', { duration_seconds: 0.1 }],
  ['POST /simulator/time/set', 'control', { time: 1 }],
  ['POST /simulator/time/skip-to-next', 'control'],
  ['POST /simulator/time/pause', 'control'],
  ['POST /simulator/time/resume', 'control'],
];

/** The gateway checks a request's shape before it asks the master. */
const REQUIRED_FIELDS = {
  LoadScenario: { scenario: {} },
  ConfigurePendulum: { pendulum: { id: 0 } },
  RemovePendulum: { id: 0 },
  Release: { stopId: '1-1' },
  SetTimeScale: { timeScale: 1 },
  AdvanceTime: { seconds: 0.1 },
  SetTime: { time: 1 },
  AddEvents: { events: [{ time: 5, pause: {} }] },
  CancelEvent: { id: 1 },
  CreateCheckpoint: { name: 'a' },
  RestoreCheckpoint: { name: 'a' },
  DeleteCheckpoint: { name: 'a' },
  Rewind: { time: 0 },
  GetSwing: { pendulum: 0 },
  Fork: { name: 'fork' },
  CreateToken: { name: 'a', access: 'read' },
  RevokeToken: { name: 'a' },
  // Without a collision to send, it would say nothing.
  WatchCollisions: { after: 0 },
};

const PROTO_DIRECTORY = join(projectRoot, 'proto');
const protoFiles = readdirSync(PROTO_DIRECTORY, { recursive: true }).filter((file) => file.endsWith('.proto'));
const methods = Object.values(loadSync(protoFiles, { includeDirs: [PROTO_DIRECTORY] }))
  .filter((definition) => !('format' in definition))
  .flatMap((service) => Object.entries(service).map(([name, method]) => ({ name, ...method })));
const isOnInstance = ({ path }) => /(Instance|Lockstep)Service/.test(path);

const routesIn = ({ stack }) =>
  stack.flatMap(({ route, handle }) => {
    if (route) return Object.keys(route.methods).map((verb) => [verb.toUpperCase(), route.path]);
    return handle.stack ? routesIn(handle) : [];
  });

describe('every method and route, with each kind of token', () => {
  let cluster, tokens, channels;

  before(async function () {
    cluster = await startSecureCluster(this);
    const other = (await cluster.tokensFor('other')).control;
    tokens = {
      missing: undefined,
      wrong: WRONG_TOKEN,
      other,
      ...(await cluster.tokensFor('default')),
      cluster: CLUSTER_TOKEN,
    };
    const { masterAddress, instances } = cluster.settings;
    channels = [masterAddress, instances[0].address].map((address) => openChannel(address, cluster));
  });

  after(async () => {
    for (const channel of channels ?? []) channel.close();
    await cluster?.stop();
  });

  async function expectVerdicts(need, attempt) {
    expect(VERDICTS, 'what it needs').to.have.property(String(need));
    const verdicts = {};
    for (const [kind, token] of Object.entries(tokens)) {
      const { code, message } = await attempt(token);
      expect(code).not.to.be.oneOf(['UNIMPLEMENTED', 'UNAVAILABLE', 'INTERNAL']);
      if (token) expect(message).not.to.include(token);
      verdicts[kind] = code === WHO || code === NO ? code : IN;
    }
    expect(verdicts).to.deep.equal(VERDICTS[need]);
  }

  async function endHolds() {
    for (const { simulation, stopId } of (await cluster.master.call('ListSimulations', {})).holds) {
      await cluster.master.call('Release', { simulation, stopId });
      await cluster.master.call('Resume', { simulation });
    }
  }
  afterEach(endHolds);

  async function prepareFor(name) {
    if (name !== 'WatchCollisions') return;
    const pendulums = [{ pivotX: 0, angle: -0.2 }, { pivotX: 5 }];
    await cluster.master.call('LoadScenario', { scenario: { onCollision: 'bounce', pendulums } });
    await cluster.master.call('Start', { manual: true });
    await cluster.master.call('AdvanceTime', { seconds: 1 });
  }

  /** On the wire, each kind of call is a stream both ways. */
  function callGrpc(method, token) {
    const metadata = new Metadata();
    if (token) metadata.set('authorization', `Bearer ${token}`);
    const channel = channels[Number(isOnInstance(method))];
    const stream = channel.makeBidiStreamRequest(method.path, method.requestSerialize, (bytes) => bytes, metadata);
    stream.end(REQUIRED_FIELDS[method.name] ?? {});
    return new Promise((resolve) => {
      const end = ({ code, details }) => resolve({ code: status[code], message: details });
      stream.on('error', end).on('status', end);
      stream.on('data', () => (end({ code: status.OK, details: '' }), stream.cancel()));
    });
  }

  async function callHttp(token, verb, path, body) {
    const response = await cluster.openHttp(token, verb, path, body);
    const isStream = response.headers['content-type'].startsWith('text/event-stream');
    let message = '';
    for await (const chunk of response) if ((message += chunk).includes('\n\n') && isStream) break;
    const code = /"code":"([A-Z_]+)"/.exec(message)?.[1];
    if (code === WHO)
      expect([response.statusCode, response.headers['www-authenticate']]).to.deep.equal([401, 'Bearer']);
    if (code === NO && !isStream) expect(response.statusCode).to.equal(403);
    return { code, message };
  }

  it('finds all four services, and knows of every route', () => {
    expect(new Set(methods.map(({ path }) => path.split('/')[1])).size).to.be.at.least(4);
    // Express does not keep the path that a router is mounted on.
    const listed = FIXED_ROUTES.map(([route]) => route.replace('/simulator/time', '').split(' '));
    const { router } = createApp(readSettings({}), cluster.master, silentLogger);
    expect(routesIn(router)).to.have.deep.members([...listed, ['POST', '/:method'], ['GET', '/:method']]);
  });

  for (const method of methods) {
    const { name, path, requestStream, responseStream } = method;
    const need = isOnInstance(method) ? 'instance' : needOf(name);
    it(`${path} needs: ${need}`, async () => {
      await prepareFor(name);
      await expectVerdicts(need, (token) => callGrpc(method, token));
    });
    if (isOnInstance(method) || requestStream) continue;

    const request = REQUIRED_FIELDS[name] ?? {};
    it(`/api/${name} needs: ${need}`, () =>
      expectVerdicts(need, (token) =>
        responseStream
          ? callHttp(token, 'GET', `/api/${name}?request=${encodeURIComponent(JSON.stringify(request))}`, undefined)
          : callHttp(token, 'POST', `/api/${name}`, request),
      ));
  }

  for (const [route, need, body] of FIXED_ROUTES) {
    const [verb, path] = route.replace(':id', '0').split(' ');
    it(`${route} needs: ${need}`, () => expectVerdicts(need, (token) => callHttp(token, verb, path, body)));
  }

  it("shows a simulation's token no hold but its own", async () => {
    for (const simulation of ['default', 'other']) await cluster.master.call('EmergencyStop', { simulation });
    const { message } = await callHttp(tokens.other, 'POST', '/api/ListSimulations', {});
    expect(JSON.parse(message).holds.map(({ simulation }) => simulation)).to.deep.equal(['other']);
  });

  it('leaves the page and the health services open', async () => {
    expect((await cluster.http(undefined, 'GET', '/')).status).to.equal(200);
    const { masterAddress, instances } = cluster.settings;
    for (const address of [masterAddress, instances[0].address]) {
      for (const service of ['', 'liveness', 'readiness'])
        expect(await checkHealth(address, cluster, service), service).to.equal('serving');
    }
  });
});
