import type { RunResult } from '../runs/types.js';
import type { Measures } from '../../core/model/swings.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { hasCarts } from '../../cli/output/csv.js';
import type { SwingChoice } from '../../cli/run/swing-choice.js';
import type { Measure, SweepOptions } from './options.js';

export type Column = Measure | 'id' | 'cart' | 'motion' | 'stateHash' | 'swing' | 'startTime' | 'time' | 'firstPeriod';
export type Row = Partial<Record<Column, string | number>>;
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
