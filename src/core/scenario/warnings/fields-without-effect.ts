// Fields that are allowed, but that do nothing as they stand, and so were probably not meant that way.
import type { Cart, Pendulum, PendulumFields } from '../../model/scenario.js';
import type { LooseSpring } from '../../model/spring-fields.js';

/** A saved scenario spells out every default, so those are not warned of. */
export function idleFieldOfPendulum(pendulum: Pendulum, defaults: PendulumFields): string | undefined {
  const { parent, driveTorque, driveFrequency, pump, pumpFrequency } = pendulum;
  if (driveTorque !== 0 && driveFrequency === 0)
    return `driveTorque is ${driveTorque}, but with no driveFrequency it is only a constant torque`;
  if (pump && !pumpFrequency) return `pump is ${pump}, but with no pumpFrequency nothing is pumped`;
  if (parent === undefined) return undefined;
  const usual = { pivotX: defaults.pivotX ?? 0, pivotY: defaults.pivotY ?? pendulum.length };
  const given = (['pivotX', 'pivotY'] as const).find((field) => pendulum[field] !== usual[field]);
  return given && `${given} is ${pendulum[given]}, but it plays no part: the pivot is the bob of pendulum ${parent}`;
}

export function idleFieldOfCart(cart: Cart): string | undefined {
  const shake = (['shakeX', 'shakeY'] as const).find((field) => cart[field] !== 0);
  if (!shake || cart.shakeFrequency !== 0) return undefined;
  return `${shake} is ${cart[shake]}, but with no shakeFrequency nothing shakes`;
}

const LIMIT_FIELDS = ['minPosition', 'maxPosition', 'minAngle', 'maxAngle'] as const;

/** Under pass-through. */
export function idleLimitOf(
  fields: Pick<Cart, (typeof LIMIT_FIELDS)[number]>,
  noun: 'pendulum' | 'cart',
): string | undefined {
  const limit = LIMIT_FIELDS.find((field) => fields[field] !== undefined);
  if (!limit) return undefined;
  const passing =
    noun === 'pendulum'
      ? 'the joint passes its limits'
      : `the ${limit.endsWith('Angle') ? 'arm' : 'cart'} passes its end stops`;
  const keeping = limit.endsWith('Angle') ? 'within them' : 'on its rail';
  return `${limit} is ${String(fields[limit])}, but onCollision is pass-through, so ${passing}; use bounce to keep it ${keeping}`;
}

export function idleFieldOfSpring({ stiffness, damping }: LooseSpring): string | undefined {
  return stiffness === 0 && damping === 0 ? 'it has no stiffness and no damping, so it does nothing' : undefined;
}
