// A mechanism at one moment, whether that is read from a leg or from a flight under way.
import { Motion } from '../basics/physics/body-motion.js';
import type { InputPort, Lane } from '../series/program-inputs-outputs.js';
import { PORT } from './coordinates/coordinate-ports.js';
import type { OwnState } from './own-state.js';

/** As much of a coordinate as a pose needs. */
export interface Posable {
  readonly slot: number;
  readonly index: number;
  readonly firstPort: InputPort;
  readonly isAngle: boolean;
  readonly holder: Posable | undefined;
  readonly parent: Posable | undefined;
  placePivot(motion: Motion, pose: Pose): void;
  moveToTip(motion: Motion, pose: Pose): void;
}

/** How one coordinate moves what it carries. */
export class Gearing {
  /** A unit of it moves its tip by `length` along this unit vector, and the first moment of it all by `moment`. */
  x = NaN;
  y = NaN;
  length = NaN;
  moment = NaN;
  /** cm/s, of a coordinate whose motion is prescribed: what it adds to its tip's velocity. */
  drivenX = NaN;
  drivenY = NaN;
}

const spare = new Motion();

/** Those with an `out` fill it in, and return it. */
export abstract class Pose {
  tick = 0;
  atSeconds = NaN;

  /** Sets the angle, velocity, sine and cosine. */
  abstract read(coordinate: Posable, out: Motion): Motion;

  abstract stateOf(state: OwnState): number;

  /** With its pivot too. */
  motionOf(coordinate: Posable, out: Motion): Motion {
    if (coordinate.holder) this.tipOf(coordinate.holder, out);
    else out.pivotX = out.pivotY = out.pivotSpeedX = out.pivotSpeedY = 0;
    coordinate.placePivot(this.read(coordinate, out), this);
    return out;
  }

  /** With the pivot of what hangs from it: a link's bob, or a cart's displacement. */
  tipOf(coordinate: Posable, out: Motion): Motion {
    coordinate.moveToTip(this.motionOf(coordinate, out), this);
    return out;
  }

  positionOf(coordinate: Posable): number {
    return this.read(coordinate, spare).angle;
  }

  speedOf(coordinate: Posable): number {
    return this.read(coordinate, spare).velocity;
  }

  jointSpeedOf(coordinate: Posable): number {
    return this.speedOf(coordinate) - (coordinate.parent ? this.speedOf(coordinate.parent) : 0);
  }
}

/** At the start of a piece. */
export class LanePose extends Pose {
  constructor(readonly lane: Lane) {
    super();
  }

  read({ firstPort }: Posable, out: Motion): Motion {
    const { lane } = this;
    out.angle = lane.get(firstPort + PORT.position);
    out.velocity = lane.get(firstPort + PORT.velocity);
    out.sin = lane.get(firstPort + PORT.sin);
    out.cos = lane.get(firstPort + PORT.cos);
    return out;
  }

  stateOf({ start }: OwnState): number {
    return this.lane.get(start);
  }
}
