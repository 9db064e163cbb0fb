import type { RunResult } from '../runs/types.js';
import type { Measures } from '../../core/model/swing-types.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import type { SwingChoice } from '../measures/first-last-or-all.js';
import { hasCarts } from '../runs/run-wide-settings.js';
import type { Measure, SweepOptions } from './options.js';

/** Of a pendulum, of one of its swings, of a cart, or of a section's moment. What does not apply is left out. */
export interface Row extends Partial<Record<Measure | 'id' | 'swing' | 'startTime' | 'time' | 'firstPeriod', number>> {
  cart?: string;
  motion?: Measures['motion'];
  stateHash?: string;
}
export type Column = keyof Row;
export type Ending = Pick<RunResult, 'pendulums' | 'carts' | 'collisionCount' | 'stateHash'>;

/** Those of the CSV, after the varied values. */
export function columnsOf(scenario: ScenarioInput, { section, swing }: SweepOptions): Column[] {
  if (section) return ['time', 'id', 'angle', 'angularVelocity'];
  const columns: Column[] = [
    'id',
    'motion',
    'period',
    'amplitude',
    'finalAngle',
    'finalAngularVelocity',
    'collisionCount',
    'stateHash',
  ];
  if (hasCarts(scenario)) columns.push('cart', 'finalPosition', 'finalVelocity');
  return swing === 'all' ? [...columns, 'swing', 'startTime'] : columns;
}

/** One for each pendulum, or for each of its swings, and then for each cart. */
export function rowsOf(
  { pendulums, carts, collisionCount, stateHash }: Ending,
  choice: SwingChoice | undefined,
): Row[] {
  const rows = pendulums.flatMap((pendulum): Row[] => {
    const { id, motion, angle: finalAngle, angularVelocity: finalAngularVelocity, repeatCycles } = pendulum;
    const ending = { finalAngle, finalAngularVelocity, collisionCount, stateHash, repeatCycles };
    return swingCellsOf(pendulum, choice).map((cells) => ({ id, motion, ...cells, ...ending }));
  });
  return rows.concat(
    carts.map(({ id, position, velocity }) => ({
      cart: id,
      finalPosition: position,
      finalVelocity: velocity,
      collisionCount,
      stateHash,
    })),
  );
}

function swingCellsOf(
  { motion, period, amplitude, firstSwing, swings = [] }: Measures,
  choice: SwingChoice | undefined,
): Row[] {
  if (choice === 'first') return [{ period: firstSwing?.period, amplitude: firstSwing?.amplitude }];
  if (choice !== 'all')
    return [{ period, amplitude, firstPeriod: motion === 'irregular' ? undefined : firstSwing?.period }];
  return swings.length > 0 ? swings.map((swing, index) => ({ ...swing, swing: index + 1 })) : [{}];
}
