// The core works in cm, kg and s. These factors take the public SI units there.

export const TURN_RAD = 2 * Math.PI;
export const CM_PER_METRE = 100;
export const CORE_UNITS_PER_JOULE = CM_PER_METRE * CM_PER_METRE;

/** The factor of −sin θ in the equation of motion, in 1/s². */
export function stiffnessOf(gravity: number, length: number): number {
  return (CM_PER_METRE * gravity) / length;
}

/** The angular acceleration that a torque in N·m gives, in rad/s². */
export function driveOf(torque: number, mass: number, length: number): number {
  return (torque * CORE_UNITS_PER_JOULE) / (mass * length * length);
}

/** A pendulum's own moment of inertia about its pivot, in kg·cm². */
export function ownInertiaOf({
  length,
  mass,
  rodMass,
  massOffset,
  inertia,
}: Record<'length' | 'mass' | 'rodMass' | 'massOffset' | 'inertia', number>): number {
  const reach = length - massOffset;
  return mass * reach * reach + CORE_UNITS_PER_JOULE * inertia + (rodMass * length * length) / 3;
}
