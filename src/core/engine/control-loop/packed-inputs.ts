// A step's inputs and resets as arrays, in which a body is known by its place among the pendulums or among the carts.
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import { Motion } from '../../basics/physics/body-motion.js';
import { tooFastWith } from '../../dynamics/lone/refuse-too-fast.js';
import { CART_FIELDS } from '../../model/cart-fields.js';
import { badInput, PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import { describeBody } from '../../model/control-loop-types.js';
import { DOUBLES_PER_RESET, doublesIn } from '../../basics/containers/packed-doubles.js';
import type { Numbers } from '../../model/part-fields.js';
import { PENDULUM_FIELDS } from '../../model/pendulum-fields.js';
import type { RunWarning } from '../reports/run-warnings.js';
import { idOfBody } from '../find-in-world.js';
import type { Placing, World } from '../world.js';
import { clipped } from './actuators.js';
import { hasMotor } from './body-inputs.js';
import { checkRoomForCommands } from './command-checks.js';
import type { ControlLoop } from './control-loop.js';

/** Each is doubles in base64, laid out as in StepPackedRequest. */
export interface PackedInputs {
  torques?: string;
  cartInputs?: string;
  pendulumResets?: string;
  cartResets?: string;
}

interface Quantity {
  label: string;
  unit: string;
  range: readonly [number, number];
}

/** rad. A joint that rests on its limit may be past it by rounding. */
const LIMIT_TOLERANCE = 1e-9;

const INPUT_FIELDS = { ...PENDULUM_FIELDS, ...CART_FIELDS };
const ARM_QUANTITIES = [CART_FIELDS.angle, CART_FIELDS.angularVelocity] as const;

const RESET_KINDS = [
  {
    field: 'pendulumResets',
    noun: 'pendulum',
    slotsIn: (bodies: Bodies) => bodies.pendulumSlots,
    quantities: [PENDULUM_FIELDS.angle, PENDULUM_FIELDS.angularVelocity],
  },
  {
    field: 'cartResets',
    noun: 'cart',
    slotsIn: (bodies: Bodies) => bodies.carriageSlots,
    quantities: [CART_FIELDS.position, CART_FIELDS.velocity],
  },
] as const;

const motion = new Motion();

/** Throws if they are to be refused. Changes nothing. */
export function checkPacked({ bodies, atSeconds }: World, loop: ControlLoop, packed: PackedInputs): void {
  const { pendulumSlots, carriageSlots } = bodies;
  const bodyCount = pendulumSlots.length + carriageSlots.length;
  if (bodyCount > LIMITS.packedBodies) {
    const message = `there are ${bodyCount} pendulums and carts; a packed step takes at most ${LIMITS.packedBodies}`;
    throw new PendulumError('RESOURCE_EXHAUSTED', message);
  }
  const resetVelocities = checkResets(bodies, packed);
  checkJointLimits(bodies, atSeconds, doublesIn(packed.pendulumResets));
  const torques = oneForEach('torques', packed.torques, pendulumSlots.length, 'pendulum');
  for (let index = 0; index < torques.length; index++) {
    const slot = pendulumSlots[index];
    checkRange(bodies, slot, 'torques', index, torques[index], INPUT_FIELDS[bodies.mainInputOf(slot)]);
    if (hasMotor(bodies, slot)) continue;
    const velocity = resetVelocities.get(slot) ?? bodies.coordinateAt(slot, atSeconds, motion).velocity;
    const torque = clipped(torques[index], loop.actuators.actuatorOf(bodies.rank[slot]));
    const problem = tooFastWith(bodies, slot, velocity, torque);
    if (problem) throw badInput(`torques[${index}]: ${problem}`);
  }
  const cartInputs = oneForEach('cartInputs', packed.cartInputs, carriageSlots.length, 'cart');
  for (let index = 0; index < cartInputs.length; index++) {
    const slot = carriageSlots[index];
    checkRange(bodies, slot, 'cartInputs', index, cartInputs[index], INPUT_FIELDS[bodies.mainInputOf(slot)]);
  }
  checkRoomForCommands(loop);
}

export function givePacked(world: World, loop: ControlLoop, packed: PackedInputs): RunWarning[] {
  const { bodies } = world;
  const placings: Placing[] = [];
  for (const { field, slotsIn } of RESET_KINDS) {
    const [doubles, slots] = [doublesIn(packed[field]), slotsIn(bodies)];
    for (let at = 0; at < doubles.length; at += DOUBLES_PER_RESET)
      placings.push({ slot: slots[doubles[at]], position: doubles[at + 1], velocity: doubles[at + 2] });
  }
  if (placings.length > 0) loop.restart(placings);

  const [torques, cartInputs] = [doublesIn(packed.torques), doublesIn(packed.cartInputs)];
  if (torques.length + cartInputs.length === 0) return [];
  world.glimpseAll();
  return loop.giveMainInputs(torques, cartInputs);
}

function oneForEach(field: string, base64: string | undefined, count: number, noun: string): Float64Array {
  const doubles = doublesIn(base64);
  if (doubles.length === 0 || doubles.length === count) return doubles;
  throw badInput(`${field} has ${doubles.length} doubles; it must have ${count}, one for each ${noun}, or none`);
}

function checkRange(bodies: Bodies, slot: number, field: string, at: number, value: number, quantity: Quantity): void {
  const { range } = quantity;
  if (value >= range[0] && value <= range[1]) return;
  const meaning = `the ${quantity.label.toLowerCase()} of ${describeBody(idOfBody(bodies, slot))}`;
  const allowed = `a number from ${range[0]} to ${range[1]} ${quantity.unit}`;
  throw badInput(`${field}[${at}], ${meaning}, is ${value}; it must be ${allowed}`);
}

/** Returns the new velocities, by slot. */
function checkResets(bodies: Bodies, packed: PackedInputs): Map<number, number> {
  const velocities = new Map<number, number>();
  for (const { field, noun, slotsIn, quantities: usual } of RESET_KINDS) {
    const [doubles, slots] = [doublesIn(packed[field]), slotsIn(bodies)];
    for (let at = 0; at < doubles.length; at += DOUBLES_PER_RESET) {
      const [index, position, velocity] = [doubles[at], doubles[at + 1], doubles[at + 2]];
      if (!(Number.isInteger(index) && index >= 0 && index < slots.length)) {
        const allowed = `the index of one of the simulation's ${slots.length} ${noun}s, counted from 0`;
        throw new PendulumError('NOT_FOUND', `${field}[${at}] is ${index}; it must be ${allowed}`);
      }
      const slot = slots[index];
      if (velocities.has(slot)) throw badInput(`${field}[${at}] is ${index} again; a ${noun} may be reset only once`);
      velocities.set(slot, velocity);
      const quantities = bodies.isArm(slot) ? ARM_QUANTITIES : usual;
      const stops = bodies.rails.get(slot)?.stops;
      checkRange(bodies, slot, field, at + 1, position, quantities[0]);
      if (stops) {
        const range = [bodies.pivotX[stops[0]], bodies.pivotX[stops[1]]] as const;
        checkRange(bodies, slot, field, at + 1, position, { ...quantities[0], range });
      }
      checkRange(bodies, slot, field, at + 2, velocity, quantities[1]);
      const problem = stops ? undefined : tooFastWith(bodies, slot, velocity, 0);
      if (problem) throw badInput(`${field}[${at + 2}]: ${problem}`);
    }
  }
  return velocities;
}

/** A limit bounds an angle less its parent's, so a reset can take a pendulum that it does not name past one. */
function checkJointLimits(bodies: Bodies, atSeconds: number, resets: Float64Array): void {
  const placeBySlot = new Map<number, number>();
  for (let at = 0; at < resets.length; at += DOUBLES_PER_RESET) {
    const slot = bodies.pendulumSlots[resets[at]];
    if (bodies.assemblyOf(slot)) placeBySlot.set(slot, at + 1);
  }
  const angleOf = (slot: number): number => {
    const at = placeBySlot.get(slot);
    return at === undefined ? bodies.motionAt(slot, atSeconds, motion).angle : resets[at];
  };
  for (const assembly of new Set([...placeBySlot.keys()].map((slot) => bodies.assemblyOf(slot)))) {
    for (const slot of assembly?.slots ?? []) {
      const { minAngle = -Infinity, maxAngle = Infinity }: Partial<Numbers> = bodies.partFieldsIn(slot) ?? {};
      const parentId = bodies.mounts.get(slot)?.parent;
      const parent = parentId === undefined ? undefined : bodies.slotOf(parentId);
      const at = placeBySlot.get(slot) ?? placeBySlot.get(parent ?? NaN);
      if (at === undefined) continue;
      const angle = angleOf(slot) - (parent === undefined ? 0 : angleOf(parent));
      if (angle >= minAngle - LIMIT_TOLERANCE && angle <= maxAngle + LIMIT_TOLERANCE) continue;
      const joint = `${describeBody(bodies.rank[slot])} at ${angle} rad${parent === undefined ? '' : ' from its parent'}`;
      const limit = angle < minAngle ? `below its minAngle, ${minAngle}` : `above its maxAngle, ${maxAngle}`;
      throw badInput(`pendulumResets[${at}] is ${resets[at]}, which puts ${joint}; that is ${limit} rad`);
    }
  }
}
