// A running scene as a scenario of its own, so that the engine can be asked about that moment without touching the run.
import { cartWith } from '../../core/model/cart-fields.js';
import { pendulumWith } from '../../core/model/pendulum-fields.js';
import { emptyScenario, type Scenario } from '../../core/model/scenario.js';
import type { Scenery } from '../runs/scenery.js';
import type { Pose, PosedPendulum } from '../scene/pose.js';

/** A string that pegs have caught is a shorter one, which hangs from the last of them. */
function freedOfPegs(pendulum: PosedPendulum): PosedPendulum {
  const { wraps, hinge, length, spanCm, paidOutCm, stretch = 0 } = pendulum;
  if (!wraps?.length) return pendulum;
  return { ...pendulum, pivotX: hinge.x, pivotY: hinge.y, length: length - (paidOutCm + stretch - spanCm) };
}

/** Nothing collides in it. Its drives keep their phases, which count from the run's time 0. */
export function scenarioOfMoment(
  { pendulums, carts, arms }: Pose,
  { springs, forces }: Scenery,
  parameters?: Scenario['parameters'],
): Scenario {
  return {
    ...emptyScenario(),
    onCollision: 'pass-through',
    pendulums: [...pendulums.values()].map((each) => pendulumWith(each.id, freedOfPegs(each))),
    carts: [...carts.values(), ...arms.values()].map((cart) => cartWith(cart.id, cart)),
    springs: [...springs],
    forces: [...forces],
    parameters,
  };
}
