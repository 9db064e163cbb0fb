// Takes a bob through its own pivot, where an angle cannot follow it. However near it passes, short pieces keep the
// series exact, down to a circle too small to matter. It crosses that at once, along the chord.
import { Motion } from '../../basics/physics/body-motion.js';
import { arcTangent } from '../../basics/physics/elementary-functions.js';
import { firstNegative, valueAt } from '../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import type { Guard, NameOf, Part } from '../part.js';
import type { LanePose, Pose } from '../pose.js';

const LEAST_RADIUS_CM = 1e-8;
/** The bob's distance is the length plus the stretch, and so is rounded as the length is. */
const RADIUS_SHARE = 1e-10;

const NEAR_SHARE = 1e-3;
const ROUNDING_SHARE = 1e-4;

const turn = new Motion();

interface Reaching extends Coordinate {
  reachIn(pose: Pose): number;
  reachSpeedIn(pose: Pose): number;
  wrapIn(pose: Pose, name: 'way'): number;
}

export class PivotPassage implements Part, Guard {
  readonly topology = 'passage';
  readonly guards = [this];
  private readonly radiusCm: number;
  /** The distance at which the last piece ended, by its series. */
  private readonly endReach: InputPort;
  private readonly hasPassed: InputPort;

  constructor(
    private readonly link: Reaching,
    private readonly stretch: Coordinate,
    private readonly reach: OutputPort,
    ports: Ports,
  ) {
    [this.endReach, this.hasPassed] = [ports.input(), ports.input()];
    this.radiusCm = Math.max(LEAST_RADIUS_CM, RADIUS_SHARE * link.length);
  }

  beginPiece(pose: LanePose): void {
    const { link, stretch, radiusCm } = this;
    const { lane } = pose;
    const reachCm = link.reachIn(pose);
    // Near the pivot, rounding the distance would change the speed across the rod by a share that shows.
    if (reachCm < NEAR_SHARE * link.length && Math.abs(lane.get(this.endReach) - reachCm) < ROUNDING_SHARE * reachCm)
      lane.set(link.firstPort + PORT.velocity, (pose.speedOf(link) * lane.get(this.endReach)) / reachCm);
    const depthCm = radiusCm - reachCm;
    if (depthCm < 0) return;
    // It was put there, as for a jump from the pivot.
    if (depthCm > radiusCm / 2) lane.set(stretch.firstPort + PORT.position, pose.positionOf(stretch) + depthCm);
    const inward = -link.reachSpeedIn(pose);
    if (inward <= 0) return;
    const [angle, speed] = [pose.positionOf(link), pose.speedOf(link)];
    // On a peg it goes on round, since going back would have to let go on the way.
    const way = link.wrapIn(pose, 'way') || Math.sign(speed) || (angle > 0 ? -1 : 1);
    turn.set(angle + way * Math.PI - 2 * arcTangent((speed * link.reachIn(pose)) / inward), speed);
    lane.set(link.firstPort + PORT.position, turn.angle);
    lane.set(link.firstPort + PORT.sin, turn.sin);
    lane.set(link.firstPort + PORT.cos, turn.cos);
    lane.set(stretch.firstPort + PORT.velocity, pose.speedOf(stretch) + 2 * inward);
    lane.set(this.hasPassed, 1);
  }

  complaint({ lane }: LanePose, nameOf: NameOf): string | undefined {
    if (lane.get(this.hasPassed) === 0 || !this.link.isBesideLimit) return undefined;
    return `the bob of ${nameOf(this.link)} passes through its pivot, which turns its angle by half a turn and so past a joint limit; remove that minAngle or maxAngle`;
  }

  endPiece(lane: Lane, seconds: number, _hasSwitched: boolean | undefined, terms: number): void {
    lane.set(this.endReach, valueAt(lane, this.reach, terms + 1, seconds));
  }

  /** A little inside the circle, so that rounding leaves it there. */
  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    const radiusCm = Math.min(0.99 * this.radiusCm, lane.term(this.reach, 0));
    return firstNegative(lane, this.reach, 1, -radiusCm, terms + 1, seconds);
  }
}
