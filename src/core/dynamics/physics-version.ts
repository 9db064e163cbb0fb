/** Raise this with any change to the bits of a result. Processes of different versions refuse to work together. */
export const PHYSICS_VERSION = 2;
