// Where a mechanism's bodies are at a moment of its leg, how far they can get within it, and the energy that they hold.
import type { Bodies } from '../bodies/bodies.js';
import type { Energies } from '../../basics/physics/energy-ledger.js';
import type { BySlot } from '../sparse-vector.js';
import type { LegBounds, Sweep } from '../mechanism.js';
import { Motion } from '../../basics/physics/body-motion.js';
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { ExtensibleLink } from '../../parts/length/extensible-link.js';
import type { OwnState } from '../../parts/own-state.js';
import { Gearing, Pose, type Posable } from '../../parts/pose.js';
import type { Leg } from './flight/planned-leg.js';
import type { Structure } from './build-parts.js';

const own = new Motion();
const above = new Motion();
const gearing = new Gearing();

class LegPose extends Pose {
  constructor(private readonly leg: Leg) {
    super();
  }

  read(coordinate: Posable, out: Motion): Motion {
    return this.leg.read(coordinate.index, this.atSeconds, out);
  }

  stateOf(state: OwnState): number {
    return this.leg.ownStateAt(this.leg.structure.ownStates?.placeOf(state) ?? NaN, this.atSeconds);
  }
}

export class Kinematics {
  private readonly pose: LegPose;

  constructor(
    private readonly bodies: Bodies,
    private readonly structure: Structure,
    private readonly leg: Leg,
  ) {
    this.pose = new LegPose(leg);
  }

  /** It holds until the next call. */
  poseAt(atSeconds: number): Pose {
    const { pose } = this;
    // A flight uses the parts' scratch too, so it must not start in the middle of a look.
    this.leg.prepareToRead(atSeconds);
    pose.tick = this.bodies.tick;
    pose.atSeconds = atSeconds;
    return pose;
  }

  addPivotLevers(coordinate: Coordinate, atSeconds: number, x: number, y: number, levers: BySlot): number {
    const pose = this.poseAt(atSeconds);
    if (coordinate instanceof ExtensibleLink) {
      const slideCm = coordinate.gearIn(pose, gearing).length - coordinate.length;
      levers.add(coordinate.slot, slideCm * (x * gearing.x + y * gearing.y));
    }
    let drivenSpeed = 0;
    for (let next = coordinate.holder; next; next = next.holder) {
      next.gearIn(pose, gearing);
      if (next.isPrescribed) drivenSpeed += x * gearing.drivenX + y * gearing.drivenY;
      else levers.add(next.slot, gearing.length * (x * gearing.x + y * gearing.y));
    }
    return drivenSpeed;
  }

  bound(coordinate: Coordinate, out: LegBounds): LegBounds {
    const { bodies, leg } = this;
    const hasLength = leg.endSeconds > leg.startSeconds;
    let pace = this.structure.pace;
    out.pivotSpeed = out.pivotAcceleration = out.damping = 0;
    for (let next: Coordinate | undefined = coordinate; next; next = next.holder) {
      const speed = hasLength ? bodies.topSpeed[next.slot] : Math.abs(bodies.velocity[next.slot]);
      const acceleration = (hasLength ? bodies.topAcceleration[next.slot] : 0) + (next.isAngle ? speed * speed : 0);
      if (next === coordinate) {
        // How a disc turns is nothing to its contacts.
        const turnCounts = !(next instanceof ExtensibleLink) || bodies.shapes[next.slot].length > 0;
        out.ownAcceleration = acceleration;
        out.velocity = turnCounts ? speed : 0;
        out.acceleration = turnCounts ? acceleration : 0;
      }
      if (next instanceof ExtensibleLink) {
        const top: Coordinate = next.radials[0];
        const [bobSpeed, bobAcceleration] = hasLength
          ? [bodies.topSpeed[top.slot], bodies.topAcceleration[top.slot]]
          : [0, 0];
        const ownLength = next === coordinate ? next.length : 0;
        out.pivotSpeed += bobSpeed + ownLength * out.velocity;
        out.pivotAcceleration += bobAcceleration + ownLength * out.acceleration;
        pace += Math.min(speed, bobSpeed / next.length);
        next = top;
        continue;
      }
      if (next === coordinate) continue;
      const { frequency } = next;
      const shakeSpeed = next.shakeCm * frequency;
      out.pivotSpeed += next.length * speed + shakeSpeed;
      out.pivotAcceleration += next.length * acceleration + shakeSpeed * frequency;
      if (next.turns) pace += speed;
    }
    out.stiffness = pace * pace;
    return out;
  }

  sweep(link: Coordinate, bounds: LegBounds, out: Sweep): Sweep {
    const { startSeconds, endSeconds } = this.leg;
    const seconds = endSeconds - startSeconds;
    const start = this.poseAt(startSeconds).tipOf(link, own);
    const end = this.poseAt(endSeconds).tipOf(link, above);
    const { velocity, acceleration, pivotSpeed, pivotAcceleration } = this.bound(link, bounds);
    out.x = (start.pivotX + end.pivotX) / 2;
    out.y = (start.pivotY + end.pivotY) / 2;
    out.halfWidth = Math.abs(end.pivotX - start.pivotX) / 2;
    out.halfHeight = Math.abs(end.pivotY - start.pivotY) / 2;
    // A path strays from its chord by at most A·t²/8, unless a string snaps, and from the nearer of its ends by at most V·t/2.
    out.strayCm = Math.min(
      this.structure.tethers.length > 0
        ? Infinity
        : 0.125 * (link.length * acceleration + pivotAcceleration) * seconds * seconds,
      0.5 * (link.length * velocity + pivotSpeed) * seconds,
    );
    return out;
  }

  addEnergies(atSeconds: number, out: Energies): void {
    const pose = this.poseAt(atSeconds);
    for (const part of this.structure.parts) part.addEnergy?.(pose, out);
  }
}
