import type { ScenarioInput } from '../scenario/schema.js';

const MAX_PAUSE_SECONDS = 0.1;

/** Six bobs that hang 1 cm apart, so that the drill's pushes keep them colliding. */
export const BUILT_IN_SCENARIO: ScenarioInput = {
  onCollision: 'stop-and-resume',
  defaults: { damping: 0.2 },
  pendulums: [-0.4, 0, 0, 0, 0, 0.3].map((angle, id) => ({ pivotX: 5 * id, angle, mass: 1 + id / 10 })),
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
