// What is said of one expectation. Its numbers are in the fields' own units, and its message in those of the file.
import { inWrittenUnit, type Unit, type WrittenUnit } from '../units.js';

export interface Verdict {
  /** Its path in the file, such as "expect.states[0].angle". */
  field: string;
  /** Whose value it is, where the field does not say. */
  subject?: string;
  passed: boolean;
  expected: number | string;
  /** Absent if the run gave none; `reason` then says why. */
  actual?: number | string;
  reason?: string;
  tolerance: number;
  unit?: Unit;
  /** Any value below `expected` passes too. */
  isUpperBound?: boolean;
  isLowerBound?: boolean;
  /** s: when a motion was at its extreme. */
  time?: number;
  /** What was expected and what was found. */
  message: string;
}

export const titleOf = ({ field, subject }: Verdict): string => (subject ? `${field} (${subject})` : field);

export type Measured = { actual: number } | { reason: string };
export type Finding = Omit<Verdict, 'message'>;

/** By a number's path in the file. */
export type WrittenUnits = ReadonlyMap<string, WrittenUnit>;

/** An extreme is flat, so its time is known to no more. */
const TIME_DECIMALS = 5;

export class Wording {
  constructor(private readonly units: WrittenUnits) {}

  /** In the unit of the first of `paths` that was written with one. */
  amount(value: number | string, unit: Unit | undefined, ...paths: string[]): string {
    if (unit === undefined || typeof value === 'string') return String(value);
    const written = paths.map((path) => this.units.get(path)).find((found) => found !== undefined);
    return written === undefined ? `${value} ${unit}` : inWrittenUnit(value, unit, written.spelling);
  }

  /** A time that was measured. */
  moment(time: number, ...paths: string[]): string {
    return this.amount(Number(time.toFixed(TIME_DECIMALS)), 's', ...paths);
  }

  /** `valuePaths` give the unit of the value, `timePaths` that of its time; `note` ends the message. */
  verdict(
    finding: Finding,
    { valuePaths = [finding.field, `${finding.field}.value`], ...more }: Paths & { note?: string } = {},
  ): Verdict {
    const { tolerancePath = `${finding.field}.tolerance`, timePaths = [], note } = more;
    const { expected, actual, reason = '', tolerance, unit, time, isUpperBound, isLowerBound } = finding;
    const amount = (value: number | string) => this.amount(value, unit, ...valuePaths, tolerancePath);
    const relation = isUpperBound ? 'at most ' : isLowerBound ? 'at least ' : '';
    const when = time === undefined ? '' : ` at ${this.moment(time, ...timePaths)}`;
    // A default would come out as a string of odd digits in the value's unit.
    const tolerancePaths = this.units.has(tolerancePath) || tolerance === 0 ? [tolerancePath, ...valuePaths] : [];
    const message =
      `expected ${relation}${amount(expected)}, actual ${actual === undefined ? `none (${reason})` : amount(actual) + when}, ` +
      `tolerance ${this.amount(tolerance, unit, ...tolerancePaths)}${note ? `; ${note}` : ''}`;
    return { ...finding, message };
  }
}

interface Paths {
  valuePaths?: string[];
  tolerancePath?: string;
  timePaths?: string[];
}

export function near(field: string, target: { value: number; tolerance: number }, measured: Measured): Finding {
  const { value, tolerance } = target;
  const passed = 'actual' in measured && Math.abs(measured.actual - value) <= tolerance;
  return { field, passed, expected: value, ...measured, tolerance };
}
