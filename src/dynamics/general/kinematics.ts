// Where a mechanism's bodies are at a moment of its step, how far they can get within it, and the energy that they hold.
import type { Bodies } from '../bodies.js';
import type { Energies } from '../ledger.js';
import type { BySlot, StepBounds, Sweep } from '../mechanism.js';
import { Motion } from '../motion.js';
import { potentialEnergy } from '../simple/energy.js';
import type { Step } from './flight/step.js';
import { LEAST_SQUARED_LENGTH } from './series/springs.js';
import { angularFrequencyOf, phaseAt } from './series/waves.js';
import type { Coordinate, SpringEnd, Structure } from './structure.js';

const own = new Motion();
const above = new Motion();

export class Kinematics {
  constructor(
    private readonly bodies: Bodies,
    private readonly structure: Structure,
    private readonly step: Step,
  ) {}

  motionAt(coordinate: Coordinate, atSeconds: number, out: Motion): Motion {
    if (coordinate.holder) this.tipAt(coordinate.holder, atSeconds, out);
    else out.pivotX = out.pivotY = out.pivotSpeedX = out.pivotSpeedY = 0;
    this.step.read(coordinate, atSeconds, out);
    out.pivotX += coordinate.isCart ? out.angle : coordinate.pivotX;
    out.pivotY += coordinate.pivotY;
    return out;
  }

  /** Sets the pivot in `out` to that of what hangs from the coordinate: a link's bob, or a cart's displacement. */
  tipAt(coordinate: Coordinate, atSeconds: number, out: Motion): Motion {
    const { length, shakeX, shakeY } = coordinate;
    this.motionAt(coordinate, atSeconds, out);
    out.pivotX += length * out.sin;
    out.pivotSpeedX += length * out.cos * out.velocity;
    if (!coordinate.isCart) {
      out.pivotY -= length * out.cos;
      out.pivotSpeedY += length * out.sin * out.velocity;
    } else if (coordinate.hasWave) {
      const { sin, cos } = phaseAt(coordinate, this.bodies.tick, atSeconds);
      const rate = angularFrequencyOf(coordinate) * cos;
      out.pivotX += shakeX * sin;
      out.pivotY += shakeY * sin;
      out.pivotSpeedX += shakeX * rate;
      out.pivotSpeedY += shakeY * rate;
    }
    return out;
  }

  addPivotLevers({ holder }: Coordinate, atSeconds: number, x: number, y: number, levers: BySlot): number {
    for (let next = holder; next; next = next.holder) {
      if (next.isServo) {
        const { pivotSpeedX, pivotSpeedY } = this.tipAt(next, atSeconds, above);
        return x * pivotSpeedX + y * pivotSpeedY;
      }
      const { sin, cos } = this.step.read(next, atSeconds, above);
      levers.set(next.slot, (levers.get(next.slot) ?? 0) + next.length * (x * cos + y * sin));
    }
    return 0;
  }

  bound(coordinate: Coordinate, out: StepBounds): StepBounds {
    const { bodies, step } = this;
    const hasLength = step.endSeconds > step.startSeconds;
    let pace = this.structure.pace;
    out.pivotSpeed = out.pivotAcceleration = out.damping = 0;
    for (let next: Coordinate | undefined = coordinate; next; next = next.holder) {
      const speed = hasLength ? bodies.topSpeed[next.slot] : Math.abs(bodies.velocity[next.slot]);
      const acceleration = (hasLength ? bodies.topAcceleration[next.slot] : 0) + (next.isCart ? 0 : speed * speed);
      if (next === coordinate) {
        out.velocity = speed;
        out.acceleration = acceleration;
        continue;
      }
      const frequency = Math.abs(angularFrequencyOf(next));
      const shakeSpeed = (Math.abs(next.shakeX) + Math.abs(next.shakeY)) * frequency;
      out.pivotSpeed += next.length * speed + shakeSpeed;
      out.pivotAcceleration += next.length * acceleration + shakeSpeed * frequency;
      if (!next.isCart) pace += speed;
    }
    out.stiffness = pace * pace;
    return out;
  }

  sweep(link: Coordinate, bounds: StepBounds, out: Sweep): Sweep {
    const { startSeconds, endSeconds } = this.step;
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

  /** Potential energy counts from everything hanging straight down, unshaken. */
  addEnergies(atSeconds: number, out: Energies): void {
    const { coordinates, springs } = this.structure;
    for (const coordinate of coordinates) {
      const { ownMass, ownMoment, ownInertia } = coordinate;
      if (coordinate.isCart) {
        const { velocity, pivotY } = this.tipAt(coordinate, atSeconds, own);
        out.kinetic += 0.5 * ownMass * velocity * velocity;
        out.potential += coordinate.weight * pivotY;
        continue;
      }
      const { velocity, sin, cos, pivotSpeedX: x, pivotSpeedY: y } = this.motionAt(coordinate, atSeconds, own);
      out.kinetic +=
        0.5 * (ownMass * (x * x + y * y) + ownInertia * velocity * velocity) +
        ownMoment * (x * cos + y * sin) * velocity;
      out.potential += potentialEnergy(coordinate.weightMoment, 1, sin, cos);
    }
    for (const { from, to, anchorX, anchorY, stiffness, restLength } of springs) {
      const start = this.endAt(from, atSeconds, own);
      const end = to && this.endAt(to, atSeconds, above);
      const x = (end?.pivotX ?? anchorX) - start.pivotX;
      const y = (end?.pivotY ?? anchorY) - start.pivotY;
      const extension = Math.sqrt(x * x + y * y + LEAST_SQUARED_LENGTH) - restLength;
      out.spring += 0.5 * stiffness * extension * extension;
    }
  }

  /** Sets the pivot in `out` to where the spring is tied. */
  private endAt({ link, reach }: SpringEnd, atSeconds: number, out: Motion): Motion {
    this.motionAt(link, atSeconds, out);
    out.pivotX += reach * out.sin;
    out.pivotY -= reach * out.cos;
    return out;
  }
}
