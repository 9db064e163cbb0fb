// What is measured of a pendulum's swings.

/** Slower than this is the tremor of a resting bob. */
export const LEAST_RAD_PER_SECOND = 1e-5;

export interface MotionSample {
  time: number;
  angle: number;
  angularVelocity: number;
}

/** Where a pendulum turns round, or else passes the bottom on its way round. */
export interface Landmark {
  time: number;
  angle: number;
  isReversal: boolean;
}

/** How a pendulum was last seen. One that is turning round is neither moving nor at rest. */
export interface Presence {
  time: number;
  isMoving: boolean;
  isAtRest: boolean;
}

export interface Swing {
  motion: 'swinging' | 'rotating' | 'irregular' | 'at-rest' | 'no-whole-swing';
  /** s: of the latest swing or turn, or of several if it takes those to repeat. Only while swinging or rotating. */
  period?: number;
  /** rad: half the range of the latest half swing, or of all that repeats. Only while swinging. */
  amplitude?: number;
  /** For a driven pendulum: the drive's cycles after which its motion repeats at the end, or 0 if it does not. */
  repeatCycles?: number;
}

/** To and fro, from one reversal to the next but one. */
export interface WholeSwing {
  startTime: number;
  period: number;
  /** rad: half the range of its first half. */
  amplitude: number;
}

/** The first harmonic of a driven swing that has settled. */
export interface SteadyResponse {
  /** rad */
  steadyAmplitude: number;
  /** rad: its lag behind the drive, from −π/2 up to 3π/2. */
  steadyPhase: number;
  /** Hz: the drive's, or the fraction of it at which most of the swing is. */
  steadyFrequency: number;
}

export interface Measures extends Swing, Partial<SteadyResponse> {
  firstSwing?: WholeSwing;
  /** With the option `everySwing`. */
  swings?: WholeSwing[];
  /** s: how long `repeatCycles` take. */
  repeatPeriod?: number;
}
