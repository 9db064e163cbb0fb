// The input of the sampled loop: its settings, the instruments, and a controller's commands.
import * as z from 'zod';
import { CART_FIELDS } from '../model/cart-fields.js';
import { LIMITS } from '../basics/limits.js';
import { base64Of, BYTES_PER_DOUBLE, bytesIn, DOUBLES_PER_RESET } from '../basics/containers/packed-doubles.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { CART_INPUTS, PENDULUM_INPUTS } from '../model/control-loop-types.js';
import { flag, listOf, numberIn, objectOf, wholeNumberIn } from './input-checks.js';
import { name, pendulumId, shapeOf } from './schema-from-field-table.js';
import type { Unit } from './units.js';

const MOST_SECONDS = 3600;

export const seed = wholeNumberIn(0, 2 ** 32 - 1);

export const loopSchema = objectOf({
  rate: numberIn(0.01, LIMITS.sampleRate, 'Hz').describe('Samples a simulated second. Default 60'),
  lockstep: flag.describe('Time waits at each sample for the command that answers it. Default false'),
  mqtt: flag.describe('Samples go out, and commands come in, over MQTT too. Default false'),
}).partial();

/** Either may be left out, and so may any of their fields. */
export function instrumentFields(commandUnit: Unit, readingUnit: Unit) {
  const seconds = () => numberIn(0, MOST_SECONDS, 's');
  const actuator = objectOf({
    limit: numberIn(0, 1e9, commandUnit).describe(
      'A command is clipped to ± this; with a motor, its voltage. Default: no limit',
    ),
    delay: seconds().describe('A command acts this much later. Default 0'),
    timeout: seconds().describe('A command that is not renewed for this long falls to 0. Default 0: never'),
  });
  const sensor = objectOf({
    noise: numberIn(0, 1e6, readingUnit).describe('The standard deviation of its Gaussian noise. Default 0'),
    resolution: numberIn(0, 1e6, readingUnit).describe('A reading is rounded to this step. Default 0: not at all'),
    delay: seconds().describe('A whole number of samples. Default 0'),
  });
  return {
    actuator: actuator.partial().describe("What a controller's commands go through").optional(),
    sensor: sensor.partial().describe('What a controller reads it through').optional(),
  };
}

function only<Shape, Name extends keyof Shape>(shape: Shape, names: readonly Name[]): Pick<Shape, Name> {
  return Object.fromEntries(names.map((key) => [key, shape[key]])) as Pick<Shape, Name>;
}

const torqueInput = objectOf({ pendulum: pendulumId, ...only(shapeOf(PENDULUM_FIELDS), PENDULUM_INPUTS) });
const cartInput = objectOf({ cart: name, ...only(shapeOf(CART_FIELDS), CART_INPUTS) });

/** What a step or an answer to a sample gives. */
export const inputFields = {
  torques: listOf(torqueInput, LIMITS.pendulums).optional(),
  carts: listOf(cartInput, LIMITS.carts).optional(),
};

/** Bytes, or base64 as JSON has them, that hold whole rows of so many doubles. A journal keeps them as base64. */
function packedRows(doublesPerRow: number) {
  const rowBytes = doublesPerRow * BYTES_PER_DOUBLE;
  const rows = doublesPerRow === 1 ? 'doubles' : `rows of ${doublesPerRow} doubles`;
  const error = `at most ${LIMITS.packedBodies} ${rows}, each of ${rowBytes} bytes (in JSON, as base64)`;
  return z
    .union([z.instanceof(Uint8Array), z.base64({ error }).transform(bytesIn)], { error })
    .refine(({ length }) => length % rowBytes === 0 && length <= LIMITS.packedBodies * rowBytes, { error })
    .transform(base64Of)
    .optional();
}

export const packedInputFields = {
  torques: packedRows(1),
  cartInputs: packedRows(1),
  pendulumResets: packedRows(DOUBLES_PER_RESET),
  cartResets: packedRows(DOUBLES_PER_RESET),
};

const sampleNumber = wholeNumberIn(0, LIMITS.seconds * LIMITS.sampleRate);
export const answerSchema = objectOf({ sample: sampleNumber, ...inputFields });
