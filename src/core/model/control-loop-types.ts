// The sampled loop between a simulation and a controller. Fields and units are those of proto/pendulum/v1.
import { instantOf, compareInstants, secondsOf, TICKS_PER_SECOND, type Instant } from '../basics/time.js';

export interface LoopSettings {
  /** Samples a simulated second. */
  rate: number;
  lockstep: boolean;
  mqtt: boolean;
}

export const DEFAULT_LOOP: LoopSettings = { rate: TICKS_PER_SECOND, lockstep: false, mqtt: false };

/** `limit` is in the unit of what is commanded, and the times are in s. What is absent has no effect. */
export interface Actuator {
  limit?: number;
  delay?: number;
  timeout?: number;
}

/** `noise` and `resolution` are in rad or cm, and `delay` is in s. What is absent has no effect. */
export interface Sensor {
  noise?: number;
  resolution?: number;
  delay?: number;
}

/** Of a pendulum or an arm, and of a cart on a rail. */
export const ANGLE_READINGS = ['measuredAngle', 'measuredAngularVelocity'] as const;
export const POSITION_READINGS = ['measuredPosition', 'measuredVelocity'] as const;
/** In the order of their columns. */
export const SENSOR_READINGS = [...ANGLE_READINGS, ...POSITION_READINGS];

export type SensorReading = (typeof SENSOR_READINGS)[number];
export type SensorReadings = Partial<Record<SensorReading, number>>;

/** What a pendulum or a cart may be fitted with. */
export interface Instruments {
  actuator?: Actuator;
  sensor?: Sensor;
}

/** A pendulum's is a number, and a cart's is text. */
export type BodyId = number | string;

export const describeBody = (id: BodyId): string =>
  typeof id === 'number' ? `pendulum ${id}` : `cart ${JSON.stringify(id)}`;

export const PENDULUM_INPUTS = ['torque', 'voltage', 'hoistSpeed', 'hoistAcceleration'] as const;
export const RAIL_INPUTS = ['force', 'acceleration', 'velocity'] as const;
export const ARM_INPUTS = ['torque', 'angularAcceleration', 'angularVelocity'] as const;
export const CART_INPUTS = [...RAIL_INPUTS, ...ARM_INPUTS, 'voltage'] as const;

export type PendulumInputName = (typeof PENDULUM_INPUTS)[number];
export type CartInputName = (typeof CART_INPUTS)[number];
export type InputName = PendulumInputName | CartInputName;

/** An entry of `torques`. */
export interface TorqueInput extends Partial<Record<PendulumInputName, number>> {
  pendulum: number;
}

export interface CartInput extends Partial<Record<CartInputName, number>> {
  cart: string;
}

/** What a controller gives. */
export interface Inputs {
  torques: TorqueInput[];
  carts: CartInput[];
}

/** What a controller is given: the sensors' readings, and the true values of bodies that have none. */
export interface LoopSample {
  sample: number;
  time: number;
  pendulums: PendulumReading[];
  carts: CartReading[];
}

/** A sensor reads the angle alone. The others are true values, of the bodies that have a motor or a changing length. */
export interface PendulumReading {
  id: number;
  angle: number;
  angularVelocity: number;
  current?: number;
  length?: number;
  hoistSpeed?: number;
  stretch?: number;
  stretchVelocity?: number;
}

/** An arm has `angle` and `angularVelocity`; its `position` and `velocity` are its tip's, along the circle. */
export interface CartReading {
  id: string;
  position: number;
  velocity: number;
  angle?: number;
  angularVelocity?: number;
  current?: number;
}

/** Of the samples, those that the controller did not answer in time, and those that the master was late with. */
export interface LoopCounts {
  samples: number;
  missedSamples: number;
  lateSamples: number;
}

export const noLoopCounts = (): LoopCounts => ({ samples: 0, missedSamples: 0, lateSamples: 0 });

export interface DelayStats {
  count: number;
  medianMs: number;
  p99Ms: number;
  worstMs: number;
}

export interface LoopStats extends LoopCounts {
  refusedCommands: number;
  sampleDelay: DelayStats;
  responseDelay: DelayStats;
  commandDelay: DelayStats;
  rate: number;
  lockstep: boolean;
  controllers: number;
}

export const instantOfSample = (sample: number, rate: number): Instant => instantOf(sample / rate);

/** The last whose instant is not after `now`. */
export function latestSampleAt(now: Instant, rate: number): number {
  const nearest = Math.round(secondsOf(now) * rate);
  return compareInstants(instantOfSample(nearest, rate), now) <= 0 ? nearest : nearest - 1;
}

export const delaySamplesOf = ({ delay = 0 }: Sensor, rate: number): number => Math.round(delay * rate);

/** Only those that it has, so that it can be spread over a body. */
export function instrumentsOf({ actuator, sensor }: Instruments): Instruments {
  return { ...(actuator && { actuator }), ...(sensor && { sensor }) };
}
