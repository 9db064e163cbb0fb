// Every threshold of the collision pipeline. Changing one changes results: raise PHYSICS_VERSION with it.
// The kernel is compiled from this file too.

/** A slower approach is no collision, and a pair that parts more slowly may still be leaning. */
export const RESTING_CM_PER_SECOND = 0.01;

/** A lever near 0 gears a slow approach up. Past this gearing, an impulse is judged by what it does to the bobs. */
export const MOST_GEARING = 100;

/** A contact that closes at less than this share of its bobs' speed may be a graze, however fast they are. */
export const GLANCING_SHARE = 1e-3;

/** Closing speeds below this are rounding noise, and are left alone. */
export const NOISE_CM_PER_SECOND = 1e-9;

/** Bodies this close are touching. Falling through it under gravity stays below the resting speed. */
export const TOUCH_CM = 1e-9;

/** A pair that carries a force drifts a little in mid-leg, and counts as touching up to this gap. */
export const HELD_CM = 1e-3;

/** Gaps are solved for to this, unless the bodies' size and angle make rounding coarser. */
export const GAP_PRECISION_CM = 1e-12;

/** Deeper than this is an overlap, and is corrected. */
export const OVERLAP_CM = 1e-7;

/** An overlap that cannot be removed is tolerated up to this depth; beyond it the pair is ignored until it parts. */
export const TOLERATED_OVERLAP_CM = 1e-4;

/** Nearer than this, the line between two shapes' closest points is mostly rounding, and a face's normal is used. */
export const CORE_TOUCH_CM = 1e-8;

/** Faces that overlap by less than this meet in one point. */
export const SHORTEST_FACE_CM = 1e-6;

/** A contact is redundant when less than this share of its stiffness is independent of the contacts before it. */
export const REDUNDANT_SHARE = 1e-11;

/** A contact's normal passes through the pivot, so that no force can act there, when its lever is below this. */
export const SHORTEST_LEVER_CM = 1e-9;

/** The cache drops a pair unused for this long. Until then, its collisions make no new stop. */
export const CACHE_FRAMES = 10;
