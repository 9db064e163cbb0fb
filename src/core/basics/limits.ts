/** The most that one request, simulation or master takes. docs/limits.md states them. */
export const LIMITS = {
  pendulumId: 9_999_999,
  pendulums: 200_000,
  obstacles: 10_000,
  carts: 10_000,
  springs: 200_000,
  /** Pendulums from a fixed pivot or a cart to the end of a chain. */
  chainLinks: 32,
  /** From one cart or one pendulum, directly or not. */
  hangingPendulums: 128,
  /** In one mechanism. */
  joinedPendulums: 2_000,
  joinedSprings: 8_000,
  vertices: 64,
  /** Of all a simulation's bodies and events. */
  totalVertices: 1_000_000,
  pendingEvents: 500_000,
  participants: 100,
  simulations: 1_000,
  /** Named ones. */
  checkpoints: 100,
  /** Bodies that one bob may touch or overlap at once. */
  touchingNeighbours: 64,
  /** The most that `maxImpactsPerTick` may be. */
  impactsPerTick: 1_000_000,
  /** Of the control loop, in Hz. */
  sampleRate: 10_000,
  /** Pendulums and carts with an actuator or a sensor. */
  instrumentedBodies: 10_000,
  /** The longest delay of either, in samples. */
  delaySamples: 1_000,
  /** Commands that have yet to act. */
  pendingCommands: 1_000_000,
  /** Pendulums and carts in a sample: on a Control stream, over MQTT, and on topics of their own. */
  sampledBodies: 20_000,
  mqttSampledBodies: 1_000,
  mqttBareBodies: 100,
  /** Pendulums and carts in a packed step, whose answer then fits 4 MiB. */
  packedBodies: 100_000,
  mqttCommandBytes: 128 * 2 ** 10,
  /** For one simulation. */
  mqttCommandsUnderWay: 256,
  /** Open Control streams. */
  controllers: 1_000,
  seconds: 1e9,
  /** This time scale is flat out. */
  timeScale: 1e6,
  /** rad/s: the sum of the paces of a simulation's pendulums. */
  totalPace: 1e7,
  /** In the units of work.ts, for one tick or one command. */
  workPerTick: 2e9,
  /** Bodies, events and vertices, in all of a master's simulations and streams. */
  heldItems: 3_000_000,
  /** Collisions since their checkpoints, in the simulations of one worker. More make checkpoints come early. */
  heldCollisions: 500_000,
  /** Of the store in memory, which holds the past of the simulations that are not durable. */
  scratchStoreBytes: 4 * 2 ** 30,
  watchers: 1_000,
  /** Trajectories and exports under way. */
  pastReaders: 100,
  trajectorySamples: 10_000_000,
  /** For one simulation. */
  waitingCalls: 10_000,
  /** For one daemon, streams included. */
  openCalls: 20_000,
  /** The same for each method of health and reflection. */
  openCallsWithNoToken: 1_000,
  /** For one simulation. */
  tokens: 1_000,
  /** That ClaimCopy makes of one simulation, and the bodies, events and vertices that each may hold. */
  copies: 200,
  itemsInCopy: 2_000,
  messageBytes: 64 * 2 ** 20,
  /** Objects and list items in one request, and in all that a daemon has yet to answer. */
  requestParts: 2_500_000,
  /** Of the large requests that a master has yet to answer. */
  heldRequestBytes: 256 * 2 ** 20,
  /** Of a request that the master's main thread reads itself. */
  smallMessageBytes: 2 * 2 ** 20,
  jsonDepth: 32,
  /** Of one object. */
  jsonFields: 100,
  interlockPayloadBytes: 64 * 2 ** 10,
  brokerPayloadBytes: 2 ** 20,
  retainedBytes: 64 * 2 ** 20,
  /** Of a scenario or event file. Its values are counted with every YAML alias written out. */
  fileBytes: 64 * 2 ** 20,
  fileValues: 5_000_000,
  expectedStates: 10_000,
  /** Of each of `bounds`, `settling` and `period`. */
  expectedSpans: 1_000,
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
  replyBytes: 4 * 2 ** 20,
  pendulums: 20_000,
  restingContacts: 10_000,
  collisions: 5_000,
  events: 500,
  problems: 100,
  unitWarnings: 20,
  defaultPage: 1_000,
  page: 10_000,
  /** A page also ends at this many parts: vertices, acks, and stretches of long text. */
  pageParts: 30_000,
  /** With more event ids than this, an answer has no room for pendulums. */
  idsBesidePendulums: 100_000,
} as const;
