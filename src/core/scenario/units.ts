// Quantities as people write them, in files and on the command line. It imports no library, so that the CLI starts fast.
import type { Field, NumberField, Unit } from '../basics/field-table.js';
import { CART_FIELDS } from '../model/cart-fields.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { SPRING_FIELDS } from '../model/spring-fields.js';

export type { Unit };

interface Scale {
  /** Shifts the decimal point before rounding, so that "0.07 m" has the very bits of 7. */
  powerOfTen?: number;
  /** How many of this unit make half a turn. */
  perHalfTurn?: number;
  factor?: number;
}

interface Kind {
  name: string;
  /** Each key lists the spellings of one unit. Messages name the first. */
  units: Record<string, Scale>;
  /** It is one of several quantities, so only the body says which unit a bare number has. */
  isMixed?: true;
}

const DEGREE = { perHalfTurn: 180 };
const SECOND = 's sec secs second seconds';
const MILLISECOND = 'ms msec millisecond milliseconds';

const SINGLE_KINDS = {
  rad: {
    name: 'angle',
    units: { 'rad radian radians': {}, 'deg ° º ˚ degree degrees': DEGREE, 'turn turns rev': { perHalfTurn: 0.5 } },
  },
  'rad/s': {
    name: 'angular velocity',
    units: { 'rad/s rad/sec': {}, 'deg/s deg/sec °/s º/s': DEGREE, rpm: { perHalfTurn: 30 } },
  },
  'rad/s²': { name: 'angular acceleration', units: { 'rad/s² rad/s/s': {}, 'deg/s² °/s² deg/s/s': DEGREE } },
  '1/rad': { name: 'drag', units: { '1/rad /rad rad-1': {} } },
  cm: {
    name: 'length',
    units: {
      'cm centimetre centimetres centimeter centimeters': {},
      'm metre metres meter meters': { powerOfTen: 2 },
      'mm millimetre millimetres millimeter millimeters': { powerOfTen: -1 },
    },
  },
  'cm/s': {
    name: 'velocity',
    units: { 'cm/s cm/sec': {}, 'm/s m/sec': { powerOfTen: 2 }, 'mm/s mm/sec': { powerOfTen: -1 } },
  },
  'kg·m²': { name: 'inertia', units: { 'kg·m²': {}, 'kg·cm²': { powerOfTen: -4 }, 'g·cm²': { powerOfTen: -7 } } },
  N: { name: 'force', units: { 'N newton newtons': {}, kN: { powerOfTen: 3 } } },
  'N/m': { name: 'stiffness', units: { 'N/m': {}, 'N/cm': { powerOfTen: 2 }, 'N/mm kN/m': { powerOfTen: 3 } } },
  'N·s/m': { name: "a spring's damping", units: { 'N·s/m kg/s': {} } },
  kg: { name: 'mass', units: { 'kg kilogram kilograms': {}, 'g gram grams': { powerOfTen: -3 } } },
  'm/s²': { name: 'acceleration', units: { 'm/s² m/s/s ms-2': {}, 'cm/s² cm/s/s cms-2': { powerOfTen: -2 } } },
  '1/s': { name: 'damping', units: { '1/s /s s-1': {} } },
  'N·m': { name: 'torque', units: { 'N·m': {}, 'N·cm': { powerOfTen: -2 }, 'N·mm': { powerOfTen: -3 } } },
  s: {
    name: 'time',
    units: {
      [SECOND]: {},
      [MILLISECOND]: { powerOfTen: -3 },
      'µs us': { powerOfTen: -6 },
      'min minute minutes': { factor: 60 },
      'h hour hours': { factor: 3600 },
    },
  },
  ms: { name: 'time', units: { [MILLISECOND]: {}, [SECOND]: { powerOfTen: 3 } } },
  Hz: { name: 'frequency', units: { Hz: {}, kHz: { powerOfTen: 3 } } },
  V: { name: 'voltage', units: { 'V volt volts': {}, mV: { powerOfTen: -3 } } },
  A: { name: 'current', units: { 'A amp amps ampere amperes': {}, mA: { powerOfTen: -3 } } },
  // Case is ignored, so mΩ could not be told from MΩ.
  Ω: { name: 'resistance', units: { 'Ω ohm ohms': {}, 'kΩ kohm': { powerOfTen: 3 } } },
  H: { name: 'inductance', units: { 'H henry': {}, mH: { powerOfTen: -3 }, 'µH uH': { powerOfTen: -6 } } },
  'N·m/A': { name: 'torque constant', units: { 'N·m/A V·s/rad': {}, 'mN·m/A': { powerOfTen: -3 } } },
} satisfies Partial<Record<Unit, Kind>>;

