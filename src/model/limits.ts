/** The most that one simulation, or one master, takes. */
export const LIMITS = {
  pendulumId: 9_999_999,
  pendulums: 200_000,
  obstacles: 10_000,
  vertices: 64,
  pendingEvents: 500_000,
  participants: 100,
  simulations: 1_000,
  /** Named ones. */
  checkpoints: 100,
  /** Bodies that one bob may touch or overlap at once. */
  touchingNeighbours: 64,
  seconds: 1e9,
  /** This time scale is flat out. */
  timeScale: 1e6,
} as const;

/** How much of the past stays listed. */
export const KEPT = {
  collisions: 100_000,
  finishedEvents: 100_000,
  stops: 1_000,
  requestIds: 10_000,
  warnings: 100,
} as const;

/** The most that one answer lists, so that it fits a stock gRPC client's 4 MiB. */
export const LISTED = {
  pendulums: 20_000,
  restingContacts: 10_000,
  collisions: 5_000,
  events: 500,
  problems: 100,
  defaultPage: 1_000,
  page: 10_000,
  /** A page also ends at this many vertices or acks. */
  pageParts: 30_000,
  /** With more event ids than this, an answer has no room for pendulums. */
  idsBesidePendulums: 100_000,
} as const;
