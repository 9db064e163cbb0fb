// What a seed's client asks for: a scene, and commands that suit the state they meet.
import { COLLISION_POLICIES } from '../../src/core/model/scenario.js';

const MANUAL_COMMAND_COUNT = 12;
const REAL_TIME_COMMAND_COUNT = 4;

/** Often on a tick or a tenth of a second, so that events, targets and rewinds share instants. */
function secondsBetween(random, least, most) {
  const perSecond = random.pick([10, 60, 1e6]);
  return Math.ceil(random.between(least, most) * perSecond) / perSecond;
}

function randomPendulum(random, id) {
  return { id, pivotX: 11 * id, angle: random.between(-0.45, 0.45), mass: random.between(0.5, 2) };
}

function randomAction(random, pendulumCount) {
  const pendulum = random.below(pendulumCount);
  return random.pick([
    { push: { pendulum, angularVelocity: random.between(-2, 2) } },
    { push: { pendulum, angularVelocity: random.between(-2, 2) } },
    { set: { pendulum, torque: random.between(-0.5, 0.5), damping: random.between(0, 0.3) } },
    { addPendulum: randomPendulum(random, pendulumCount) },
    { removePendulum: { pendulum: pendulumCount } },
  ]);
}

function randomEvents(random, pendulumCount, fromSeconds) {
  return Array.from({ length: 1 + random.below(3) }, () => ({
    time: secondsBetween(random, fromSeconds, fromSeconds + 1),
    priority: random.below(2),
    ...randomAction(random, pendulumCount),
  }));
}

/** Beside the row, with ids that no command touches: a double pendulum on a rough cart, tied to a driven one. */
function randomMechanisms(random) {
  return {
    carts: [{ id: 'cart', mass: 2, velocity: random.between(-30, 30), friction: 0.5, minPosition: -6, maxPosition: 6 }],
    pendulums: [
      { id: 10, cart: 'cart', pivotX: -25, length: 25, angle: random.between(-0.5, 0.5) },
      { id: 11, parent: 10, length: 25, angle: random.between(-0.3, 0.3), friction: 0.2 },
      { id: 12, pivotX: -90, driveTorque: 1, driveFrequency: random.between(0.5, 2), drag: 0.1 },
    ],
    springs: random() < 0.5 ? [{ pendulum: 11, otherPendulum: 12, stiffness: 5 }] : [],
  };
}

/** The same for the machines of the lab: a rotary pendulum under a formula, a string with a peg, and a hoisted spring. */
function randomMachines(random) {
  const motor = { resistance: 8, torqueConstant: 0.04, inductance: 0.05 };
  return {
    parameters: { gain: random.between(1, 4) },
    carts: [{ id: 'arm', armLength: 9, inertia: 3e-4, motor, minAngle: -1, maxAngle: 1 }],
    pendulums: [
      { id: 10, cart: 'arm', length: 13, mass: 0.02, angle: random.between(-2, 2) },
      { id: 11, pivotX: -200, string: true, angle: random.between(-1.5, -0.5), stretch: -3, snapRestitution: 0.5 },
      { id: 12, pivotX: -400, stiffness: 90, pump: 2, pumpFrequency: 1, angle: random.between(0, 0.5), minAngle: -0.1 },
    ],
    pegs: [{ x: -200, y: 20 }],
    forces: [{ cart: 'arm', voltage: 'max(-3, min(3, gain * sin(angle[10])))' }],
  };
}

const rowLengthOf = ({ pendulums }) => pendulums.filter(({ id }) => id < 10).length;

export function randomScenario(random, isManual) {
  const pendulumCount = 2 + random.below(4);
  const kind = random();
  const { pendulums, ...parts } =
    kind < 0.4 ? randomMechanisms(random) : kind < 0.6 ? randomMachines(random) : { pendulums: [] };
  return {
    maxTime: isManual && random() < 0.8 ? 0 : secondsBetween(random, 0.8, 1.6),
    onCollision: random.pick(COLLISION_POLICIES),
    pauseSeconds: random.between(0, 1),
    restitution: random.pick([1, 1, 0.8]),
    ...parts,
    pendulums: [...Array.from({ length: pendulumCount }, (_, id) => randomPendulum(random, id)), ...pendulums],
    events: randomEvents(random, pendulumCount, 0),
  };
}

function manualCommand(random, pendulumCount, { time, isRunning }, checkpointNames) {
  if (!isRunning) return ['Start', { manual: true }];
  const pendulum = random.below(pendulumCount);
  const advance = () => ['AdvanceTime', { seconds: secondsBetween(random, 0.01, 0.5), untilCollision: random() < 0.3 }];
  const step = () => ['StepOnce', { torques: [{ pendulum, torque: random.between(-0.5, 0.5) }] }];
  const checkpoint = () => {
    checkpointNames.push(`checkpoint-${checkpointNames.length}`);
    return ['CreateCheckpoint', { name: checkpointNames.at(-1) }];
  };
  return random.pick([
    advance,
    advance,
    advance,
    step,
    step,
    () => ['SetTime', { time: secondsBetween(random, time, time + 0.5), skipEvents: random() < 0.7 }],
    () => ['AddEvents', { events: [{ push: { pendulum, angularVelocity: random.between(-2, 2) } }] }],
    () => ['AddEvents', { events: randomEvents(random, pendulumCount, time) }],
    () => ['CancelEvent', { id: 1 + random.below(4) }],
    () => ['ConfigurePendulum', { pendulum: randomPendulum(random, pendulum) }],
    checkpoint,
    () => (checkpointNames.length > 0 ? ['RestoreCheckpoint', { name: random.pick(checkpointNames) }] : checkpoint()),
    () => ['Rewind', { time: Math.min(time, secondsBetween(random, 0, time)) }],
  ])();
}

/** Yields commands, and is given the latest state in return. */
export function* manualCommands(random, scenario) {
  const checkpointNames = [];
  let state = yield ['LoadScenario', { scenario }];
  for (let index = 0; index <= MANUAL_COMMAND_COUNT; index++)
    state = yield manualCommand(random, rowLengthOf(scenario), state, checkpointNames);
}

/** Once it runs, when a command lands depends on the faults, so none may change the result. */
export function* realTimeCommands(random, scenario) {
  yield ['LoadScenario', { scenario }];
  yield ['AddEvents', { events: randomEvents(random, rowLengthOf(scenario), 0.01) }];
  yield ['CancelEvent', { id: 1 }];
  yield ['Start', { timeScale: random.pick([0.5, 1, 4]) }];
  for (let index = 0; index < REAL_TIME_COMMAND_COUNT; index++) {
    yield random.pick([
      ['SetTimeScale', { timeScale: random.pick([0.5, 1, 4]) }],
      ['CreateCheckpoint', { name: `checkpoint-${index}` }],
    ]);
  }
}
