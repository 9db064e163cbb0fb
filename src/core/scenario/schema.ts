// The JSON form of the proto's Scenario, with each field's range.
import type { z } from 'zod';
import { CART_FIELDS } from '../model/cart-fields.js';
import { UNSETTABLE } from '../model/set-and-unset.js';
import type { EventKind } from '../model/event-kinds.js';
import { LIMITS } from '../basics/limits.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { COLLISION_POLICIES } from '../model/scenario.js';
import { SPRING_FIELDS } from '../model/spring-fields.js';
import { listOf, numberIn, objectOf, oneOf, wholeNumberIn } from './input-checks.js';
import { instrumentFields, loopSchema, seed } from './control-loop-schema.js';
import { forceFields, parameterName, parametersSchema, parameterValue, pegFields } from './forces-and-pegs-schema.js';
import { name, pendulumId, point, schemaOf, shapeOf, vertices } from './schema-from-field-table.js';
import { presentationFields } from './presentation/schema.js';

export { name, pendulumId };
export const angle = schemaOf(PENDULUM_FIELDS.angle);
export const angularVelocity = schemaOf(PENDULUM_FIELDS.angularVelocity);
export const time = numberIn(0, LIMITS.seconds, 's');
export const sampleRate = numberIn(1e-6, 1e6, 'Hz');
const radius = schemaOf(PENDULUM_FIELDS.radius);
const wallSeconds = numberIn(0, 86_400, 's');

const pendulumFields = shapeOf(PENDULUM_FIELDS);
const wholePendulum = { ...pendulumFields, ...instrumentFields('N·m, V, m/s² or cm/s', 'rad') };

export const pendulumSchema = objectOf({ id: pendulumId.optional(), ...wholePendulum });
export const identifiedPendulumSchema = objectOf({ id: pendulumId, ...wholePendulum });
const obstacleFields = {
  vertices: vertices.describe('A point, a segment or a convex polygon, in world coordinates').optional(),
  radius: radius.describe('Its rounding. Default 0').optional(),
};
const obstacleSchema = objectOf({ id: name.optional(), ...obstacleFields });
const cartFields = shapeOf({
  ...CART_FIELDS,
  friction: {
    ...CART_FIELDS.friction,
    unit: 'N or N·m',
    help: 'dry friction on a cart with a mass, in N, or on an arm with an inertia, in N·m',
  },
} as const);
const wholeCart = { ...cartFields, ...instrumentFields('N, N·m, V, m/s², cm/s, rad/s² or rad/s', 'cm or rad') };
const cartSchema = objectOf({ id: name.optional(), ...wholeCart });
const springFields = {
  pendulum: pendulumId.describe('The pendulum at one end'),
  otherPendulum: pendulumId.describe('The pendulum at its other end').optional(),
  anchor: point.describe('A fixed point, in place of otherPendulum').optional(),
  ...shapeOf(SPRING_FIELDS),
};
const springSchema = objectOf({ id: name.optional(), ...springFields });
const pegSchema = objectOf({ id: name.optional(), ...pegFields });
const forceSchema = objectOf({ id: name.optional(), ...forceFields });

const unsetOf = <const Names extends readonly string[]>(names: Names) =>
  listOf(oneOf(names), names.length).describe('Fields to take away').optional();

