// The accelerations of a moment, from the engine's own equations of motion.
import { instantOf, secondsOfThirds } from '../../core/basics/time.js';
import { VariedMechanism } from '../../core/dynamics/assembly/variations/varied-mechanism.js';
import { Simulation } from '../../core/engine/simulation.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { Moment } from '../scene/pose.js';

/** What moves, and is handed to the equations with each moment. All else is built into them. */
const MOVING = new Set(['angle', 'angularVelocity', 'position', 'velocity', 'stretch', 'stretchVelocity', 'current']);

/** By body, and then by field: how fast it changes, in the field's unit a second. */
export type Rates = Map<BodyId, Partial<Record<string, number>>>;

/** Keeps the equations for as long as only the motion changes. */
export class Equations {
  #key = '';
  #mechanisms: VariedMechanism[] = [];

  /** A mechanism is left out if it has one of the `unknown` bodies, on which a force acts that the scenario lacks. */
  ratesAt(scenario: Scenario, moment: Moment, unknown: ReadonlySet<BodyId | undefined>): Rates {
    const key = JSON.stringify(scenario, (name, value: unknown) => (MOVING.has(name) ? undefined : value));
    if (key !== this.#key) {
      const { bodies } = Simulation.load(scenario).world;
      this.#mechanisms = [...bodies.loneSlots, ...bodies.assemblyLeads].map(
        (lead) => new VariedMechanism(bodies, lead),
      );
      this.#key = key;
    }
    const lengths = new Map<BodyId, number>(scenario.pendulums.map(({ id, length }) => [id, length]));
    const states = new Map<BodyId, object>(
      [...moment.pendulums, ...moment.carts].map((body) => [body.id, { ...body, length: lengths.get(body.id) }]),
    );
    const { tick, thirds } = instantOf(moment.time);
    const rates: Rates = new Map();
    for (const mechanism of this.#mechanisms) {
      const { variables } = mechanism;
      if (variables.some(({ body }) => unknown.has(body))) continue;
      const state = variables.map(
        ({ body, field }) => (states.get(body) as Partial<Record<string, number>>)[field] ?? 0,
      );
      mechanism.ratesAt(state, tick, secondsOfThirds(thirds))?.forEach((rate, at) => {
        const { body, field } = variables[at];
        rates.set(body, { ...rates.get(body), [field]: rate });
      });
    }
    return rates;
  }
}
