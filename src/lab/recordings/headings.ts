// What a column's heading says: which quantity it is, and in what unit.
import type { Unit } from '../../core/basics/field-table.js';
import { fold } from '../../core/scenario/file/loose-spelling.js';
import { type ShownUnit, unitSpelt } from '../../core/scenario/display-units.js';
import { isSpellingOf, unitNamesOf } from '../../core/scenario/units.js';

export const KINDS = {
  time: {
    unit: 's',
    names: /^(t|time|timestamp|elapsed|elapsedtime|zeit|temps|tiempo|tempo|tijd|millis|micros|seconds|ms)$/,
  },
  angle: { unit: 'rad', names: /^(angle|ang|angularposition|theta|θr?|phi|φ|winkel|angulo|ángulo|angolo|hoek)$/ },
  velocity: { unit: 'rad/s', names: /^(omega|ω|angularvelocity|gyro(scope)?[xyz]?)$/ },
  acceleration: { unit: 'm/s²', names: /^((linear)?acceleration|accelerometer|accel|acc)[xyz]?$/ },
  x: { unit: 'cm', names: /^(x|xposition|positionx|pixelx)$/ },
  y: { unit: 'cm', names: /^(y|yposition|positiony|pixely)$/ },
} as const satisfies Record<string, { unit: Unit; names: RegExp }>;

export type Kind = keyof typeof KINDS;

/** Their sizes are found, or given by an option. */
export const [FRAMES, COUNTS, PIXELS] = ['frames', 'counts', 'px'].map((name): ShownUnit => ({ name, size: 1 }));
/** Those that instruments write, and scenarios do not. */
const INSTRUMENT_UNITS: Record<Kind, ShownUnit[]> = {
  time: [{ name: 'ns', size: 1e-9 }, FRAMES],
  angle: [{ name: 'mrad', size: 1e-3 }, COUNTS],
  velocity: [{ ...COUNTS, name: 'counts/s' }],
  acceleration: [{ name: 'g', size: 9.80665 }],
  x: [PIXELS],
  y: [PIXELS],
};
const UNITS: Unit[] = ['s', 'rad', 'rad/s', 'cm', 'cm/s', 'm/s²'];
const SPELLINGS = new Map(
  Object.entries({
    ms: 'millis',
    µs: 'micros microseconds usec',
    ns: 'ns nanos nanoseconds nsec',
    frames: 'frame frames',
    'deg/s': 'dps',
    deg: 'grad degs grados degrés',
    rad: 'rads',
    counts: 'count counts tick ticks pulses',
    px: 'px pixel pixels',
    g: 'g',
  }).flatMap(([unit, spellings]) => spellings.split(' ').map((spelling) => [spelling, unit])),
);
const RUN_NAME = /(?<!\p{L})(?:run|trial|data ?set|versuch|messung|essai)[ _-]?#? ?\d+/iu;
/** What Logger Pro puts first, as in "Latest: Time (s)". */
const DATA_SET = /^([^:()[\]]+): ?(?=\p{L})/u;
const BRACKETED = /[([{]([^()[\]{}]+)[)\]}]/g;

const spelt = (text: string): string => SPELLINGS.get(text.toLowerCase()) ?? text;
const INSTRUMENT_NAMES = Object.values(INSTRUMENT_UNITS).flatMap((units) => units.map(({ name }) => name));
export const isUnit = (text: string): boolean =>
  INSTRUMENT_NAMES.includes(spelt(text)) || UNITS.some((unit) => isSpellingOf(unit, spelt(text)));

/** It has what the decoder puts for bytes that are not UTF-8. */
export const isUndecoded = (text: string): boolean => text.includes('\uFFFD');
export const isRunName = (text: string): boolean => RUN_NAME.exec(text)?.[0] === text.trim();

interface Parts {
  name: string;
  /** It may be none that is known. */
  unit?: string;
  run?: string;
}

