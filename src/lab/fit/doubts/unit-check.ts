// Degrees that are read as radians, or the other way round, can give a fair fit and a wrong length. But a wide swing has
// another shape than a narrow one, and slows as it narrows, so the other reading then fits better.
import { deviation, maxIndex } from 'd3-array';
import { badInput, PendulumError } from '../../../core/basics/errors.js';
import { dot, type Solution } from '../search/least-squares.js';
import type { Model } from '../readings/readings.js';
import type { Trace } from '../residual-model.js';
import { search } from '../search/growing-window-search.js';

const RAD_PER_DEGREE = Math.PI / 180;
/** In the noise's variance: what the other reading must take off the sum of squares. */
const CLEAR_GAIN = 25;
/** And as a share of that sum, since a model is never quite right. */
const CLEAR_SHARE = 0.2;

/** Throws if nothing gave the unit and the other one fits better, and returns a warning if something did. */
export function checkAngleUnit(fileName: string, model: Model, traces: Trace[], { residuals }: Solution): string[] {
  const [{ kind, name, unit, isUnitStated, values, lines }] = traces;
  if (kind !== 'angle' && kind !== 'velocity') return [];
  const isInRad = unit.size === 1;
  const isNarrow = Math.abs(unit.size / RAD_PER_DEGREE - 1) < 1e-9 && (deviation(values) ?? 0) < 2.5 * RAD_PER_DEGREE;
  if (isInRad ? isUnitStated : !isNarrow) return [];

  const factor = isInRad ? RAD_PER_DEGREE : 1 / RAD_PER_DEGREE;
  const [read, other] = (isInRad ? ['rad', 'deg'] : ['deg', 'rad']).map(
    (each) => each + (kind === 'velocity' ? '/s' : ''),
  );
  const cost = dot(residuals, residuals);
  const otherCost =
    costOf(
      model,
      traces.map((trace) => ({ ...trace, values: trace.values.map((value) => value * factor) })),
    ) /
    factor ** 2;
  const isClearlyBelow = (lower: number, higher: number) =>
    higher - lower > Math.max((CLEAR_GAIN * lower) / residuals.length, CLEAR_SHARE * higher);
  if (!isClearlyBelow(otherCost, cost)) {
    if (isUnitStated || isClearlyBelow(cost, otherCost)) return [];
    return [
      `${fileName}: nothing gives the unit of ${name}, and it is read as ${read}; if it is in ${other}, the values are wrong, so give --unit`,
    ];
  }
  const widest = maxIndex(values, Math.abs);
  const value = Number((values[widest] / unit.size).toPrecision(6));
  const finding = `${fileName}:${lines[widest]}: ${name} is ${value}, and its swing has the shape of one in ${other}, not in ${read}`;
  if (isUnitStated) return [`${finding}; check the unit`];
  throw badInput(`${finding}; give --unit ${other}, or --unit ${read} if that is meant`);
}

function costOf(model: Model, traces: Trace[]): number {
  try {
    const { residuals } = search(model, traces, () => undefined);
    return dot(residuals, residuals);
  } catch (error) {
    if (error instanceof PendulumError) return Infinity;
    throw error;
  }
}
