import { readState } from '../../dist/cluster/client/read-master-pages.js';
import { scenarioOf } from './scenes.js';

/** A simulation of its own on any master, advanced flat out. */
export async function createOn(master, pendulums, durable) {
  const simulation = `bench-${process.pid}`;
  await master.call('CreateSimulation', { simulation, scenario: scenarioOf(pendulums), durable });
  await master.call('Start', { simulation, manual: true });
  return {
    advance: (ticks) => master.call('AdvanceTime', { simulation, seconds: ticks / 60, filter: { limit: 0 } }),
    swings: async () => (await readState(master, { simulation })).pendulums,
    hash: async () => (await master.call('GetState', { simulation, filter: { limit: 0 } })).state.stateHash,
    async close() {
      await master.call('DeleteSimulation', { simulation });
      master.close();
    },
  };
}
