// In kg·cm²/s², for a moment of inertia in kg·cm².

export function kineticEnergy(inertia: number, velocity: number): number {
  return 0.5 * inertia * velocity * velocity;
}

/** Counted from the lowest point. */
export function potentialEnergy(inertia: number, stiffness: number, sin: number, cos: number): number {
  // Near the bottom, 1 − cos θ would lose its digits.
  return inertia * stiffness * (cos > 0 ? (sin * sin) / (1 + cos) : 1 - cos);
}
