// What a question is about, if it does not say.
import type { ScenarioInput } from '../core/scenario/schema.js';

export const ONE_PENDULUM: ScenarioInput = { pendulums: [{}] };
export const USUALLY_FITTED = ['length', 'damping'];
