// The package's own `Simulation`: time, events, the collision pipeline, and a report of every collision.
import { Simulation } from '../../dist/library/index.js';
import { scenarioOf, STRIDE_TICKS } from './scenes.js';

export function create(pendulums, onCollision) {
  const simulation = new Simulation(scenarioOf(pendulums, onCollision));
  // An advance returns all its collisions, so a long one would hold millions.
  const ticksInCall = pendulums.length > 100 ? 1 : STRIDE_TICKS;
  return {
    advance(ticks) {
      for (let done = 0; done < ticks; done += ticksInCall) simulation.advance(ticksInCall / 60);
    },
    swings: () => simulation.state().pendulums,
    hash: () => simulation.state().stateHash,
  };
}
