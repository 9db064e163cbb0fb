// A linear model as it is asked for and as it is given. Its numbers are in SI units, and its names are a sweep's.
export interface LinearRequest {
  /** Fields to set first, such as `{ "0.angle": "180deg" }`. A bare number is in the field's own unit. */
  at?: Readonly<Record<string, number | string>>;
  /** Takes the start as it is, and looks for no equilibrium. */
  atStart?: boolean;
  /** Leaves out every entry of `forces`, or those with these ids. */
  withoutForces?: boolean | readonly string[];
  /** Such as `cart.trolley.force`, or a body for its main input. Default: those of the bodies with an actuator. */
  inputs?: readonly string[];
  /** States, or a body for its angle or position. Default: what the sensors read, or with none every state. */
  outputs?: readonly string[];
  /** Hz. Samples the model, with the inputs held in between. */
  rate?: number;
}

export interface Complex {
  real: number;
  imaginary: number;
}

export interface Mode {
  /** `rigid`: an eigenvalue of 0. `decay` and `growth`: a real one. `oscillation`: a pair. */
  kind: 'rigid' | 'decay' | 'growth' | 'oscillation';
  /** Hz, undamped: the eigenvalue's size over 2π. */
  frequency: number;
  /** 1 for a decay and −1 for a growth. A rigid mode has none. */
  dampingRatio: number | null;
  /** 1/s, also in a sampled model. */
  eigenvalue: Complex;
  /** Of its mechanism's states but the speeds. Each moves as shape·cos(ωt + phase), with a phase within ±π/2. */
  shape: Record<string, number>;
  phase: Record<string, number>;
  controllable: boolean;
  observable: boolean;
}

/** x′ = A·x + B·u and y = C·x + D·u, all counted from `equilibrium`. Sampled, x′ is the next sample's x. */
export interface LinearModel {
  /** By state. With `atStart`, it is the start. */
  equilibrium: Record<string, number>;
  /** Null at a start that is no equilibrium. `undecided` at a fold or a critical gain, where no mode grows. */
  stability: 'stable' | 'neutral' | 'undecided' | 'unstable' | null;
  /** With `atStart`: how fast each state changes there. */
  rates?: Record<string, number>;
  states: string[];
  inputs: string[];
  outputs: string[];
  /** The ids of the forces whose formulas are part of the model. */
  formulas: string[];
  /** s, with `rate`. */
  samplePeriod?: number;
  A: number[][];
  B: number[][];
  C: number[][];
  D: number[][];
  /** Of `A`. */
  eigenvalues: Complex[];
  modes: Mode[];
  controllable: boolean;
  observable: boolean;
  /** What makes the answer partial. */
  warnings: string[];
}
