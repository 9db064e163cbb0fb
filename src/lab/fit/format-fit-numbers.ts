// A fit's numbers as they are handed out.
import type { ShownUnits } from '../../core/scenario/display-units.js';
import { fixed } from '../text-tables.js';
import type { Quality } from './doubts/quality.js';
import type { Fit } from './fit.js';
import { isInPixels, type Parameter, unitOf } from './parameters.js';
import type { Accelerometer } from './traces/accelerometer.js';

/** In the fields' own units. */
export interface FitNumbers {
  parameters: Record<string, Omit<Parameter, 'name' | 'role'>>;
  rms: number;
  columns: {
    name: string;
    pendulum?: number;
    arm?: string;
    /** From 1, if there are several. */
    run?: number;
    accelerometer?: Accelerometer;
    count: number;
    rms: number;
    unit: ReturnType<typeof unitOf>;
  }[];
  /** If there are several. The fitted scenario starts as the first does. */
  runs?: { fileName: string; startTime: number }[];
  /** s. The fitted scenario's time 0, on the recording's clock. */
  startTime: number;
  quality: Quality;
  hasConverged: boolean;
  warnings: string[];
}

const MOST_DIGITS = 10;

/** To two digits of its uncertainty. */
export function withUncertainty({ value, uncertainty, unit }: Parameter, units: ShownUnits): string {
  const { name, size } = isInPixels(unit) ? { name: unit, size: 1 } : units.of(unit);
  if (uncertainty === Infinity) return `${Number((value / size).toPrecision(4))} ${name} (not determined)`;
  const shownUncertainty = Math.max(uncertainty, Math.abs(value) * 10 ** (1 - MOST_DIGITS), 1e-15) / size;
  const decimals = Math.max(0, 1 - Math.floor(Math.log10(shownUncertainty)));
  return `${fixed(value / size, decimals)} ± ${fixed(shownUncertainty, decimals)} ${name}`.trimEnd();
}

export function numbersOf({
  parameters,
  rms,
  quality,
  runs,
  traces,
  hasConverged,
  startTime,
  warnings,
}: Fit): FitNumbers {
  return {
    parameters: Object.fromEntries(
      parameters.map(({ name, value, uncertainty, unit }) => [name, { value, uncertainty, unit }]),
    ),
    rms,
    columns: traces.map((trace) => ({
      name: trace.name,
      ...(typeof trace.id === 'number' ? { pendulum: trace.id } : { arm: trace.id }),
      ...(runs.length > 1 && { run: trace.run + 1 }),
      ...(trace.accelerometer && { accelerometer: trace.accelerometer }),
      count: trace.times.length,
      rms: trace.rms,
      unit: unitOf(trace),
    })),
    ...(runs.length > 1 && { runs: runs.map((run) => ({ fileName: run.fileName, startTime: run.startTime })) }),
    startTime,
    quality,
    hasConverged,
    warnings,
  };
}
