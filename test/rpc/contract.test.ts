import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect } from 'chai';
import { Metrics } from '../../src/cluster/coordinator/registry/metrics.js';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { clusterService, simulationService } from '../../src/cluster/rpc/protos.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { serveMaster } from '../support/rpc-server.js';

const square = [-2, 2, 2, -2].map((x, index) => ({ x, y: index < 2 ? -2 : 2 }));

/** Fills every kind of message: hits between bobs and on a wall, bobs that lean, an overlap, and each kind of event. */
const scenario = {
  maxTime: 10,
  pauseSeconds: 0,
  restitution: 0.9,
  ackTimeoutSeconds: 30,
  defaults: { length: 50 },
  pendulums: [
    { pivotX: 0, angle: -0.3 },
    { pivotX: 5 },
    { pivotX: 100, angle: -0.02 },
    { pivotX: 102, angle: 0.02 },
    { pivotX: 200, vertices: square, gravity: 981 },
  ],
  obstacles: [{ id: 'wall', vertices: [-10, 40].map((y) => ({ x: 12, y })), radius: 0.5 }],
  events: [
    { time: 0.1, priority: 1, push: { pendulum: 0, angularVelocity: 0.1 } },
    { time: 0.2, set: { pendulum: 1, damping: 0.1 } },
    { time: 0.3, addPendulum: { id: 9, pivotX: 300 } },
    { time: 0.4, removePendulum: { pendulum: 9 } },
    { time: 0.5, addObstacle: { id: 'peg', vertices: [{ x: 400, y: 0 }], radius: 1 } },
    { time: 0.6, removeObstacle: { obstacle: 'peg' } },
    { time: 3, pause: {} },
    { time: 9, push: { pendulum: 0, angle: 0.01 } },
  ],
};

const tour = [
  ['CreateSimulation', { simulation: 'other', scenario }],
  ['Validate', { scenario: { pendulums: [{ mass: -1 }] } }],
  ['LoadScenario', { scenario }],
  ['GetScenario', {}],
  ['GetScene', {}],
  ['SetRules', { pauseSeconds: 1 }],
  ['ConfigurePendulum', { pendulum: { id: 5, pivotX: 500, angle: 0.1 } }],
  ['Start', { manual: true }],
  ['SetTimeScale', { timeScale: 2 }],
  ['AdvanceTime', { seconds: 1 }],
  ['SetTime', { time: 2, filter: { limit: 2 } }],
  ['SkipToNextEvent', {}],
  ['Resume', {}],
  ['Pause', {}],
  ['StepOnce', { torques: [{ pendulum: 5, torque: 0.1 }] }],
  ['StepPackedOnce', { pendulumResets: Buffer.alloc(24), seconds: 0, withHash: true }],
  ['AddEvents', { events: [{ push: { pendulum: 5, angle: 0.1 } }, { time: 8, pause: {} }] }],
  ['CancelEvent', { id: 8 }],
  ['ListEvents', { pageSize: 9 }],
  ['ListCollisions', { pageSize: 2 }],
  ['ListStops', { pageSize: 1 }],
  ['EmergencyStop', { simulation: 'other', source: 'door' }],
  ['Release', ({ hold }) => ({ simulation: 'other', stopId: hold.stopId })],
  ['ListSimulations', {}],
  ['ListInstances', {}],
  ['CreateToken', { name: 'a', access: 'read' }],
  ['ListTokens', {}],
  ['RevokeToken', { name: 'a' }],
  ['GetAccess', {}],
  ['GetMetrics', {}],
  ['GetState', {}],
  ['GetLoopStats', {}],
  ['WatchState', {}],
  ['WatchCollisions', { after: 0 }],
  ['CreateCheckpoint', { name: 'a' }],
  ['ListCheckpoints', {}],
  ['GetTrajectory', { fromTime: 1 }],
  ['ExportRun', {}],
  ['Backup', {}],
  ['Fork', { name: 'fork', time: 1, durable: false }],
  ['Rewind', { time: 2 }],
  ['RestoreCheckpoint', { name: 'a' }],
  ['DeleteCheckpoint', { name: 'a' }],
  ['GetSwing', { pendulum: 0 }],
  ['UpdateScenario', { pendulums: [{ id: 0, mass: 2 }], unset: ['0.vertices'] }],
  ['RemovePendulum', { id: 5 }],
  ['ClaimCopy', {}],
  ['Stop', {}],
  ['Reset', { pendulums: [{ id: 0, angle: 0.1 }] }],
  ['Clear', {}],
  ['DeleteSimulation', { simulation: 'other' }],
];

/** The wire cannot tell an empty list or an undefined value from an absent one. */
function present(value) {
  if (Array.isArray(value)) return value.map(present);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).filter(([, field]) => field !== undefined && !isEmptyList(field));
  return Object.fromEntries(entries.map(([name, field]) => [name, present(field)]));
}

const isEmptyList = (value) => Array.isArray(value) && value.length === 0;

async function first(iterable) {
  for await (const item of iterable) return item;
}

describe('the contracts and the coordinator', () => {
  const methods = { ...simulationService.methods, ...clusterService.methods };
  let directory, store, coordinator, served, given;

  before(async () => {
    directory = mkdtempSync(join(tmpdir(), 'contract-'));
    store = openStore(join(directory, 'pendulum.db'));
    coordinator = createInMemoryCluster({ clock: systemClock, store, metrics: new Metrics() });
    const remember = (response) => (given = structuredClone(response));
    served = await serveMaster({
      call: async (...args) => remember(await coordinator.call(...args)),
      async *watch(...args) {
        yield remember(await first(coordinator.watch(...args)));
      },
    });
  });

  after(async () => {
    await served.close();
    coordinator.close();
    store.close();
    rmSync(directory, { recursive: true });
  });

  it('are toured in full; a stream of steps is its unary call, and Control has tests of its own', () => {
    expect([...tour.map(([method]) => method), 'Step', 'StepPacked', 'Control']).to.have.members(Object.keys(methods));
  });

  for (const [method, fields] of tour) {
    it(`${method} answers, and every field survives the wire`, async () => {
      const request = typeof fields === 'function' ? fields(given) : fields;
      const received = methods[method].responseStream
        ? await first(served.client.watch(method, request, new AbortController().signal))
        : await served.client.call(method, request);
      expect(present(received)).to.deep.equal(present(given));
    });
  }
});
