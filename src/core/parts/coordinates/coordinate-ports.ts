/** The inputs that every coordinate has, counted from its first. A cart's sine is 0 and its cosine 1. */
export const PORT = { position: 0, velocity: 1, sin: 2, cos: 3, input: 4, restingForce: 5 } as const;
export const PORTS_PER_COORDINATE = 6;
