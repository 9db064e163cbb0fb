// Why a controller's command, or an instrument, is refused. Nothing here changes anything.
import { Motion } from '../../basics/physics/body-motion.js';
import { tooFastWith } from '../../dynamics/lone/refuse-too-fast.js';
import { badInput, PendulumError, refusal, unknownPendulum } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import { isArm } from '../../model/cart-fields.js';
import { misfitOf } from '../../model/linkage/body-problems.js';
import {
  ARM_INPUTS,
  delaySamplesOf,
  describeBody,
  PENDULUM_INPUTS,
  RAIL_INPUTS,
} from '../../model/control-loop-types.js';
import type { BodyId, CartInput, InputName, Inputs, Instruments, TorqueInput } from '../../model/control-loop-types.js';
import { cartIn } from '../find-in-world.js';
import type { World } from '../world.js';
import { clipped } from './actuators.js';
import { hasMotor, namesInCartInput, namesInTorqueInput } from './body-inputs.js';
import type { ControlLoop } from './control-loop.js';

/** In real time, a late command still acts, unless it is later than this. */
const OLDEST_ANSWER_SECONDS = 1;
/** In samples. A delay such as 1/60 s cannot be written exactly. */
const WHOLE_SAMPLE_TOLERANCE = 0.01;

const motion = new Motion();

export function checkInputs(world: World, loop: ControlLoop, { torques, carts }: Inputs): void {
  carts.forEach((input, index) => checkCartInput(world, loop, input, `carts[${index}]`));
  torques.forEach((input, index) => checkTorque(world, loop, input, index));
  checkRoomForCommands(loop);
}

export function checkRoomForCommands(loop: ControlLoop): void {
  if (loop.actuators.pendingCount < LIMITS.pendingCommands) return;
  const message = `${LIMITS.pendingCommands} commands are waiting out their actuators' delays, which is the most allowed`;
  throw new PendulumError('RESOURCE_EXHAUSTED', message);
}

function checkTorque(world: World, { actuators }: ControlLoop, input: TorqueInput, index: number): void {
  const { bodies } = world;
  const { pendulum, torque, voltage, hoistSpeed, hoistAcceleration } = input;
  const slot = bodies.slotOf(pendulum);
  if (slot === undefined) throw unknownPendulum(`torques[${index}].pendulum`, pendulum);
  const actuator = actuators.actuatorOf(pendulum);
  // Most commands are a bare torque, and a step may have thousands.
  if (actuator || torque === undefined || (voltage ?? hoistSpeed ?? hoistAcceleration) !== undefined) {
    const [path, given] = [`torques[${index}]`, namesInTorqueInput(input)];
    if (given.length === 0)
      throw badInput(`${path} changes nothing; it must have one of ${PENDULUM_INPUTS.join(', ')}`);
    checkAgainstParts(path, given, pendulum, { hasMotor: hasMotor(bodies, slot), hasActuator: actuator !== undefined });
    const rodMass = bodies.given.rodMass[slot];
    if ((hoistSpeed ?? hoistAcceleration) !== undefined && rodMass !== 0)
      throw badInput(
        `${path} moves a hoist, which needs a rod with no mass, but the rodMass of pendulum ${pendulum} is ${rodMass}`,
      );
  }
  if (torque === undefined) return;
  const { velocity } = bodies.motionAt(slot, world.atSeconds, motion);
  const problem = tooFastWith(bodies, slot, velocity, clipped(torque, actuator));
  if (problem) throw badInput(`torques[${index}]: ${problem}`);
}

