// The loop's part of a snapshot.
import type { BodyId, Sensor } from '../../model/control-loop-types.js';
import type { SavedActuator } from './actuators.js';

export interface SavedSensor {
  id: BodyId;
  sensor: Sensor;
  /** One a sample, oldest first: the two that are out of the delay, then those that are still in it. */
  readings: number[];
}

export interface LoopSnapshot {
  lastRead: number;
  lastAnswered: number;
  actuators: SavedActuator[];
  lapsed: BodyId[];
  sensors: SavedSensor[];
}
