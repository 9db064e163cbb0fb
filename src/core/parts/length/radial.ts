// A coordinate that moves a bob along its own rod. It stands between the link and what that hangs from, and the link
// writes its equations.
import { Motion } from '../../basics/physics/body-motion.js';
import { CM_PER_METRE } from '../../basics/physics/unit-factors.js';
import { Integral, State, Unknown } from '../../series/operations/calculus.js';
import type { Series } from '../../series/series.js';
import { Coordinate } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import { RADIANS_PER_CM, type Equations } from '../part.js';
import type { Gearing, Pose } from '../pose.js';

export interface RadialMotion {
  position: Series;
  speed: Series;
  acceleration: Series;
  /** What it adds to the rod's length. */
  extension: Series;
}

const turn = new Motion();

export abstract class Radial extends Coordinate {
  readonly isAngle = false;
  readonly forceUnit = CM_PER_METRE;
  /** The link sets it. */
  link: Coordinate = this;

  override gearIn(pose: Pose, out: Gearing): Gearing {
    const { sin, cos } = pose.read(this.link, turn);
    const speed = this.extensionSpeedIn(pose);
    out.x = sin;
    out.y = -cos;
    out.length = 1;
    out.moment = this.mass;
    out.drivenX = speed * sin;
    out.drivenY = -speed * cos;
    return out;
  }

  extensionIn(pose: Pose): number {
    return pose.positionOf(this);
  }

  extensionSpeedIn(pose: Pose): number {
    return pose.speedOf(this);
  }

  abstract motionIn(equations: Equations): RadialMotion;

  protected motionUnder(equations: Equations, acceleration: Series): RadialMotion {
    const speed = new State(equations.number(this.firstPort + PORT.velocity));
    speed.define(acceleration);
    const position = new Integral(equations.number(this.firstPort + PORT.position), speed);
    equations.follow(2, RADIANS_PER_CM, position);
    return { position, speed, acceleration, extension: position };
  }
}

/** The bob's distance from its pivot, less the length. A spring or a string decides it. */
export class Stretch extends Radial {
  readonly topology = `stretch ${this.holder?.index ?? ''}`;
  readonly inputTerm = 'forceWork';

  motionIn(equations: Equations): RadialMotion {
    return this.motionUnder(equations, new Unknown());
  }
}