function anyOf(name: string, ...units: (keyof typeof SINGLE_KINDS)[]): Kind {
  const scales = units.flatMap((unit) => Object.entries<Scale>(SINGLE_KINDS[unit].units));
  return { name, units: Object.fromEntries(scales), isMixed: true };
}

/** By the unit that a bare number has. */
export const KINDS: Record<Unit, Kind> = {
  ...SINGLE_KINDS,
  'N·m, V, m/s² or cm/s': anyOf("a pendulum's command", 'N·m', 'V', 'm/s²', 'cm/s'),
  'N, N·m, V, m/s², cm/s, rad/s² or rad/s': anyOf(
    "a cart's command",
    'N',
    'N·m',
    'V',
    'm/s²',
    'cm/s',
    'rad/s²',
    'rad/s',
  ),
  'N or N·m': anyOf("a cart's friction", 'N', 'N·m'),
  'cm or rad': anyOf("a cart's reading", 'cm', 'rad'),
};

/** What was written after a number, and the unit of its field. */
export interface WrittenUnit {
  spelling: string;
  unit: Unit;
}

export type Quantity =
  /** `isBare`: it has no unit. `isConverted`: it has another unit than the field's own. */
  { value: number; isBare: boolean; isConverted: boolean; problem?: undefined } | { problem: string };

const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:e([+-]?\d+))?\s*(.*)$/is;
const MOST_CHARACTERS = 1000;

/** Makes "m/s²", "m/s^2" and "M/S**2" one, and so "N·m", "N m" and "Nm". */
function fold(spelling: string): string {
  return spelling
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s^*·⋅.]/g, '')
    .replace('−', '-');
}

const SCALES = new Map(
  Object.entries(KINDS).map(([unit, { units }]) => [
    unit as Unit,
    new Map(Object.entries(units).flatMap(([all, scale]) => all.split(' ').map((one) => [fold(one), scale] as const))),
  ]),
);

export function spellingsOf(unit: Unit): string[] {
  return Object.keys(KINDS[unit].units).flatMap((spellings) => spellings.split(' '));
}

export const isSpellingOf = (unit: Unit, spelling: string): boolean => SCALES.get(unit)?.has(fold(spelling)) === true;

export const unitNamesOf = (unit: Unit): string[] =>
  Object.keys(KINDS[unit].units).map((spellings) => spellings.split(' ')[0]);

export function describeUnits(unit: Unit): string {
  const names = unitNamesOf(unit);
  return names.length === 1 ? unit : `${names.slice(0, -1).join(', ')} or ${names[names.length - 1]}`;
}

/** The value in `unit`. A field without one takes plain numbers only. */
export function readQuantity(written: string, unit?: Unit): Quantity {
  const text = written.trim().replaceAll('−', '-');
  const match = text.length > MOST_CHARACTERS ? null : QUANTITY.exec(text);
  if (!match) return { problem: problemOf(text, '', unit) };
  const [, digits, exponent = '0', suffix] = match;
  const scale = suffix === '' ? {} : unit && SCALES.get(unit)?.get(fold(suffix));
  if (!scale) return { problem: problemOf(text, suffix, unit) };

  const { powerOfTen = 0, perHalfTurn, factor = 1 } = scale;
  const shifted = Number(`${digits}e${Number(exponent) + powerOfTen}`);
  const value = perHalfTurn === undefined ? shifted * factor : (shifted / perHalfTurn) * Math.PI;
  if (!Number.isFinite(value)) return { problem: 'it is too large' };
  return { value, isBare: suffix === '', isConverted: Object.keys(scale).length > 0 };
}

/** What follows the number, in a quantity that `readQuantity` has taken. */
export function unitWrittenIn(written: string): string {
  return QUANTITY.exec(written.trim().replaceAll('−', '-'))?.[3] ?? '';
}

