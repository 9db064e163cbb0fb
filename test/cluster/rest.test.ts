import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { clusterService, simulationService } from '../../src/cluster/rpc/protos.js';
import { waitUntilHealthy } from '../support/cluster-checks.js';
import { seriesIn } from '../support/metrics.js';
import { startClusterWithClient } from '../support/shared-cluster.js';
import { waitFor } from '../support/wait.js';

const LISTED_ORIGIN = 'https://lab.example';
const BOB = { pivotX: 10, angle: 0.5, angularVelocity: 0, mass: 1.5, length: 40, gravity: 9.81 };

describe('the gateway', () => {
  let cluster;

  // Not fetch, which will not send a Host header of the caller's choice.
  async function open(method, path, body?, headers = {}) {
    const request = httpRequest(cluster.settings.gatewayUrl + path, { method, headers, agent: false });
    request.end(typeof body === 'object' ? JSON.stringify(body) : body);
    return (await once(request, 'response'))[0];
  }

  async function send(method, path, body?, headers?) {
    const response = await open(method, path, body, headers);
    const content = await text(response);
    const isJson = response.headers['content-type']?.includes('json');
    return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(content) : content };
  }

  function bodyOf({ status, body }) {
    expect(status, JSON.stringify(body)).to.equal(200);
    return body;
  }

  const get = async (path) => bodyOf(await send('GET', path));
  const post = async (path, body?) => bodyOf(await send('POST', path, body));
  const streamPath = (method, request) => `/api/${method}?request=${encodeURIComponent(JSON.stringify(request))}`;
  const eventsIn = (content) =>
    [...content.matchAll(/(?:event: (\w+)\n)?data: (.*)\n\n/g)].map(([, type = 'message', data]) => ({
      type,
      ...JSON.parse(data),
    }));
  const daemon = async (name) => (await get('/daemons')).daemons.find((entry) => entry.name === `pendulum-${name}`);

  function expectFailure({ status, body }, expectedStatus, message) {
    expect(body.error).to.include(message);
    expect(body.success).to.equal(false);
    expect(status).to.equal(expectedStatus);
  }

  async function startByHand(events = []) {
    await post('/api/LoadScenario', { scenario: { pendulums: [BOB], events } });
    await post('/api/Start', { manual: true });
  }

  before(async () => {
    cluster = await startClusterWithClient({ PENDULUM_INSTANCES: '2', PENDULUM_ALLOWED_ORIGINS: LISTED_ORIGIN });
  });
  after(() => cluster?.stop());

  describe('on its fixed routes', () => {
    beforeEach(() => post('/reset'));

    it('reports health', async () => {
      const { timestamp, ...health } = await get('/health');
      const port = cluster.settings.httpPort;
      expect(health).to.deep.equal({ status: 'ok', role: 'master', port, instances: 2, maxInstances: 2 });
      expect(new Date(timestamp).toISOString()).to.equal(timestamp);
    });

    it('configures a pendulum on its instance, and shows it', async () => {
      expect(await post('/configure/7', BOB)).to.deep.equal({ success: true, instanceId: 1, warnings: [] });
      expect(await get('/state')).to.deep.equal({
        pendulums: [{ id: 7, pivotX: 10, angle: 0.5, angularVelocity: 0, length: 40 }],
        time: 0,
        isFinished: false,
        isRunning: false,
        collisionDetected: false,
      });
      const { instances } = await cluster.master.call('ListInstances', {});
      expect(await get('/instances')).to.deep.equal({
        instances: cluster.settings.instances.map(({ port }, id) => ({
          id,
          port,
          configured: id === 1,
          isRunning: false,
          pid: instances[id].pid,
        })),
        count: 2,
      });
    });

    it('starts and stops, twice each, and resets', async () => {
      await post('/configure/0', BOB);
      await post('/configure/1', { ...BOB, pivotX: 200 });
      const results = [0, 1].map((id) => ({ id, success: true }));
      for (const action of ['start', 'start', 'stop', 'stop', 'start']) {
        expect(await post('/control', { action })).to.deep.equal({ success: true, action, results });
        expect((await get('/state')).isRunning).to.equal(action === 'start');
      }
      const message = 'Stopped 2 simulation(s)';
      expect(await post('/reset')).to.deep.equal({ success: true, message, stoppedIds: [0, 1] });
      expect(await get('/state')).to.deep.include({ pendulums: [], isRunning: false, time: 0 });
    });

    it('pauses and resumes through /control, twice each, once started', async () => {
      await post('/configure/0', BOB);
      for (const action of ['pause', 'resume']) expectFailure(await send('POST', '/control', { action }), 409, 'start');
      await post('/control', { action: 'start' });
      for (const action of ['pause', 'pause', 'resume', 'resume']) {
        const results = [{ id: 0, success: true }];
        expect(await post('/control', { action })).to.deep.equal({ success: true, action, results });
        expect(await get('/simulator/time')).to.include({ is_running: true, is_paused: action === 'pause' });
      }
    });

    it('moves and holds time', async () => {
      await startByHand([1, 3, 4, 6].map((time) => ({ time, push: { pendulum: 0, angularVelocity: 0.1 } })));
      for (const [route, body, time, eventCount] of [
        ['advance', { duration_seconds: 2 }, 2, 1],
        ['skip-to-next', undefined, 3, 1],
        ['set', { time: 5, execute_skipped: false }, 5, 0],
        ['set', { time: 7, execute_skipped: true }, 7, 1],
      ]) {
        const answer = await post(`/simulator/time/${route}`, body);
        expect(answer).to.include({ success: true, current_time: time, events_executed: eventCount });
      }
      expect(await post('/simulator/time/pause')).to.include({ success: true, is_paused: true });
      expect(await get('/simulator/time')).to.include({ current_time: 7, is_paused: true, pending_events: 0 });
      expect(await post('/simulator/time/resume', {})).to.include({ success: true, is_paused: false });
    });

    it('reads a body in the charset that its content type names, whatever the type', async () => {
      const json = JSON.stringify({ scenario: { obstacles: [{ id: 'Tür', vertices: [{ x: 0, y: 0 }] }] } });
      for (const [type, bytes] of [
        ['text/plain; charset=ISO-8859-1', Buffer.from(json, 'latin1')],
        ['application/x-www-form-urlencoded', Buffer.from(`\ufeff${json}\r\n`)],
        ['application/json; charset=utf-16le', Buffer.from(json, 'utf16le')],
      ]) {
        const url = `${cluster.settings.gatewayUrl}/api/LoadScenario`;
        const response = await fetch(url, { method: 'POST', headers: { 'content-type': type }, body: bytes });
        expect(response.status, await response.text()).to.equal(200);
        expect((await post('/api/GetScene')).obstacles[0].id).to.equal('Tür');
      }
    });

    for (const [path, body, status, message] of [
      ['/configure/abc', BOB, 400, 'id is "abc"'],
      ['/configure/10000000', BOB, 400, 'from 0 to 9999999'],
      ['/configure/0', { id: 1 }, 400, 'id is 1'],
      ['/configure/0', { length: '40' }, 400, 'length is "40"'],
      ['/configure/0', { lenght: 40 }, 400, 'lenght (40) is an unknown field'],
      ['/configure/0', 'null', 400, 'the body is null'],
      ['/control', undefined, 400, 'action is missing'],
      ['/control', '{"action":', 400, 'cannot be read'],
      ['/simulator/time/advance', { duration_seconds: -1 }, 400, 'duration_seconds is -1'],
      ['/simulator/time/advance', { duration_seconds: 1 }, 409, 'start'],
      ['/nowhere', {}, 404, 'POST /nowhere'],
      ['/api/constructor', {}, 404, 'GetState'],
      ['/api/GetState', { simulation: 'absent' }, 404, 'absent'],
      ['/api/AdvanceTime', { seconds: '1' }, 400, 'seconds is "1"'],
      ['/api/LoadScenario', { scenario: { pendulums: [{ angel: 1 }] } }, 400, 'scenario.pendulums[0].angel'],
      ['/api/WatchState', {}, 400, 'GET'],
      ['/api/Step', {}, 400, 'StepOnce'],
    ]) {
      it(`answers ${path} ${JSON.stringify(body) ?? 'with no body'} with ${status}`, async () => {
        expectFailure(await send('POST', path, body), status, message);
      });
    }
  });

  describe('on its generic route', () => {
    before(() => startByHand());

    it('knows the fields of every call in the contracts', async () => {
      const methods = Object.entries({ ...simulationService.methods, ...clusterService.methods });
      for (const [name, { responseStream }] of methods.filter(([, { requestStream }]) => !requestStream)) {
        const failure = responseStream
          ? eventsIn(await get(streamPath(name, { typo: 1 })))[0]
          : (await send('POST', `/api/${name}`, { typo: 1 })).body;
        expect(failure.code, name).to.equal('INVALID_ARGUMENT');
        expect(failure.error, name).to.include('typo (1) is an unknown field');
      }
    });

    it('answers as gRPC does, empty lists included', async () => {
      expect(await post('/api/GetScenario')).to.deep.equal(await cluster.master.call('GetScenario', {}));
      expect(await post('/api/ListCollisions')).to.deep.equal({ collisions: [] });
    });

    it('has Validate list what protobuf would drop', async () => {
      const { valid, errors } = await post('/api/Validate', { scenario: { maxtime: 1 } });
      expect(valid).to.equal(false);
      expect(errors[0]).to.include('maxtime');
    });

    it('streams responses and then the end, with bytes as base64', async () => {
      await post('/api/AdvanceTime', { seconds: 1 });
      const samples = eventsIn(await get(streamPath('GetTrajectory', { rate: 2 })));
      expect(samples.map(({ type, time }) => (type === 'message' ? time : type))).to.deep.equal([0, 0.5, 1, 'end']);
      const pieces = eventsIn(await get('/api/ExportRun')).slice(0, -1);
      const file = Buffer.concat(pieces.map(({ data }) => Buffer.from(data, 'base64')));
      expect(JSON.parse(file.toString())).to.be.an('object');
    });

    it('streams as things happen, and ends with the failure', async () => {
      await post('/api/CreateSimulation', { simulation: 'brief' });
      const response = await open('GET', streamPath('WatchState', { simulation: 'brief' }));
      expect(response.headers['content-type']).to.include('text/event-stream');
      await once(response, 'readable');
      await post('/api/DeleteSimulation', { simulation: 'brief' });
      const events = eventsIn(await text(response));
      expect(events[0].state.simulation).to.equal('brief');
      expect(events.at(-1)).to.include({ type: 'failure', code: 'NOT_FOUND' });
    });

    it('cancels the call of a client that leaves', async () => {
      await post('/api/LoadScenario', { scenario: { maxTime: 0, pendulums: [BOB] } });
      await post('/api/Start', { manual: true });
      const endless = httpRequest(`${cluster.settings.gatewayUrl}/api/AdvanceTime`, { method: 'POST', agent: false });
      endless.on('error', () => undefined).end(JSON.stringify({ seconds: 1e9 }));
      await waitFor(async () => (await get('/state')).time > 0, 'the advance to begin');
      endless.destroy();
      // It would wait in the queue behind the other.
      expect(await post('/api/StepOnce')).to.include({ endedBy: 'target' });
    });
  });

  describe('toward other sites', () => {
    it('refuses their requests, and changes nothing', async () => {
      await startByHand();
      for (const headers of [
        { Origin: 'https://other.example' },
        { Origin: 'null' },
        { Origin: 'http://127.0.0.1:1' },
        { 'Sec-Fetch-Site': 'cross-site' },
        { 'Sec-Fetch-Site': 'same-site' },
        { Host: 'other.example', Origin: 'http://other.example', 'Sec-Fetch-Site': 'same-origin' },
      ]) {
        const answer = await send('POST', '/reset', undefined, headers);
        expectFailure(answer, 403, 'PENDULUM_ALLOWED_ORIGINS');
        expect(answer.headers).not.to.have.property('access-control-allow-origin');
      }
      expect((await get('/state')).pendulums).to.have.lengthOf(1);
    });

    it('serves its own page’s requests, under either name', async () => {
      for (const name of ['127.0.0.1', 'localhost']) {
        const host = `${name}:${cluster.settings.httpPort}`;
        const headers = { Host: host, Origin: `http://${host}`, 'Sec-Fetch-Site': 'same-origin' };
        expect((await send('POST', '/api/GetState', {}, headers)).status).to.equal(200);
      }
    });

    it('gives a listed origin CORS', async () => {
      const headers = { Origin: LISTED_ORIGIN, 'Sec-Fetch-Site': 'cross-site' };
      const preflight = await send('OPTIONS', '/api/GetState', undefined, headers);
      expect(preflight.status).to.equal(204);
      expect(preflight.headers).to.include({ 'access-control-allow-headers': 'Authorization, Content-Type' });
      const answer = await send('POST', '/api/GetState', {}, headers);
      expect(answer.status).to.equal(200);
      expect(answer.headers).to.include({ 'access-control-allow-origin': LISTED_ORIGIN });
    });

    it('lets their links open the dashboard, under a policy with no inline script or framing', async () => {
      const { status, headers } = await send('GET', '/', undefined, { 'Sec-Fetch-Site': 'cross-site' });
      expect(status).to.equal(200);
      expect(headers['content-type']).to.include('text/html');
      expect(headers['content-security-policy'])
        .to.match(/default-src 'self'.*frame-ancestors 'none'/)
        .and.include("script-src 'self' 'wasm-unsafe-eval';")
        .and.not.include("'unsafe-");
    });
  });

  describe('when daemons fail', () => {
    it('starts from a list in which all are healthy', async () => {
      const { daemons } = await get('/daemons');
      expect(daemons.map(({ role }) => role).join()).to.equal('master,instance,instance,broker,gateway');
      for (const entry of daemons) {
        expect(entry).to.include({ isHealthy: true, restarts: 0 });
        expect(entry.pid).to.be.above(0);
      }
    });

    it('ends calls and streams that a frozen master leaves waiting', async () => {
      const { pid } = await daemon('master');
      const stream = await open('GET', '/api/WatchState');
      process.kill(pid, 'SIGSTOP');
      try {
        const [metrics, health, state, master, content] = await Promise.all([
          get('/metrics'),
          send('GET', '/health'),
          send('GET', '/state'),
          waitFor(async () => (await daemon('master')).problem, 'the master to be missed'),
          text(stream),
        ]);
        expect(seriesIn(metrics)).to.deep.equal({ pendulum_master_up: 0 });
        expectFailure(health, 503, 'does not answer');
        expectFailure(state, 503, 'does not answer');
        expect(master).to.equal('does not answer');
        expect(eventsIn(content).at(-1)).to.include({ type: 'failure', code: 'UNAVAILABLE' });
      } finally {
        process.kill(pid, 'SIGCONT');
      }
      await waitUntilHealthy(cluster);
    });

    it('is degraded while a killed master is away, and counts the restart', async () => {
      const { pid } = await daemon('master');
      // So that no successor comes until the gap has been seen.
      process.kill(cluster.pm2Pid(), 'SIGSTOP');
      try {
        process.kill(pid, 'SIGKILL');
        const { body } = await waitFor(async () => {
          const answer = await send('GET', '/health');
          return answer.status === 503 && answer;
        }, 'degraded health');
        expect(body).to.include({ status: 'degraded', success: false });
      } finally {
        process.kill(cluster.pm2Pid(), 'SIGCONT');
      }
      await waitFor(() => get('/health'), 'good health');
      await waitFor(async () => (await daemon('master')).restarts === 1, 'the restart to be counted');
    });

    it('counts recoveries in its metrics', async () => {
      process.kill((await daemon('0')).pid, 'SIGKILL');
      const series = async () => seriesIn(await get('/metrics'));
      await waitFor(async () => (await series())['pendulum_recoveries_total{kind="instance"}'] === 1, 'the recovery');
      expect(await series()).to.include({ pendulum_master_up: 1 });
      expect((await series())['pendulum_recoveries_total{kind="simulation"}']).to.be.above(0);
      expect((await send('GET', '/metrics')).headers['content-type']).to.match(/^text\/plain; version=0\.0\.4/);
    });
  });
});
