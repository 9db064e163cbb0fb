// A new length keeps the angular velocity, where a real hoist keeps the angular momentum.

/** So many new lengths for one pendulum, each at a time of its own, are taken to imitate a hoist. */
export const LENGTH_JUMPS_OF_A_HOIST = 3;

export const HOIST_ADVICE =
  "Each new length is a jump, so as a hoist this gets the sway's trend backwards; use hoistSpeed or hoistAcceleration, or pump for a swing";
