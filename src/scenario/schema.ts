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
export const sampleRate = numberIn(1e-6, 1e6, 'Hz');
const coordinate = numberIn(-1e8, 1e8, 'cm');
const radius = numberIn(0, 1e6, 'cm');
const wallSeconds = numberIn(0, 86_400, 's');
export const name = textMatching(/^\P{Cc}{1,64}$/u, 'text of 1 to 64 characters');
const vertices = listOf(objectOf({ x: coordinate.default(0), y: coordinate.default(0) }), LIMITS.vertices);

const pendulumFields = objectOf({
  pivotX: coordinate.describe("The pivot's x. Default 0"),
  pivotY: coordinate.describe("The pivot's y. Default: length, so that the bob rests at y = 0"),
  angle: angle.describe('From straight down, positive toward +x. Default 0'),
  angularVelocity: angularVelocity.describe('Positive toward +x. Default 0'),
  length: numberIn(0.001, 1e6, 'cm').describe("The rod's length. Default 50"),
  mass: numberIn(1e-6, 1e9, 'kg').describe("The bob's mass. Default 1"),
  gravity: numberIn(0, 1e4, 'm/s²').describe('Default 9.81'),
  damping: numberIn(0, 1e4, '1/s').describe('The deceleration for each rad/s. Default 0'),
  torque: torque.describe('A constant torque at the pivot. Default 0'),
  radius: radius.describe("The disc's radius (default 2), or the shape's rounding (default 0)"),
  vertices: vertices.describe("A convex shape, from the bob's centre as it hangs. Default: a disc"),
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
  maxTime: time.describe('The run is finished there; 0 runs without end. Default 60'),
  onCollision: oneOf(COLLISION_POLICIES).describe('Default stop-and-resume'),
  pauseSeconds: wallSeconds.describe('Wall time that a stop lasts. Default 5'),
  restitution: numberIn(0, 1).describe('1 loses no energy in a hit; 0 does not bounce. Default 1'),
  maxImpactsPerTick: wholeNumberIn(1, LIMITS.impactsPerTick).describe(
    'Impacts of one body in 1/60 s, past which it stops bouncing. Default 5000, or 200 at a restitution up to 0.9',
  ),
  defaults: objectOf(pendulumFields).describe('For the fields that a pendulum leaves out'),
  pendulums: listOf(pendulumSchema, LIMITS.pendulums),
  obstacles: listOf(obstacleSchema, LIMITS.obstacles),
  events: listOf(eventSchema, LIMITS.pendingEvents),
  participants: listOf(name, LIMITS.participants).describe('Outside MQTT devices whose acks are awaited too'),
  ackTimeoutSeconds: wallSeconds.describe('How long a participant may be silent. Default 0: without end'),
}).partial();

export type ScenarioInput = z.input<typeof scenarioSchema>;
export type ScenarioFields = z.output<typeof scenarioSchema>;
export type PendulumInput = z.output<typeof pendulumSchema>;
export type ObstacleInput = z.output<typeof obstacleSchema>;
export type EventInput = z.output<typeof eventSchema>;
