// What a sweep is asked for, apart from its scenario and its axes. It imports no library, so that the CLI starts fast.
import { InvalidArgumentError } from 'commander';
import type { Unit } from '../../core/basics/field-table.js';
import type { TimeSpan } from '../../cli/args/time-span.js';
import type { SwingChoice } from '../../cli/run/swing-choice.js';

/** The columns that hold a result's numbers. */
export const MEASURES = {
  period: { label: 'period', unit: 's' },
  amplitude: { label: 'amplitude', unit: 'rad' },
  repeatCycles: { label: 'drive cycles to a repeat' },
  finalAngle: { label: 'final angle', unit: 'rad' },
  finalAngularVelocity: { label: 'final angular velocity', unit: 'rad/s' },
  finalPosition: { label: 'final position', unit: 'cm' },
  finalVelocity: { label: 'final velocity', unit: 'cm/s' },
  collisionCount: { label: 'collisions' },
  angle: { label: 'angle', unit: 'rad' },
  angularVelocity: { label: 'angular velocity', unit: 'rad/s' },
} as const satisfies Record<string, { label: string; unit?: Unit }>;

export type Measure = keyof typeof MEASURES;
export const SECTION_MEASURES: readonly Measure[] = ['angle', 'angularVelocity'];

export interface Shard {
  /** From 1. */
  part: number;
  partCount: number;
}

export interface SweepOptions extends TimeSpan {
  vary?: string[];
  maxTime?: number;
  csv?: string;
  json?: boolean;
  figure?: string;
  measure?: Measure;
  swing?: SwingChoice;
  section?: boolean;
  shard?: Shard;
  jobs?: number;
}

export function parseShard(text: string): Shard {
  const [part, partCount] = (/^(\d{1,9})\/(\d{1,9})$/.exec(text) ?? []).slice(1).map(Number);
  if (part >= 1 && part <= partCount) return { part, partCount };
  throw new InvalidArgumentError('It must be K/N, with K from 1 to N, such as 2/8.');
}
