// A field's values as they are typed, such as `1.angle=5deg..90deg:5deg` or `angle=5deg,10deg,20deg`.
import { badInput } from '../../core/basics/errors.js';
import { parseTargetOfRun, shadowingWarnings, type Target } from '../../core/scenario/parse-field-path.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { readQuantity, type Unit, unitDoubt, unitWrittenIn } from '../../core/scenario/units.js';
import { MOST_RUNS } from './options.js';

const DEFAULT_STEP_COUNT = 10;
const FORMS = 'FIELD=FROM..TO, FIELD=FROM..TO:STEP, FIELD=VALUE or FIELD=A,B,C, such as angle=5deg..90deg:5deg';

export interface Axis extends Target {
  values: number[];
  /** The first that was typed, if any was. */
  typedUnit?: string;
  warnings: string[];
}

export type Refuse = (reason: string) => never;

/** The same however the field was typed. */
export const keyOf = ({ owner, field, name }: Target): string => (owner === 'parameters' ? field : name);

export const parseAxis = (text: string, scenario: ScenarioInput = {}): Axis =>
  parseAxisTypedAs(`--vary ${text}`, text, scenario);

/** `typed` is what the messages call it. */
export function parseAxisTypedAs(typed: string, text: string, scenario: ScenarioInput): Axis {
  const refuse: Refuse = (reason) => {
    throw badInput(`${typed}: ${reason}`);
  };
  const parts = /^(?<key>[^=]+)=(?<from>[^:]+?)(?:\.\.(?<to>[^:]+)(?::(?<step>.+))?)?$/.exec(text)?.groups;
  if (!parts) return refuse(`it must be ${FORMS}`);
  if (/\+\/?-|±/.test(parts.from)) refuse('--scatter draws values around a mean');
  if (text.includes('...')) refuse('two dots go between the ends, and a fraction begins with 0, as in 0..0.5');
  const target = targetNamed(parts.key, scenario, refuse);
  const { from, to, step } = parts as { from: string; to?: string; step?: string };
  // No list has 05 in it, so that is a decimal comma, which the reading of a quantity explains.
  const isList = to === undefined && !/^[+-]?\d+,0\d[^,]*$/.test(from);
  const written = isList ? from.split(',') : [from, to ?? from, ...(step === undefined ? [] : [step])];
  const quantities = quantitiesIn(written, target.unit, refuse);
  const numbers = quantities.map(({ value }) => value);
  const doubts = quantities.slice(0, 2).flatMap(({ isBare, value }) => {
    const doubt = isBare && unitDoubt(target.field, value);
    return doubt ? `${typed} has ${value}, ${doubt}` : [];
  });
  if (isList && /^[+-]?\d+,\d+(?![\d.])[^,]*$/.test(from))
    doubts.push(`${typed} is read as a list of two; for one number, write it with a decimal point`);
  return {
    ...target,
    values: isList ? numbers : rangeOf(numbers[0], numbers[1], numbers.at(2), refuse),
    typedUnit: written.map(unitWrittenIn).find(Boolean),
    warnings: [...shadowingWarnings(scenario, parts.key), ...new Set(doubts)],
  };
}

/** For a program's numbers, which are in the field's own unit. */
export function axisThrough(name: string, values: number[], scenario: ScenarioInput): Axis {
  const target = targetNamed(name, scenario, (reason) => {
    throw badInput(`--vary ${name}: ${reason}`);
  });
  const doubtful = values.find((value) => unitDoubt(target.field, value));
  const warnings =
    doubtful === undefined ? [] : [`--vary ${name} has ${doubtful}, ${String(unitDoubt(target.field, doubtful))}`];
  return { ...target, values, warnings: [...shadowingWarnings(scenario, name), ...warnings] };
}

export function quantitiesIn(written: string[], unit: Unit | undefined, refuse: Refuse) {
  const quantities = written.map((each) => {
    const quantity = readQuantity(each, unit);
    return quantity.problem === undefined ? quantity : refuse(`${each}: ${quantity.problem}`);
  });
  // In "5..90deg" the 5 would be rad, which nobody means.
  if (
    quantities.some(({ isConverted }) => isConverted) &&
    quantities.some(({ isBare, value }) => isBare && value !== 0)
  )
    refuse('some of its numbers have a unit and others none; give each its own');
  return quantities;
}

export function targetNamed(name: string, scenario: ScenarioInput, refuse: Refuse): Target {
  const target = parseTargetOfRun(name, scenario);
  return 'problem' in target ? refuse(`${name.replace(/^.*\./, '')} cannot be varied; ${target.problem}`) : target;
}

function rangeOf(from: number, to: number, step: number | undefined, refuse: Refuse): number[] {
  if (step === 0) refuse('the step must not be 0');
  const stepSize = Math.abs(step ?? (to - from) / DEFAULT_STEP_COUNT);
  // Rounding must not lose the last value: 0.3 / 0.1 is just below 3.
  const stepCount = from === to ? 0 : Math.floor((Math.abs(to - from) / stepSize) * (1 + 1e-12));
  if (stepCount >= MOST_RUNS) refuse(`it has ${stepCount + 1} values; a sweep has at most ${MOST_RUNS} runs`);
  if (stepCount === 0 && from !== to) refuse('the step is longer than the range');
  const noise = 4 * Number.EPSILON * Math.max(Math.abs(from), Math.abs(to));
  return Array.from({ length: stepCount + 1 }, (_, index) => {
    const value = from + Math.sign(to - from) * index * stepSize;
    // What a person would have typed: 0.3, not 0.30000000000000004.
    return [from, to, 0, Number(value.toPrecision(10))].find((tidy) => Math.abs(tidy - value) <= noise) ?? value;
  });
}
