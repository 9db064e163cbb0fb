import { Simulation } from '../../dist/library/index.js';
import { scenarioOf } from './scenes.js';

export function create(scene, count) {
  const simulation = new Simulation(scenarioOf(scene, count));
  return {
    advance: (ticks) => simulation.advance(ticks / 60),
    angles: () => simulation.state().pendulums.map(({ angle }) => angle),
    hash: () => simulation.state().stateHash,
  };
}
