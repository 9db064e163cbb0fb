// What a sweep is asked for, apart from its scenario and its axes. It imports no library, so that the CLI starts fast.
import type { Unit } from '../../core/basics/field-table.js';
import type { TimeSpan } from '../runs/time-span.js';
import type { SwingChoice } from '../measures/first-last-or-all.js';
import { badInput } from '../../core/basics/errors.js';

/** The columns that hold a result's numbers. */
export const MEASURES = {
  period: { label: 'period', unit: 's' },
  amplitude: { label: 'amplitude', unit: 'rad' },
  repeatCycles: { label: 'drive cycles to a repeat' },
  steadyAmplitude: { label: 'steady amplitude', unit: 'rad' },
  steadyPhase: { label: 'phase lag', unit: 'rad' },
  finalAngle: { label: 'final angle', unit: 'rad' },
  finalAngularVelocity: { label: 'final angular velocity', unit: 'rad/s' },
  finalPosition: { label: 'final position', unit: 'cm' },
  finalVelocity: { label: 'final velocity', unit: 'cm/s' },
  finalCurrent: { label: 'final current', unit: 'A' },
  finalLength: { label: 'final length', unit: 'cm' },
  finalHoistSpeed: { label: 'final hoist speed', unit: 'cm/s' },
  finalStretch: { label: 'final stretch', unit: 'cm' },
  finalStretchVelocity: { label: 'final stretch velocity', unit: 'cm/s' },
  finalTension: { label: 'final tension', unit: 'N' },
  collisionCount: { label: 'collisions' },
  angle: { label: 'angle', unit: 'rad' },
  angularVelocity: { label: 'angular velocity', unit: 'rad/s' },
} as const satisfies Record<string, { label: string; unit?: Unit }>;

export type Measure = keyof typeof MEASURES;
export const SECTION_MEASURES: readonly Measure[] = ['angle', 'angularVelocity'];

export const MOST_JOBS = 256;

export interface Shard {
  /** From 1. */
  part: number;
  partCount: number;
}

export interface SweepOptions extends TimeSpan {
  measure?: Measure;
  swing?: SwingChoice;
  section?: boolean;
  shard?: Shard;
}

export function requireFitting({ section = false, from, to, swing }: SweepOptions): void {
  if ((from ?? to) && !section) throw badInput(`${from ? '--from' : '--to'} needs --section`);
  if (swing && section) throw badInput('give --swing or --section, not both');
}
