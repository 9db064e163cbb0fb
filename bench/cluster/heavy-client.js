// Does, when asked, the heaviest of each kind of work that the limits allow.
import { parentPort, workerData } from 'node:worker_threads';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { LIMITS } from '../../dist/core/basics/limits.js';

const master = connectMaster(workerData.masterAddress);
const simulation = 'heavy';
const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const scenario = () => ({
  onCollision: 'bounce',
  maxTime: 0,
  pendulums: many(LIMITS.pendulums, (index) => ({ pivotX: 50 * index, angle: 0.1 })),
  events: many(LIMITS.pendingEvents, (index) => ({ time: 1 + index, push: { pendulum: 0, angle: 1e-6 } })),
});

const WORK = {
  async load() {
    await master.call('CreateSimulation', { simulation });
    await master.call('LoadScenario', { simulation, scenario: scenario() });
  },
  validate: () => master.call('Validate', { scenario: scenario() }),
  async advance() {
    await master.call('Start', { simulation, manual: true });
    await master.call('AdvanceTime', { simulation, seconds: 0.5 });
  },
  rewind: () => master.call('Rewind', { simulation, time: 0.4 }),
  async export() {
    for await (const piece of master.watch('ExportRun', { simulation }, new globalThis.AbortController().signal))
      void piece;
  },
  delete: () => master.call('DeleteSimulation', { simulation }),
};

parentPort.on('message', (name) => WORK[name]().then(() => parentPort.postMessage(name)));