/** A value in `unit`, as text in another. It is rounded, so that 30 deg comes back as that. */
export function inWrittenUnit(value: number, unit: Unit, spelling: string): string {
  const scale = SCALES.get(unit)?.get(fold(spelling)) ?? {};
  const { powerOfTen = 0, perHalfTurn, factor = 1 } = scale;
  const converted = perHalfTurn === undefined ? value / factor / 10 ** powerOfTen : (value / Math.PI) * perHalfTurn;
  const number = Object.keys(scale).length === 0 ? value : Number(converted.toPrecision(15));
  return `${number}${/^[°º˚]/.test(spelling) ? '' : ' '}${spelling}`;
}

/** As text in that unit if it reads back to the same bits, and otherwise in the unit of a bare number. */
export function withUnitIfExact(value: number, unit: Unit, spelling: string): string {
  const text = inWrittenUnit(value, unit, spelling);
  const read = readQuantity(text, unit);
  if (read.problem === undefined && read.value === value) return text;
  return KINDS[unit].isMixed ? String(value) : `${value} ${spellingsOf(unit)[0]}`;
}

function problemOf(text: string, suffix: string, unit: Unit | undefined): string {
  if (/^[+-]?[1-9]\d{0,2},\d{3}(?![\d,.])/.test(text)) {
    const [withPoint, without] = ['.', ''].map((mark) => text.replace(',', mark).slice(0, 30));
    return `its comma may be a decimal comma or part the thousands; write ${withPoint} or ${without}`;
  }
  if (/^[+-]?\d*,\d+(?![\d,.])/.test(text)) {
    return `it has a decimal comma; write ${text.replace(',', '.').slice(0, 30)}, with a point`;
  }
  if (/^[,.'’_]?\d/.test(suffix) && !fold(suffix).startsWith('1/')) {
    return 'it must be one number, with a decimal point and nothing between the thousands';
  }
  if (unit === 's' && /^:\d/.test(suffix)) return 'it must be one number, such as 90 s or 1.5 min';
  if (/:/.test(suffix)) return 'a comma or a line break seems to be missing after the number';
  if (unit === undefined) return `it must be a number${suffix && ' with no unit'}`;
  const angular = unit === 'Hz' && SCALES.get('rad/s')?.has(fold(suffix)) ? readQuantity(text, 'rad/s') : undefined;
  if (angular && angular.problem === undefined)
    return `it must be in cycles a second; write ${Number((angular.value / (2 * Math.PI)).toPrecision(15))} Hz`;
  const other = [...SCALES].find(([, scales]) => scales.has(fold(suffix)))?.[0];
  const allowed = `it must be a number in ${describeUnits(unit)}`;
  return other ? `that is a unit of ${KINDS[other].name}, not of ${KINDS[unit].name}; ${allowed}` : allowed;
}

const DOUBTED_FIELDS = new Map<string, NumberField>(
  [PENDULUM_FIELDS, CART_FIELDS, SPRING_FIELDS]
    .flatMap((table) => Object.entries<Field>(table))
    .flatMap(([name, field]) => (field.kind === 'number' && field.doubt ? [[name, field]] : [])),
);

export const bareUnitOf = (doubtedName: string): Unit | undefined => DOUBTED_FIELDS.get(doubtedName)?.unit;

/**
 * Why a pendulum's field, given with no unit, was probably meant in another one; if it was. Only text can carry a unit,
 * so the advice for a plain number is to convert it.
 */
export function unitDoubt(name: string, value: number, form: 'text' | 'number' = 'text'): string | undefined {
  const field = DOUBTED_FIELDS.get(name);
  if (!field?.doubt?.isSuspect(value)) return undefined;
  const { unit = '', doubt } = field;
  if ('advice' in doubt) return `which looks like ${doubt.looksLike}; ${doubt.advice}`;
  const advice =
    form === 'text'
      ? `write ${value}${doubt.meantUnit}, or ${value}${unit} if that is meant`
      : `${value} ${doubt.meantUnit} is ${Number((value * doubt.factor).toPrecision(12))} ${unit}`;
  return `which looks like ${doubt.looksLike}, but is read as ${unit}; ${advice}`;
}
