import { sinCos } from './trig.js';

/** A body's state at one moment. A flight moves it on in place, and leaves the pivot alone. */
export class Motion {
  // NaN makes the engine lay these fields out as doubles from the start.
  angle = NaN;
  velocity = NaN;
  sin = NaN;
  cos = NaN;
  /** ∫ω²dt over the flight, from which the loss to damping follows. Left at 0 without damping. */
  squares = NaN;
  /** Where the pivot is, in cm, and its velocity, in cm/s. */
  pivotX = NaN;
  pivotY = NaN;
  pivotSpeedX = NaN;
  pivotSpeedY = NaN;

  set(angle: number, velocity: number): this {
    this.angle = angle;
    this.velocity = velocity;
    sinCos(this);
    return this;
  }
}
