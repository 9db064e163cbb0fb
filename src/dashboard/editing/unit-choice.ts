// The unit in which the page shows each kind of quantity, and reads a bare number: the one that the user picked, which
// the browser remembers; or else, for angles, the file's or degrees.
import { type ShownUnit, unitSpelt } from '../../core/scenario/display-units.js';
import { type Unit, unitNamesOf } from '../../core/scenario/units.js';
import type { WrittenUnits } from '../../core/scenario/expect/verdict.js';
import { element } from '../dom.js';
import { storage } from '../storage.js';

/** By the unit of a bare number in a file. */
export type AngleUnits = Partial<Record<Unit, string>>;

const picked = new Map<Unit, string>();
const shown = new Map<Unit, ShownUnit>();
let ofFile: AngleUnits = {};
const changes = new EventTarget();
const keyOf = (unit: Unit) => `pendulum-unit-for-${unit}`;

/** Where the file says nothing of them, speeds and accelerations follow its angles. */
export function angleUnitsOf(written?: WrittenUnits): AngleUnits {
  const ofScene = [...(written ?? [])].filter(([path]) => !path.startsWith('expect'));
  const typedFor = (unit: Unit) => {
    const typed = ofScene.filter(([, each]) => each.unit === unit);
    const first = typed.find(([path]) => path.endsWith('.angle')) ?? typed.at(0);
    const size = first && unitSpelt(first[1].spelling, unit)?.size;
    return unitNamesOf(unit).find((name) => size === (unitSpelt(name, unit)?.size ?? 1));
  };
  const angle = typedFor('rad') ?? 'deg';
  const inRates = angle === 'rad' ? 'rad' : 'deg';
  return { rad: angle, 'rad/s': typedFor('rad/s') ?? `${inRates}/s`, 'rad/s²': typedFor('rad/s²') ?? `${inRates}/s²` };
}

const DEGREES = angleUnitsOf();

const spellingOf = (unit: Unit): string | undefined =>
  picked.get(unit) ?? storage()?.getItem(keyOf(unit)) ?? ofFile[unit] ?? DEGREES[unit];

/** For a number whose file wrote a unit. That one stands, unless the whole page has one for its kind. */
export const shownUnitAsWritten = (unit: Unit, written = ''): ShownUnit =>
  unitSpelt(spellingOf(unit) ?? written, unit) ?? { name: unit, size: 1 };

/** For boxes, readouts and charts alike. A value divided by its `size` is the number to show. */
export function shownUnitOf(unit: Unit): ShownUnit {
  const known = shown.get(unit);
  if (known) return known;
  const found = shownUnitAsWritten(unit);
  shown.set(unit, found);
  return found;
}

function announce(): void {
  shown.clear();
  changes.dispatchEvent(new Event('change'));
}

export function showAnglesIn(units: AngleUnits): void {
  if (units === ofFile) return;
  ofFile = units;
  announce();
}

export const onUnitChoice = (listener: () => void): void => changes.addEventListener('change', listener);

export function unitPicker(unit: Unit, label: string): HTMLElement {
  const names = unitNamesOf(unit);
  if (names.length === 1) return element('span', {}, unit);
  const picker = element('select', { 'aria-label': `Unit of ${label}` }, ...names.map((name) => new Option(name)));
  const show = () => (picker.value = shownUnitOf(unit).name);
  picker.addEventListener('change', () => {
    picked.set(unit, picker.value);
    storage()?.setItem(keyOf(unit), picker.value);
    announce();
  });
  onUnitChoice(show);
  show();
  return picker;
}
