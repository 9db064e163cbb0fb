// The JSON form of the proto's Scenario, with each field's range.
import type { z } from 'zod';
import { CART_FIELDS } from '../model/cart-fields.js';
import { UNSETTABLE } from '../model/changes.js';
import type { EventKind } from '../model/event-kinds.js';
import { LIMITS } from '../basics/limits.js';
import { PENDULUM_FIELDS } from '../model/pendulum-fields.js';
import { COLLISION_POLICIES } from '../model/scenario.js';
import { SPRING_FIELDS } from '../model/spring-fields.js';
import { listOf, numberIn, objectOf, oneOf, wholeNumberIn } from './fields.js';
import { instrumentFields, loopSchema, seed } from './loop-schema.js';
import { name, pendulumId, point, schemaOf, shapeOf, vertices } from './table-schema.js';

export { name, pendulumId };
export const angle = schemaOf(PENDULUM_FIELDS.angle);
export const angularVelocity = schemaOf(PENDULUM_FIELDS.angularVelocity);
export const time = numberIn(0, LIMITS.seconds, 's');
export const sampleRate = numberIn(1e-6, 1e6, 'Hz');
const radius = schemaOf(PENDULUM_FIELDS.radius);
const wallSeconds = numberIn(0, 86_400, 's');

const pendulumFields = shapeOf(PENDULUM_FIELDS);
const wholePendulum = { ...pendulumFields, ...instrumentFields('N·m', 'rad') };

export const pendulumSchema = objectOf({ id: pendulumId.optional(), ...wholePendulum });
export const identifiedPendulumSchema = objectOf({ id: pendulumId, ...wholePendulum });
const obstacleFields = { vertices: vertices.optional(), radius: radius.optional() };
const obstacleSchema = objectOf({ id: name.optional(), ...obstacleFields });
const cartFields = shapeOf(CART_FIELDS);
const wholeCart = { ...cartFields, ...instrumentFields('N, m/s² or cm/s', 'cm') };
const cartSchema = objectOf({ id: name.optional(), ...wholeCart });
const springFields = {
  pendulum: pendulumId,
  otherPendulum: pendulumId.describe('The pendulum at its other end').optional(),
  anchor: point.describe('A fixed point, in place of otherPendulum').optional(),
  ...shapeOf(SPRING_FIELDS),
};
const springSchema = objectOf({ id: name.optional(), ...springFields });

const unsetOf = <const Names extends readonly string[]>(names: Names) =>
  listOf(oneOf(names), names.length).describe('Fields to take away').optional();

const actions = {
  push: objectOf({ pendulum: pendulumId, angularVelocity: angularVelocity.optional(), angle: angle.optional() }),
  set: objectOf({ pendulum: pendulumId, ...pendulumFields, unset: unsetOf(UNSETTABLE.pendulum) }),
  addPendulum: identifiedPendulumSchema,
  removePendulum: objectOf({ pendulum: pendulumId }),
  addObstacle: objectOf({ id: name, ...obstacleFields }),
  removeObstacle: objectOf({ obstacle: name }),
  pause: objectOf({}),
  setCart: objectOf({ cart: name, ...cartFields, unset: unsetOf(UNSETTABLE.cart) }),
  addCart: objectOf({ id: name, ...wholeCart }),
  removeCart: objectOf({ cart: name }),
  addSpring: objectOf({ id: name, ...springFields }),
  removeSpring: objectOf({ spring: name }),
  setSpring: objectOf({
    spring: name,
    ...springFields,
    pendulum: pendulumId.optional(),
    unset: unsetOf(UNSETTABLE.spring),
  }),
} satisfies Record<EventKind, z.ZodType>;

export const eventSchema = objectOf({ time, priority: wholeNumberIn(-1e9, 1e9), ...actions }).partial();

export const scenarioSchema = objectOf({
  maxTime: time.describe('The run is finished there; 0 runs without end. Default 60'),
  onCollision: oneOf(COLLISION_POLICIES).describe('Default stop-and-resume'),
  pauseSeconds: wallSeconds.describe('Wall time that a stop lasts. Default 5'),
  restitution: numberIn(0, 1).describe('1 loses no energy in a hit; 0 does not bounce. Default 1'),
  maxImpactsPerTick: wholeNumberIn(1, LIMITS.impactsPerTick).describe(
    'Impacts of one body in 1/60 s, past which it stops bouncing. By default an elastic scene never does',
  ),
  seed: seed.describe("Of the sensors' noise. Default 0"),
  control: loopSchema.describe('The sampled loop that a controller closes'),
  defaults: objectOf(wholePendulum).describe('For the fields that a pendulum leaves out'),
  pendulums: listOf(pendulumSchema, LIMITS.pendulums),
  carts: listOf(cartSchema, LIMITS.carts),
  springs: listOf(springSchema, LIMITS.springs),
  obstacles: listOf(obstacleSchema, LIMITS.obstacles),
  events: listOf(eventSchema, LIMITS.pendingEvents),
  participants: listOf(name, LIMITS.participants).describe('Outside MQTT devices whose acks are awaited too'),
  ackTimeoutSeconds: wallSeconds.describe('How long a participant may be silent. Default 0: without end'),
}).partial();

export type ScenarioInput = z.input<typeof scenarioSchema>;
export type ScenarioFields = z.output<typeof scenarioSchema>;
export type PendulumInput = z.output<typeof pendulumSchema>;
export type CartInput = z.output<typeof cartSchema>;
export type SpringInput = z.output<typeof springSchema>;
export type ObstacleInput = z.output<typeof obstacleSchema>;
export type EventInput = z.output<typeof eventSchema>;
