// What a column's heading says: which quantity it is, and in what unit.
import type { Unit } from '../../core/basics/field-table.js';
import { fold } from '../../core/scenario/file/loose-spelling.js';
import { type ShownUnit, unitSpelt } from '../../core/scenario/display-units.js';
import { isSpellingOf } from '../../core/scenario/units.js';

export const KINDS = {
  time: { unit: 's', names: /^(t|time|timestamp|elapsed|zeit|temps|tiempo|tempo|tijd|millis|micros|seconds|ms)$/ },
  angle: { unit: 'rad', names: /^(angle|ang|theta|θr?|phi|φ|winkel|angulo|ángulo|angolo|hoek)$/ },
  velocity: { unit: 'rad/s', names: /^(omega|ω|angularvelocity|gyro(scope)?[xyz]?)$/ },
  acceleration: { unit: 'm/s²', names: /^(acceleration|accel|acc)$/ },
  x: { unit: 'cm', names: /^x$/ },
  y: { unit: 'cm', names: /^y$/ },
} as const satisfies Record<string, { unit: Unit; names: RegExp }>;

export type Kind = keyof typeof KINDS;

const UNITS: Unit[] = ['s', 'rad', 'rad/s', 'cm', 'cm/s'];
const SPELLINGS: Partial<Record<string, string>> = { millis: 'ms', micros: 'µs', dps: 'deg/s', grad: 'deg' };

const spelt = (text: string): string => SPELLINGS[text.toLowerCase()] ?? text;
export const isUnit = (text: string): boolean => UNITS.some((unit) => isSpellingOf(unit, spelt(text)));

/** As in "t (s)", "t [s]", "t/s", "t in s", "omega_rad_s" or "angle_rad_from_down". */
export function partsOf(heading: string): { name: string; unit?: string } {
  const bracketed = /[([]([^()[\]]+)[)\]]$/.exec(heading);
  if (bracketed)
    return { name: heading.slice(0, bracketed.index).trimEnd(), unit: spelt(bracketed[1].trim().replace(/^in +/, '')) };
  const words = heading.split(/[\s_/]+/);
  for (let index = words.length > 1 ? 1 : 0; index < words.length; index++) {
    const unit = [words.slice(index, index + 2).join('/'), words[index]].find(isUnit);
    if (unit)
      return {
        name: words
          .slice(0, index || 1)
          .join(' ')
          .replace(/ in$/, ''),
        unit: spelt(unit),
      };
  }
  return { name: heading };
}

/** A number after the name, as in "theta2", tells runs or pendulums apart. */
export function kindOf(heading: string): Kind | undefined {
  const name = fold(partsOf(heading).name).replace(/\d+$/, '');
  return (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].names.test(name));
}

/** A gyroscope's "deg" is a second's. */
export function unitFor(kind: Kind, spelling: string): ShownUnit | undefined {
  return (
    unitSpelt(spelt(spelling), KINDS[kind].unit) ??
    (kind === 'velocity' ? unitSpelt(`${spelt(spelling)}/s`, 'rad/s') : undefined)
  );
}
