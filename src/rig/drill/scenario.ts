import type { ScenarioInput } from '../../core/scenario/schema.js';

const MAX_PAUSE_SECONDS = 0.1;

/** Six bobs that hang 1 cm apart, so that the drill's pushes keep them colliding; and beside them, a mechanism. */
export const BUILT_IN_SCENARIO: ScenarioInput = {
  onCollision: 'stop-and-resume',
  defaults: { damping: 0.2 },
  carts: [{ id: 'trolley', mass: 2, friction: 0.2, minPosition: -10, maxPosition: 10 }],
  pendulums: [
    ...[-0.4, 0, 0, 0, 0, 0.3].map((angle, id) => ({ pivotX: 5 * id, angle, mass: 1 + id / 10 })),
    { cart: 'trolley', pivotX: 150, length: 30, angle: 0.8 },
    { parent: 6, length: 20, friction: 0.01 },
    { pivotX: 260, driveTorque: 0.3, driveFrequency: 0.7 },
  ],
  springs: [{ pendulum: 7, otherPendulum: 8, stiffness: 3 }],
};

/** The drill's client alone decides when time moves and when the run ends, and no outside device is there to ack. */
export function fitForDrill(scenario: ScenarioInput): ScenarioInput {
  return {
    ...scenario,
    maxTime: 0,
    pauseSeconds: Math.min(scenario.pauseSeconds ?? Infinity, MAX_PAUSE_SECONDS),
    participants: [],
    ackTimeoutSeconds: 0,
    events: scenario.events?.filter(({ pause }) => !pause),
  };
}
