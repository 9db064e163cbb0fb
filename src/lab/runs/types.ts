import type { Inputs, LoopSample } from '../../core/model/control-loop-types.js';
import type { CartState, Collision, EnergyLedger, EngineState, PendulumState } from '../../core/model/state-types.js';
import type { Scenery } from './scenery.js';
import type { Measures } from '../../core/model/swing-types.js';
import type { BodyReadings } from '../../core/model/body-readings.js';
import type { Exponent } from '../chaos/growth-rates.js';
import type { Measured, Questions } from '../questions/inquiry.js';
import type { SolvedVelocity, StartingEnergy } from '../questions/starting-energy.js';

export interface SectionPoint extends Sample {
  measures?: Measured;
}

/** Each is there if it was asked for. */
export interface Answers {
  /** If it is reached, the run's `time` is that instant. */
  until?: { formula: string; isReached: boolean };
  /** The starting velocity that gives `energy`. */
  solved?: SolvedVelocity;
  section?: SectionPoint[];
  measures?: Measured;
  /** 1/s, falling. */
  lyapunov?: Exponent[];
}

export interface RunResult extends Omit<EngineState, 'nextId'>, Answers {
  pendulums: (PendulumState & Measures)[];
  /** The latest 10,000, oldest first. */
  collisions: Collision[];
}

export interface Sample {
  time: number;
  /** For a sampler, a body with a sensor has its latest reading too. */
  pendulums: (Pick<
    PendulumState,
    'id' | 'angle' | 'angularVelocity' | 'x' | 'y' | 'measuredAngle' | 'measuredAngularVelocity'
  > &
    BodyReadings)[];
  /** All of them. */
  carts: CartState[];
  /** For a sampler `withEnergy`. */
  energy?: EnergyLedger;
  /** For a sampler `withScene`: all that a picture needs. */
  scene?: { pendulums: PendulumState[]; scenery: Scenery };
}

export interface Sampler {
  /** Samples a simulated second, from time 0; or one a drive cycle, of those pendulums that have a frequency. */
  rate: number | 'drive-cycle';
  /** s. It takes only the samples between these, both included. */
  fromTime?: number;
  toTime?: number;
  withEnergy?: boolean;
  withScene?: boolean;
  /** Their ids. Default: all. */
  pendulums?: number[];
  /** The run waits for a promise. */
  onSample(sample: Sample): unknown;
}

/** Answers a sample. With no inputs, what was commanded before stays. */
export type Controller = (sample: LoopSample) => Partial<Inputs> | undefined | Promise<Partial<Inputs> | undefined>;

export interface RunOptions extends Questions, StartingEnergy {
  /** Measure all the Lyapunov exponents, or the largest alone. */
  lyapunov?: boolean | 'largest';
  controller?: Controller;
  samplers?: Sampler[];
  /** List each pendulum's whole swings. */
  everySwing?: boolean;
  /** Called many times a wall second, with simulated seconds. */
  onProgress?(time: number, maxTime: number): void;
  signal?: AbortSignal;
}
