// The unit in which the boxes show each kind of quantity, and read a bare number. The browser remembers it.
import { type ShownUnit, unitSpelt } from '../../core/scenario/display-units.js';
import { type Unit, unitNamesOf } from '../../core/scenario/units.js';
import { element } from '../dom.js';
import { storage } from '../storage.js';

const chosen = new Map<Unit, ShownUnit>();
const changes = new EventTarget();
const keyOf = (unit: Unit) => `pendulum-unit-for-${unit}`;

export function shownUnitOf(unit: Unit): ShownUnit {
  if (!chosen.has(unit))
    chosen.set(unit, unitSpelt(storage()?.getItem(keyOf(unit)) ?? '', unit) ?? { name: unit, size: 1 });
  return chosen.get(unit) ?? { name: unit, size: 1 };
}

export const onUnitChoice = (listener: () => void): void => changes.addEventListener('change', listener);

export function unitPicker(unit: Unit, label: string): HTMLElement {
  const names = unitNamesOf(unit);
  if (names.length === 1) return element('span', {}, unit);
  const picker = element('select', { 'aria-label': `Unit of ${label}` }, ...names.map((name) => new Option(name)));
  const show = () => (picker.value = shownUnitOf(unit).name);
  picker.addEventListener('change', () => {
    chosen.set(unit, unitSpelt(picker.value, unit) ?? shownUnitOf(unit));
    storage()?.setItem(keyOf(unit), picker.value);
    changes.dispatchEvent(new Event('change'));
  });
  onUnitChoice(show);
  show();
  return picker;
}
