// What a box's new value changes in its thing. Some fields mean nothing without another, and go when that one does.
import { isArm } from '../../core/model/cart-fields.js';
import type { Item, Noun } from './editable-items.js';

type Fields = Partial<Record<string, unknown>>;

/** It lifts the default pendulum a little at a few volts. */
const NEW_MOTOR = { resistance: 2.5, torqueConstant: 0.25 };
const NEW_PINION_CM = 2;

/** Each needs one of these. */
const NEEDS: Record<string, string[]> = {
  voltage: ['motor'],
  current: ['motor'],
  stretch: ['string', 'stiffness'],
  stretchVelocity: ['string', 'stiffness'],
  stretchDamping: ['stiffness'],
  snapRestitution: ['string'],
};

/** A group's member is named as in `motor.resistance`. */
export function valueIn(item: object | undefined, name: string): unknown {
  return name.split('.').reduce<unknown>((above, key) => (above as Fields | undefined)?.[key], item);
}

export const isForMotor = (name: string): boolean =>
  name.startsWith('motor.') || name === 'voltage' || name === 'current';

export function changesFor(noun: Noun, item: Item, name: string, value: unknown): Fields {
  if (name.startsWith('motor.')) return { motor: { [name.slice('motor.'.length)]: value } };
  if (name === 'motor' && value) {
    const isOnRail = noun === 'cart' && !isArm(item as object);
    return { motor: item.motor ?? { ...NEW_MOTOR, ...(isOnRail && { radius: NEW_PINION_CM }) } };
  }
  const after = { ...item, [name]: value } as Fields;
  const orphans = Object.keys(NEEDS).filter(
    (field) => field in item && NEEDS[field].includes(name) && !NEEDS[field].some((needed) => after[needed]),
  );
  return { [name]: value, ...Object.fromEntries(orphans.map((field) => [field, undefined])) };
}
