// The JSON form of the proto's Scenario, with each field's range.
import type { z } from 'zod';
import { LIMITS } from '../model/limits.js';
import { COLLISION_POLICIES } from '../model/scenario.js';
import { listOf, numberIn, objectOf, oneOf, textMatching, wholeNumberIn } from './fields.js';

export const pendulumId = wholeNumberIn(0, LIMITS.pendulumId);
export const angle = numberIn(-1e6, 1e6, 'rad');
export const angularVelocity = numberIn(-1e4, 1e4, 'rad/s');
export const torque = numberIn(-1e9, 1e9, 'N·m');
export const time = numberIn(0, LIMITS.seconds, 's');
const coordinate = numberIn(-1e8, 1e8, 'cm');
const radius = numberIn(0, 1e6, 'cm');
const wallSeconds = numberIn(0, 86_400, 's');
export const name = textMatching(/^\P{Cc}{1,64}$/u, 'text of 1 to 64 characters');
const vertices = listOf(objectOf({ x: coordinate.default(0), y: coordinate.default(0) }), LIMITS.vertices);

const pendulumFields = objectOf({
  pivotX: coordinate,
  pivotY: coordinate,
  angle,
  angularVelocity,
  length: numberIn(0.001, 1e6, 'cm'),
  mass: numberIn(1e-6, 1e9, 'kg'),
  gravity: numberIn(0, 1e4, 'm/s²'),
  damping: numberIn(0, 1e4, 'per second'),
  torque,
  radius,
  vertices,
}).partial().shape;

export const pendulumSchema = objectOf({ id: pendulumId.optional(), ...pendulumFields });
export const identifiedPendulumSchema = objectOf({ id: pendulumId, ...pendulumFields });
const obstacleFields = { vertices: vertices.optional(), radius: radius.optional() };
const obstacleSchema = objectOf({ id: name.optional(), ...obstacleFields });

export const eventSchema = objectOf({
  time,
  priority: wholeNumberIn(-1e9, 1e9),
  push: objectOf({ pendulum: pendulumId, angularVelocity: angularVelocity.optional(), angle: angle.optional() }),
  set: objectOf({ pendulum: pendulumId, ...pendulumFields }),
  addPendulum: identifiedPendulumSchema,
  removePendulum: objectOf({ pendulum: pendulumId }),
  addObstacle: objectOf({ id: name, ...obstacleFields }),
  removeObstacle: objectOf({ obstacle: name }),
  pause: objectOf({}),
}).partial();

export const scenarioSchema = objectOf({
  maxTime: time,
  onCollision: oneOf(COLLISION_POLICIES),
  pauseSeconds: wallSeconds,
  restitution: numberIn(0, 1),
  defaults: objectOf(pendulumFields),
  pendulums: listOf(pendulumSchema, LIMITS.pendulums),
  obstacles: listOf(obstacleSchema, LIMITS.obstacles),
  events: listOf(eventSchema, LIMITS.pendingEvents),
  participants: listOf(name, LIMITS.participants),
  ackTimeoutSeconds: wallSeconds,
}).partial();

export type ScenarioInput = z.input<typeof scenarioSchema>;
export type ScenarioFields = z.output<typeof scenarioSchema>;
export type PendulumInput = z.output<typeof pendulumSchema>;
export type ObstacleInput = z.output<typeof obstacleSchema>;
export type EventInput = z.output<typeof eventSchema>;
