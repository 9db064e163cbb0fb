// Sensors, actuators and their loop act only on a controller. A formula reads the true state, and pushes the body itself.
import { badInput } from '../../../core/basics/errors.js';
import { INSTRUMENTS } from '../../../core/scenario/loop-and-list-fields.js';
import { withValues } from '../../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import { MOST_SEED, type SweepOptions } from '../options.js';
import type { Axis } from '../parse-axis.js';
import { parseScatter, type ScatteredAxis } from './parse-scatter.js';

const BYPASSED = 'a formula in forces reads the true state and passes by the actuator';

export const isOfLoop = ({ field }: Axis): boolean => /^(seed$|(control|sensor|actuator)\.)/.test(field);

function bodiesIn({ defaults = {}, pendulums = [], carts = [], events = [] }: ScenarioInput) {
  return [defaults, ...pendulums, ...carts, ...events.flatMap((event) => event.addPendulum ?? event.addCart ?? [])];
}

/** Runs that all had the same noise would be one sample of it. So the scenario's `seed` is drawn too, unless it is named. */
export function noiseAxesOf(scenario: ScenarioInput, axes: Axis[]): ScatteredAxis[] {
  const largest = axes.map(({ values }) => values.find(Boolean) ?? 1);
  const isNoisy = bodiesIn(withValues(scenario, axes, largest)).some(({ sensor }) => sensor?.noise);
  if (!isNoisy || axes.some(({ field }) => field === 'seed')) return [];
  // A parameter may have the name.
  const name = axes.some((axis) => axis.name === 'seed') ? 'noise.seed' : 'seed';
  return [{ ...parseScatter(`seed=0..${MOST_SEED}`, {}), name }];
}

/** For a sweep with no controller. It throws where a pass rate would seem to cover what had no effect. */
export function warningsOfIdleLoop(scenario: ScenarioInput, axes: Axis[], { check }: SweepOptions): string[] {
  const idle = axes.filter(isOfLoop).map(({ name }) => name);
  if (idle.length > 0) {
    const problem = `${idle.join(' and ')} can have no effect without --controller: ${BYPASSED}`;
    if (check) throw badInput(problem);
    return [problem];
  }
  const hasInstruments = bodiesIn(scenario).some((body) =>
    INSTRUMENTS.some((name) => Object.values(body[name] ?? {}).some(Boolean)),
  );
  return check && hasInstruments ? [`the sensors and actuators play no part without --controller: ${BYPASSED}`] : [];
}
