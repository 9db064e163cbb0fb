// docs/reference/limits.md is made from these tables: each comment is a row, and each `//` line a heading.

/** The most that one request, simulation or master takes. */
export const LIMITS = {
  // A request or a file
  /** A gRPC message or an HTTP body. */
  messageBytes: 64 * 2 ** 20,
  /** Objects and list items in one request, and in all that a daemon has yet to answer. */
  requestParts: 2_500_000,
  /** A request to `ClusterService` or health, which the master's main thread reads itself. */
  smallMessageBytes: 2 * 2 ** 20,
  /** The depth of a JSON body. */
  jsonDepth: 32,
  /** Fields of one object, also of those that YAML's `<<` brings. */
  jsonFields: 100,
  /** A scenario or event file. */
  fileBytes: 64 * 2 ** 20,
  /** Values in such a file, counted by its commas, brackets, dashes and lines, and again with aliases written out. */
  fileValues: 5_000_000,
  /** Characters of a `title`, or of a slider's `label`. */
  titleLength: 200,
  /** Characters of a `description`. */
  descriptionLength: 4_000,
  /** `sliders`. */
  sliders: 30,
  /** Entries of `expect.states`. */
  expectedStates: 10_000,
  /** Entries of each of `expect.bounds`, `settling` and `period`. */
  expectedSpans: 1_000,
  /** Samples of a trajectory. */
  trajectorySamples: 10_000_000,

  // A simulation
  /** Pendulums. */
  pendulums: 200_000,
  /** A pendulum's id. */
  pendulumId: 9_999_999,
  /** Obstacles. */
  obstacles: 10_000,
  /** Carts. */
  carts: 10_000,
  /** Springs. */
  springs: 200_000,
  /** Pegs. */
  pegs: 1_000,
  /** Entries of `forces`. */
  forces: 10_000,
  /** Parameters. */
  parameters: 100,
  /** Characters of one formula. */
  formulaLength: 1_000,
  /** Characters of all formulas in its scenario, or in one call's events. */
  totalFormulaLength: 1_000_000,
  /** Brackets, signs and powers inside one another in a formula. */
  formulaDepth: 64,
  /** Pendulums from a fixed pivot or a cart to the end of a chain. */
  chainLinks: 32,
  /** Pendulums that hang from one cart or one pendulum, directly or not. */
  hangingPendulums: 128,
  /** Pendulums in one mechanism. */
  joinedPendulums: 2_000,
  /** Springs in one mechanism. */
  joinedSprings: 8_000,
  /** Entries of `forces` in one mechanism. */
  joinedForces: 256,
  /** Vertices of one shape. */
  vertices: 64,
  /** Vertices of all its bodies and listed events. */
  totalVertices: 1_000_000,
  /** Pending events. */
  pendingEvents: 500_000,
  /** Outside devices in its interlock. */
  participants: 100,
  /** Named checkpoints. */
  checkpoints: 100,
  /** Calls that wait their turn. */
  waitingCalls: 10_000,
  /** Tokens. */
  tokens: 1_000,
  /** Copies that `ClaimCopy` makes of it, as for a class link. */
  copies: 200,
  /** Bodies, events and vertices in each such copy. */
  itemsInCopy: 2_000,
  /** Bodies that one bob touches or overlaps at once. */
  touchingNeighbours: 64,
  /** Its `maxImpactsPerTick`. */
  impactsPerTick: 1_000_000,
  /** A simulated time, in s. */
  seconds: 1e9,
  /** The time scale, which is then flat out. */
  timeScale: 1e6,
  /** The sum of its pendulums' paces in rad/s, each from velocity, gravity, torque and damping together. */
  totalPace: 1e7,
  /** Units of work for one tick or one command: 1 to 7 s of a core. It is counted, so the machine plays no part. */
  workPerTick: 2e9,

  // A control loop
  /** Samples a simulated second. */
  sampleRate: 10_000,
  /** Pendulums and carts with an actuator or a sensor. */
  instrumentedBodies: 10_000,
  /** The delay of an actuator or a sensor, in samples. */
  delaySamples: 1_000,
  /** Commands that have yet to act. */
  pendingCommands: 1_000_000,
  /** Pendulums and carts in a sample on a `Control` stream. */
  sampledBodies: 20_000,
  /** Pendulums and carts in a sample over MQTT. */
  mqttSampledBodies: 1_000,
  /** Pendulums and carts whose bare numbers have topics of their own. */
  mqttBareBodies: 100,
  /** Pendulums and carts in a packed step, whose answer then fits 4 MiB. */
  packedBodies: 100_000,
  /** A command over MQTT. */
  mqttCommandBytes: 128 * 2 ** 10,
  /** Commands over MQTT that wait for one simulation. */
  mqttCommandsUnderWay: 256,

  // A master
  /** Simulations. */
  simulations: 1_000,
  /** Bodies, events and vertices in all simulations and streams. The streams of a simulation's token get a tenth. */
  heldItems: 3_000_000,
  /** Collisions since their checkpoints, in one worker's simulations (40 MB). More make checkpoints come early. */
  heldCollisions: 500_000,
  /** Memory for the past of the simulations that are not durable. */
  scratchStoreBytes: 4 * 2 ** 30,
  /** Watchers. */
  watchers: 1_000,
  /** Open `Control` streams. */
  controllers: 1_000,
  /** Trajectories and exports under way. */
  pastReaders: 100,
  /** Requests of 16 KiB or more that await an answer. */
  heldRequestBytes: 256 * 2 ** 20,
  /** Open calls and streams of any one gRPC daemon. */
  openCalls: 20_000,
  /** Open calls of each method of health and reflection. */
  openCallsWithNoToken: 1_000,

  // MQTT
  /** An ack or a release. A longer one does not count. */
  interlockPayloadBytes: 64 * 2 ** 10,
  /** A payload in the embedded broker, which drops the sender of more. */
  brokerPayloadBytes: 2 ** 20,
  /** All retained messages in the embedded broker, which drops the sender of more. */
  retainedBytes: 64 * 2 ** 20,
} as const;

/** How much of the past stays listed. */
export const KEPT = {
  /** The latest collisions. */
  collisions: 100_000,
  /** The latest finished events. */
  finishedEvents: 100_000,
  /** The latest stops. */
  stops: 1_000,
  /** The latest request ids. */
  requestIds: 10_000,
  /** A run's warnings. The first of each kind of exhausted budget is listed beyond this. */
  warnings: 100,
} as const;

/** The most that one answer lists, so that it fits a stock gRPC client's 4 MiB. */
export const LISTED = {
  /** The whole reply. */
  replyBytes: 4 * 2 ** 20,
  /** Pendulums. */
  pendulums: 20_000,
  /** Resting contacts. */
  restingContacts: 10_000,
  /** Collisions. */
  collisions: 5_000,
  /** Events. */
  events: 500,
  /** Errors, and warnings. */
  problems: 100,
  /** Warnings of a doubtful unit. */
  unitWarnings: 20,
  /** Entries of a page, by default. */
  defaultPage: 1_000,
  /** Entries of a page, on request. */
  page: 10_000,
  /** Parts of a page: vertices, acks, and stretches of long text. */
  pageParts: 30_000,
  /** Event ids that leave room for pendulums. */
  idsBesidePendulums: 100_000,
} as const;
