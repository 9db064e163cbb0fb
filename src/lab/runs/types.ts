import type { Inputs, LoopSample } from '../../core/model/control-loop-types.js';
import type { CartState, Collision, EnergyLedger, EngineState, PendulumState } from '../../core/model/state-types.js';
import type { Measures } from '../../core/model/swing-types.js';
import type { BodyReadings } from '../../core/model/body-readings.js';

export interface RunResult extends Omit<EngineState, 'nextId'> {
  pendulums: (PendulumState & Measures)[];
  /** The latest 10,000, oldest first. */
  collisions: Collision[];
}

export interface Sample {
  time: number;
  pendulums: (Pick<PendulumState, 'id' | 'angle' | 'angularVelocity' | 'x' | 'y'> & BodyReadings)[];
  /** All of them. */
  carts: CartState[];
  /** For a sampler `withEnergy`. */
  energy?: EnergyLedger;
}

export interface Sampler {
  /** Samples a simulated second, from time 0; or one a drive cycle, of those pendulums that have a frequency. */
  rate: number | 'drive-cycle';
  /** s. It takes only the samples between these, both included. */
  fromTime?: number;
  toTime?: number;
  withEnergy?: boolean;
  /** Their ids. Default: all. */
  pendulums?: number[];
  /** The run waits for a promise. */
  onSample(sample: Sample): unknown;
}

/** Answers a sample. With no inputs, what was commanded before stays. */
export type Controller = (sample: LoopSample) => Partial<Inputs> | undefined | Promise<Partial<Inputs> | undefined>;

export interface RunOptions {
  controller?: Controller;
  samplers?: Sampler[];
  /** List each pendulum's whole swings. */
  everySwing?: boolean;
  /** Called many times a wall second, with simulated seconds. */
  onProgress?(time: number, maxTime: number): void;
  signal?: AbortSignal;
}
