// What a sweep is asked for, apart from its scenario and its axes. It imports no library, so that the CLI starts fast.
import type { Unit } from '../../core/basics/field-table.js';
import type { TimeSpan } from '../runs/time-span.js';
import type { Controller } from '../runs/types.js';
import type { SwingChoice } from '../measures/first-last-or-all.js';
import type { StartingEnergy } from '../questions/starting-energy.js';
import { requireSchedulable, type SchedulerOptions } from './scheduler-options.js';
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
  lyapunov: { label: 'largest Lyapunov exponent', unit: '1/s' },
  angle: { label: 'angle', unit: 'rad' },
  angularVelocity: { label: 'angular velocity', unit: 'rad/s' },
} as const satisfies Record<string, { label: string; unit?: Unit }>;

export type Measure = keyof typeof MEASURES;
const SECTION_MEASURES: readonly Measure[] = ['angle', 'angularVelocity'];

export const isSteadyMeasure = (text: string): boolean => text === 'steadyAmplitude' || text === 'steadyPhase';

export const MOST_JOBS = 256;
export const MOST_RUNS = 1_000_000;
export const DEFAULT_RUNS = 100;
export const MOST_SEED = 2 ** 32 - 1;

export interface Shard {
  /** From 1. */
  part: number;
  partCount: number;
}

export interface SweepOptions extends TimeSpan, StartingEnergy, SchedulerOptions {
  /** Names in MEASURES, or formulas. */
  measure?: string[];
  until?: string;
  sectionAt?: string;
  carry?: boolean;
  swing?: SwingChoice;
  section?: boolean;
  shard?: Shard;
  /** Whoever runs the points starts a command for each, and puts a function in its place. */
  controller?: Controller | string;
  /** s, for each of a command's answers. */
  wait?: number;
  /** Draws of the scattered fields. */
  runs?: number;
  seed?: number;
  check?: boolean;
}

/** Else it is a formula, as `angle` is where there is no section. */
export const isNamedMeasure = (text: string, { section, sectionAt }: SweepOptions): text is Measure =>
  Object.hasOwn(MEASURES, text) &&
  (section === true || sectionAt !== undefined || !SECTION_MEASURES.includes(text as Measure));

/** Those that each run must work out. A section's rows have their `time` anyway. */
export function formulasOf(options: SweepOptions): string[] {
  const { measure = [], until, sectionAt } = options;
  const asked = new Set(until === undefined ? measure : ['time', ...measure]);
  return [...asked].filter((text) => !isNamedMeasure(text, options) && !(text === 'time' && sectionAt !== undefined));
}

/** That costs more than the flight, so a sweep that has other questions does it only if asked. */
export function measuresSwings(options: SweepOptions): boolean {
  const { measure = [], swing, sectionAt, check } = options;
  if (sectionAt !== undefined) return false;
  const isOfSwings = (text: string) => isNamedMeasure(text, options) && !/^(final|collisionCount|lyapunov)/.test(text);
  return (
    swing !== undefined ||
    measure.some(isOfSwings) ||
    (!check && formulasOf(options).length === 0 && !measure.includes('lyapunov'))
  );
}

export function requireFitting(options: SweepOptions): void {
  requireSchedulable(options);
  const { section = false, from, to, swing, until, sectionAt, carry, shard, energy, measure = [] } = options;
  const given = {
    '--swing': swing,
    '--section': section || undefined,
    '--section-at': sectionAt,
    '--until': until,
    '--carry': carry === true || undefined,
    '--shard': shard,
    '--energy': energy,
    '--check': options.check === true || undefined,
    '--controller': options.controller,
  };
  const clashes = [
    ['--swing', '--section'],
    ['--swing', '--section-at'],
    ['--section', '--section-at'],
    ['--section', '--until'],
    ['--carry', '--shard'],
    ['--carry', '--until'],
    ['--carry', '--energy'],
    ['--carry', '--controller'],
    ['--check', '--carry'],
    ['--check', '--section'],
    ['--check', '--section-at'],
    ['--check', '--until'],
    ['--check', '--energy'],
  ] as const;
  const clash = clashes.find((pair) => pair.every((name) => given[name] !== undefined));
  if (clash) throw badInput(`give ${clash.join(' or ')}, not both`);
  if (options.wait !== undefined && typeof options.controller !== 'string')
    throw badInput('--wait needs --controller, with a command');
  if (options.controller !== undefined && measure.includes('lyapunov'))
    throw badInput(
      '--measure lyapunov cannot follow a controller, whose law it does not know; write that as a formula in forces',
    );
  const hasSection = section || sectionAt !== undefined;
  if ((from ?? to) && !hasSection && !measure.some((text) => /\b(max|min|rms)\s*\(/.test(text)))
    throw badInput(
      `${from ? '--from' : '--to'} needs --section or --section-at, or a measure with max(…), min(…) or rms(…)`,
    );
  const misfit = measure.find(
    (text) => hasSection && !SECTION_MEASURES.includes(text as Measure) && (section || isNamedMeasure(text, options)),
  );
  if (misfit)
    throw badInput(
      `--measure is ${misfit}; a section has angle and angularVelocity${section ? '' : ', and formulas of the state'}`,
    );
}
