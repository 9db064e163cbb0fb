// What is measured of a pendulum's swings.

export interface MotionSample {
  time: number;
  angle: number;
  angularVelocity: number;
}

export interface Swing {
  motion: 'swinging' | 'rotating' | 'at-rest' | 'no-whole-swing';
  /** s: of the latest whole swing or, while rotating, of the latest turn. */
  period?: number;
  /** rad: half the range of the latest half swing. Only while swinging. */
  amplitude?: number;
}

/** To and fro, from one reversal to the next but one. */
export interface WholeSwing {
  startTime: number;
  period: number;
  /** rad: half the range of its first half. */
  amplitude: number;
}

/** `period` and `amplitude` are those of the latest swing. */
export interface Measures extends Swing {
  firstSwing?: WholeSwing;
  /** With the option `everySwing`. */
  swings?: WholeSwing[];
  /** For a driven pendulum: the drive's cycles after which its motion repeats at the end, or 0 if it does not. */
  repeatCycles?: number;
  /** s: how long those take. */
  repeatPeriod?: number;
}
