// A part of one swing fits nearly as well with any length, about any "down". The motion is no straight line in either over
// so wide a choice, so the uncertainties, which assume one, do not hold.
import type { MotionParameter } from '../parameters.js';

const MOST_ZERO_UNCERTAINTY_RAD = 0.1;
const MOST_LENGTH_UNCERTAINTY_SHARE = 1 / 3;

function isLoose({ name, role, unit, value, uncertainty }: MotionParameter): boolean {
  if (role === 'zero') return unit === 'rad' && uncertainty > MOST_ZERO_UNCERTAINTY_RAD;
  return name.split('.').at(-1) === 'length' && uncertainty > MOST_LENGTH_UNCERTAINTY_SHARE * value;
}

/** What is not fixed at all has a warning of its own. */
export function looseValuesOf(parameters: MotionParameter[]): string[] {
  const names = parameters.filter((each) => each.uncertainty < Infinity && isLoose(each)).map(({ name }) => name);
  if (names.length === 0) return [];
  return [
    `the recording is too short or too faint to fix ${names.join(' or ')}, so the values and their uncertainties mean little`,
  ];
}