/** As in "t (s)", "t/s", "t in s", "omega_rad_s", "angleDeg", "Angle (°) Run #1" or "Latest: Time (s)". */
export function partsOf(written: string): Parts {
  const heading = written.replace(/[！-～]/g, (wide) => wide.normalize('NFKC'));
  const [prefix = '', dataSet] = DATA_SET.exec(heading) ?? [];
  const isDataSet = prefix !== '' && !isUnit(heading.slice(prefix.length)) && !kindNamed(quantityIn(dataSet).name);
  const rest = isDataSet ? heading.slice(prefix.length) : heading;
  const text = rest.replace(RUN_NAME, '').replace(/\(\)|\[\]/, '');
  const parts = quantityIn(text.replace(/^[\s,:_-]+/, '').trimEnd() || rest);
  return { ...parts, run: isDataSet ? dataSet : RUN_NAME.exec(rest)?.[0] };
}

function quantityIn(heading: string): Parts {
  // Tracker writes a subscript as in "θ_{r}".
  const text = heading.replace(/_\{(\w+)\}/g, '$1');
  const brackets = [...text.matchAll(BRACKETED)];
  const inside = brackets.map(([, each]) => spelt(each.trim().replace(/^in +/, '')));
  const outside = brackets.length > 0 ? text.slice(0, brackets[0].index).trimEnd() : text;
  const known = [...new Set(inside.filter(isUnit))];
  if (known.length > 0) return { name: outside, unit: known.join(' and ') };
  const words = text
    .replace(BRACKETED, ' ')
    .replace(/[°º˚\uFFFD]|(?<=\p{Ll})(?:Deg|Rad|Ms|Millis|Micros|Nanos|Sec)/gu, ' $&')
    .split(/[\s_/,:]+|-(?!\d)/)
    .filter(Boolean);
  // A bracket with a number in it may scale the unit, as "(x10)" does.
  if (inside.some((each) => /\d/.test(each))) return { name: outside, unit: inside.at(-1) };
  for (let index = words.length > 1 ? 1 : 0; index < words.length; index++) {
    const spellings = [words.slice(index, index + 2).join('/'), words[index], words[index].replace(/\d+$/, '')];
    const unit = spellings.find((each) => isUnit(each) || each.startsWith('\uFFFD'));
    const name = words.slice(0, index || 1).join(' ');
    if (unit) return { name: name.replace(/ in$/, ''), unit: spelt(unit) };
  }
  return {
    name: outside,
    unit: inside.at(-1) ?? (words.length > 1 && isUnit(words[0]) && words[0].length > 2 ? spelt(words[0]) : undefined),
  };
}

/** A number after the name, as in "theta2", tells runs or pendulums apart. Capstone adds its channel after a comma. */
function kindNamed(name: string): Kind | undefined {
  const folded = fold(name.replace(/,.*/s, '')).replace(/#?\d+$/, '');
  return (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].names.test(folded));
}

export const kindOf = (heading: string): Kind | undefined => kindNamed(partsOf(heading).name);
export const isOfFrames = (heading: string): boolean =>
  /^(frames?|bild)(number|num|no|nr|index|id)?[.#]?\d*$/.test(fold(partsOf(heading).name));

/** A gyroscope's "deg" is a second's. */
export function unitFor(kind: Kind, spelling: string): ShownUnit | undefined {
  const named = (text: string) =>
    INSTRUMENT_UNITS[kind].find(({ name }) => name === text) ?? unitSpelt(text, KINDS[kind].unit);
  return named(spelt(spelling)) ?? (kind === 'velocity' ? named(`${spelt(spelling)}/s`) : undefined);
}

export function describeUnitsOf(...kinds: Kind[]): string {
  const names = kinds.flatMap((kind) => [
    ...unitNamesOf(KINDS[kind].unit),
    ...INSTRUMENT_UNITS[kind].map(({ name }) => name),
  ]);
  return `${names.slice(0, -1).join(', ')} or ${names[names.length - 1]}`;
}