const actions = {
  push: objectOf({
    pendulum: pendulumId,
    angularVelocity: angularVelocity.optional(),
    angle: angle.optional(),
  }).describe("Adds to a pendulum's motion"),
  set: objectOf({ pendulum: pendulumId, ...pendulumFields, unset: unsetOf(UNSETTABLE.pendulum) }).describe(
    'Changes the fields given. A parent takes the place of a cart, and the reverse',
  ),
  addPendulum: identifiedPendulumSchema.describe('Adds a pendulum, under an id that is free'),
  removePendulum: objectOf({ pendulum: pendulumId }).describe(
    'Removes a pendulum that nothing hangs from, is tied to or names',
  ),
  addObstacle: objectOf({ id: name, ...obstacleFields }).describe('Adds an obstacle'),
  removeObstacle: objectOf({ obstacle: name }).describe('Removes an obstacle'),
  pause: objectOf({}).describe('Holds the real-time clock until Resume, and ends an advance early'),
  setCart: objectOf({ cart: name, ...cartFields, unset: unsetOf(UNSETTABLE.cart) }).describe(
    'Changes the fields given',
  ),
  addCart: objectOf({ id: name, ...wholeCart }).describe('Adds a cart'),
  removeCart: objectOf({ cart: name }).describe('Removes a cart that nothing hangs from or names'),
  addSpring: objectOf({ id: name, ...springFields }).describe('Adds a spring'),
  removeSpring: objectOf({ spring: name }).describe('Removes a spring'),
  setSpring: objectOf({
    spring: name,
    ...springFields,
    pendulum: pendulumId.optional(),
    unset: unsetOf(UNSETTABLE.spring),
  }).describe('Changes the fields given. An anchor takes the place of otherPendulum, and the reverse'),
  setParameter: objectOf({ parameter: parameterName, value: parameterValue }).describe(
    "Changes one of the scenario's parameters",
  ),
  addPeg: objectOf({ id: name, ...pegFields }).describe('Adds a peg'),
  removePeg: objectOf({ peg: name }).describe('Removes a peg that no string is caught on'),
  addForce: objectOf({ id: name, ...forceFields }).describe('Adds a force'),
  removeForce: objectOf({ force: name }).describe('Removes a force'),
} satisfies Record<EventKind, z.ZodType>;

export const eventSchema = objectOf({
  time: time.describe('When it acts. In a call, it acts now if this is left out'),
  priority: wholeNumberIn(-1e9, 1e9).describe(
    'At one time the higher goes first, and then the earlier to arrive. Default 0',
  ),
  ...actions,
}).partial();

export const scenarioSchema = objectOf({
  ...presentationFields,
  maxTime: time.describe('The run is finished there; 0 runs without end. Default 60'),
  onCollision: oneOf(COLLISION_POLICIES).describe('What a collision does. Default stop-and-resume'),
  pauseSeconds: wallSeconds.describe('Wall time that a stop lasts. Default 5'),
  restitution: numberIn(0, 1).describe('1 loses no energy in a hit; 0 does not bounce. Default 1'),
  maxImpactsPerTick: wholeNumberIn(1, LIMITS.impactsPerTick).describe(
    'Impacts of one body in 1/60 s, past which it stops bouncing. By default an elastic scene never does',
  ),
  seed: seed.describe("Of the sensors' noise. Default 0"),
  control: loopSchema.describe('The sampled loop that a controller closes'),
  defaults: objectOf(wholePendulum).describe('For the fields that a pendulum leaves out'),
  pendulums: listOf(pendulumSchema, LIMITS.pendulums).describe('An id is by default the place in the list, from 0'),
  carts: listOf(cartSchema, LIMITS.carts).describe('An id is by default "cart-" and the place in the list'),
  springs: listOf(springSchema, LIMITS.springs).describe('An id is by default "spring-" and the place in the list'),
  obstacles: listOf(obstacleSchema, LIMITS.obstacles).describe(
    'Fixed shapes. An id is by default "obstacle-" and the place in the list',
  ),
  pegs: listOf(pegSchema, LIMITS.pegs).describe(
    'Points that catch strings. An id is by default "peg-" and the place in the list',
  ),
  forces: listOf(forceSchema, LIMITS.forces).describe(
    'Each has one body and one formula. An id is by default "force-" and the place in the list',
  ),
  parameters: parametersSchema.describe('The numbers that formulas call by name'),
  events: listOf(eventSchema, LIMITS.pendingEvents).describe('Each has a time and one action'),
  participants: listOf(name, LIMITS.participants).describe('Outside MQTT devices whose acks are awaited too'),
  ackTimeoutSeconds: wallSeconds.describe('How long a participant may be silent. Default 0: without end'),
}).partial();

export type ScenarioInput = z.input<typeof scenarioSchema>;
export type ScenarioFields = z.output<typeof scenarioSchema>;
export type PendulumInput = z.output<typeof pendulumSchema>;
export type CartInput = z.output<typeof cartSchema>;
export type SpringInput = z.output<typeof springSchema>;
export type ObstacleInput = z.output<typeof obstacleSchema>;
export type PegInput = z.output<typeof pegSchema>;
export type ForceInput = z.output<typeof forceSchema>;
export type EventInput = z.output<typeof eventSchema>;