function checkAgainstParts(
  path: string,
  given: InputName[],
  id: BodyId,
  body: { hasMotor: boolean; hasActuator: boolean },
): void {
  if (!body.hasMotor && given.includes('voltage'))
    throw badInput(`${path}.voltage is given, but ${describeBody(id)} has no motor`);
  if (!body.hasActuator) return;
  const other = body.hasMotor && given.find((name) => name !== 'voltage');
  if (other)
    throw badInput(
      `${path}.${other} is given, but the actuator of ${describeBody(id)} drives its motor, and takes only voltage`,
    );
  const noun = typeof id === 'number' ? 'pendulum' : 'cart';
  if (given.length > 1)
    throw badInput(`${path} has ${given.join(' and ')}; a ${noun} with an actuator takes one of them at a time`);
}

function checkCartInput(world: World, { actuators }: ControlLoop, input: CartInput, path: string): void {
  const { bodies } = world;
  const slot = bodies.carriageOf(input.cart);
  if (slot === undefined) {
    const message = `${path}.cart is ${JSON.stringify(input.cart)}; it must be the id of a cart in the simulation`;
    throw new PendulumError('NOT_FOUND', message);
  }
  const given = namesInCartInput(input);
  // Its main input always fits, and putting a cart's record together costs more than a step does.
  const cart = given.length === 1 && given[0] === bodies.mainInputOf(slot) ? undefined : cartIn(world, input.cart);
  if (cart) {
    const own = [...(isArm(cart) ? ARM_INPUTS : RAIL_INPUTS), ...(cart.motor ? ['voltage'] : [])];
    if (given.length === 0) throw badInput(`${path} changes nothing; it must have one of ${own.join(', ')}`);
    for (const field of given) {
      const misfit = misfitOf(field, cart);
      if (misfit) throw badInput(`${path}.${field} is ${String(input[field])}, but ${misfit}`);
    }
  }
  const hasActuator = actuators.actuatorOf(input.cart) !== undefined;
  checkAgainstParts(path, given, input.cart, { hasMotor: hasMotor(bodies, slot), hasActuator });
}

export function checkSampleNamed(loop: ControlLoop, sample: number): void {
  const { latestSample, lastAnswered, awaitedSample, settings } = loop;
  const refuse = (reason: string): never => {
    throw refusal(`sample is ${sample}, ${reason}; the latest is ${latestSample}`);
  };
  if (sample > latestSample) refuse('which has not been taken yet');
  if (settings.lockstep && sample !== awaitedSample)
    refuse(sample === lastAnswered ? 'which has been answered already' : 'which time has moved on from');
  if (sample < lastAnswered) refuse(`but sample ${lastAnswered} has been answered already`);
  if (latestSample - sample > Math.max(1, OLDEST_ANSWER_SECONDS * settings.rate))
    refuse(`which is more than ${OLDEST_ANSWER_SECONDS} s old`);
}

/** For bodies that are to join a simulation with this sample rate, in which `fittedCount` have instruments. */
export function checkInstruments(
  bodies: readonly (Instruments & { id: BodyId })[],
  rate: number,
  fittedCount = 0,
): void {
  const fitted = bodies.filter(({ actuator, sensor }) => actuator ?? sensor);
  if (fitted.length > 0 && fittedCount + fitted.length > LIMITS.instrumentedBodies) {
    const message = `${fittedCount + fitted.length} bodies would have an actuator or a sensor; at most ${LIMITS.instrumentedBodies} may`;
    throw new PendulumError('RESOURCE_EXHAUSTED', message);
  }
  for (const { id, actuator, sensor } of fitted) {
    for (const [name, { delay = 0 } = {}] of Object.entries({ actuator, sensor })) {
      const blame = `the ${name}.delay of ${describeBody(id)} is ${delay} s, which is ${Number((delay * rate).toPrecision(6))} samples at a control.rate of ${rate}`;
      if (delay * rate > LIMITS.delaySamples) throw badInput(`${blame}; it must be at most ${LIMITS.delaySamples}`);
      if (name === 'sensor' && Math.abs(delay * rate - delaySamplesOf({ delay }, rate)) > WHOLE_SAMPLE_TOLERANCE)
        throw badInput(`${blame}; it must be a whole number of them`);
    }
  }
}
