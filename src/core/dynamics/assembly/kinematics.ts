// Where a mechanism's bodies are at a moment of its leg, how far they can get within it, and the energy that they hold.
import type { Bodies } from '../bodies/bodies.js';
import type { Energies } from '../../basics/physics/energy-ledger.js';
import type { BySlot } from '../sparse-vector.js';
import type { LegBounds, Sweep } from '../mechanism.js';
import { Motion } from '../../basics/physics/body-motion.js';
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import type { Pose, Readings } from '../../parts/part.js';
import type { Leg } from './flight/planned-leg.js';
import type { Structure } from './build-parts.js';

const own = new Motion();
const above = new Motion();

export class Kinematics {
  constructor(
    private readonly bodies: Bodies,
    private readonly structure: Structure,
    private readonly leg: Leg,
  ) {}

  motionAt(coordinate: Coordinate, atSeconds: number, out: Motion): Motion {
    if (coordinate.holder) this.tipAt(coordinate.holder, atSeconds, out);
    else out.pivotX = out.pivotY = out.pivotSpeedX = out.pivotSpeedY = 0;
    this.leg.read(coordinate, atSeconds, out);
    out.pivotX += coordinate.isAngle ? coordinate.pivotX : out.angle;
    out.pivotY += coordinate.pivotY;
    return out;
  }

  /** Sets the pivot in `out` to that of what hangs from the coordinate: a link's bob, or a cart's displacement. */
  tipAt(coordinate: Coordinate, atSeconds: number, out: Motion): Motion {
    coordinate.moveToTip(this.motionAt(coordinate, atSeconds, out), this.bodies.tick, atSeconds);
    return out;
  }

  addPivotLevers({ holder }: Coordinate, atSeconds: number, x: number, y: number, levers: BySlot): number {
    for (let next = holder; next; next = next.holder) {
      if (next.isPrescribed) {
        const { pivotSpeedX, pivotSpeedY } = this.tipAt(next, atSeconds, above);
        return x * pivotSpeedX + y * pivotSpeedY;
      }
      const { sin, cos } = this.leg.read(next, atSeconds, above);
      levers.add(next.slot, next.length * (x * cos + y * sin));
    }
    return 0;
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
        out.velocity = speed;
        out.acceleration = acceleration;
        continue;
      }
      const { frequency } = next;
      const shakeSpeed = next.shakeCm * frequency;
      out.pivotSpeed += next.length * speed + shakeSpeed;
      out.pivotAcceleration += next.length * acceleration + shakeSpeed * frequency;
      if (next.isAngle) pace += speed;
    }
    out.stiffness = pace * pace;
    return out;
  }

  sweep(link: Coordinate, bounds: LegBounds, out: Sweep): Sweep {
    const { startSeconds, endSeconds } = this.leg;
    const seconds = endSeconds - startSeconds;
    const start = this.tipAt(link, startSeconds, own);
    const end = this.tipAt(link, endSeconds, above);
    const { velocity, acceleration, pivotSpeed, pivotAcceleration } = this.bound(link, bounds);
    out.x = (start.pivotX + end.pivotX) / 2;
    out.y = (start.pivotY + end.pivotY) / 2;
    out.halfWidth = Math.abs(end.pivotX - start.pivotX) / 2;
    out.halfHeight = Math.abs(end.pivotY - start.pivotY) / 2;
    // A path strays from its chord by at most A·t²/8, and from the nearer of its ends by at most V·t/2.
    out.strayCm = Math.min(
      0.125 * (link.length * acceleration + pivotAcceleration) * seconds * seconds,
      0.5 * (link.length * velocity + pivotSpeed) * seconds,
    );
    return out;
  }

  addEnergies(atSeconds: number, out: Energies): void {
    const pose = this.poseAt(atSeconds);
    for (const part of this.structure.parts) part.addEnergy?.(pose, out);
  }

  readingsAt(slot: number, atSeconds: number): Readings | undefined {
    const parts = this.structure.reportingParts?.get(slot);
    if (!parts) return undefined;
    const [pose, readings] = [this.poseAt(atSeconds), {}];
    for (const part of parts) part.report?.(pose, readings);
    return readings;
  }

  private poseAt(atSeconds: number): Pose {
    const { leg } = this;
    const { coordinates, ownStates } = this.structure;
    return {
      motionOf: (index, motion) => this.motionAt(coordinates[index], atSeconds, motion),
      tipOf: (index, motion) => this.tipAt(coordinates[index], atSeconds, motion),
      jointSpeedOf(index) {
        const { parent } = coordinates[index];
        return (
          leg.read(coordinates[index], atSeconds, own).velocity -
          (parent ? leg.read(parent, atSeconds, above).velocity : 0)
        );
      },
      stateOf: (state) => leg.ownStateAt(ownStates?.placeOf(state) ?? NaN, atSeconds),
    };
  }
}
