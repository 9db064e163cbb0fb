// A pendulum: a rigid body that turns about its pivot, with its bob at its tip.
//
// The arms above a link, each times its length, add up to its pivot's acceleration. The arms below it, each times its
// moment, add up to the force that they ask of its bob. With its weight these make its load, and then
//   inertia·θ″ + (cos θ, sin θ)·load = the torques at its joints      load = moment·pivot + length·below + …
// That is four products of series a link, with the two of its direction, and so a cost linear in the links.
import type { Energies } from '../../basics/physics/energy-ledger.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import { potentialEnergy } from '../../basics/physics/energy-formulas.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE, ownInertiaOf } from '../../basics/physics/unit-factors.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import { minus, plus, times } from '../../series/operations/arithmetic.js';
import { Integral, State, Unknown } from '../../series/operations/calculus.js';
import { Direction, type Turning } from '../../series/operations/link-sine-cosine.js';
import type { Part, SeriesVector, Equations } from '../part.js';
import type { Pose } from '../pose.js';
import { ORIGIN, scaled, spareMotions, vectorSum } from '../series-vectors.js';
import { Coordinate, type Given, type Seat } from './coordinate.js';
import { PORT } from './coordinate-ports.js';
import type { Series } from '../../series/series.js';

type Field = 'length' | 'mass' | 'rodMass' | 'massOffset' | 'inertia' | 'gravity' | 'torque' | 'pivotX' | 'pivotY';

export class Link extends Coordinate {
  readonly topology: string = `link ${this.holder?.index ?? ''}`;
  readonly isAngle = true;
  readonly forceUnit = CORE_UNITS_PER_JOULE;
  readonly inputTerm = 'torqueWork';
  /** Of this body alone, about its tip. */
  readonly tipMoment: number;
  readonly tipInertia: number;
  /** The first of its numbers, in the order of `takePorts`. */
  private numbers: InputPort = 0;

  constructor(seat: Seat, given: Given<Field>) {
    super(seat);
    const [length, mass, rodMass, massOffset] = [given('length'), given('mass'), given('rodMass'), given('massOffset')];
    const gravity = CM_PER_METRE * given('gravity');
    this.length = length;
    if (!this.parent) {
      this.pivotX = given('pivotX');
      this.pivotY = given('pivotY');
    }
    this.ownMass = mass + rodMass;
    this.ownMoment = mass * (length - massOffset) + (rodMass * length) / 2;
    this.ownInertia = ownInertiaOf({ length, mass, rodMass, massOffset, inertia: given('inertia') });
    this.tipMoment = mass * massOffset + (rodMass * length) / 2;
    this.tipInertia =
      mass * massOffset * massOffset + CORE_UNITS_PER_JOULE * given('inertia') + (rodMass * length * length) / 3;
    this.weight = gravity * this.ownMass;
    this.weightMoment = gravity * this.ownMoment;
    this.input = this.forceUnit * given('torque');
  }

  override takePorts({ inputs }: Ports): readonly Part[] {
    this.stiffness += Math.abs(this.weightMoment);
    this.numbers = inputs.length;
    inputs.push(this.length, this.moment, this.inertia, this.weightMoment);
    if (!this.parent) inputs.push(this.pivotX, this.pivotY);
    return [];
  }

  express(equations: Equations): void {
    const [moment, inertia, weightMoment] = [1, 2, 3].map((at) => equations.number(this.numbers + at));
    const { angle, speed, acceleration, sin, cos, arm, length } = this.turningIn(equations);
    const pivot = this.pivotIn(equations, this.holder);
    equations.addLimb({
      position: angle,
      speed,
      acceleration,
      pivot,
      tip: { x: plus(pivot.x, times(length, sin)), y: minus(pivot.y, times(length, cos)) },
      heading: { x: cos, y: sin },
      length,
      moment,
      inertia,
      tipAcceleration: scaled(length, arm),
      thrust: scaled(moment, arm),
      loadOf: (ofPivot, below) =>
        vectorSum(scaled(moment, ofPivot), scaled(length, below), { ...ORIGIN, y: weightMoment }),
      resistanceOf: (load) => plus(times(load.x, cos), times(load.y, sin)),
    });
  }

  /** Potential energy counts from everything hanging straight down. */
  addEnergy(pose: Pose, out: Energies): void {
    const { velocity, sin, cos, pivotSpeedX: x, pivotSpeedY: y } = pose.motionOf(this, spareMotions[0]);
    out.kinetic +=
      0.5 * (this.ownMass * (x * x + y * y) + this.ownInertia * velocity * velocity) +
      this.ownMoment * (x * cos + y * sin) * velocity;
    out.potential += potentialEnergy(this.weightMoment, 1, sin, cos);
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- A length that changes needs the pose.
  override placePivot(motion: Motion, _pose: Pose): void {
    motion.pivotX += this.pivotX;
    motion.pivotY += this.pivotY;
  }

  override moveToTip(motion: Motion): void {
    const { length } = this;
    motion.pivotX += length * motion.sin;
    motion.pivotY -= length * motion.cos;
    motion.pivotSpeedX += length * motion.cos * motion.velocity;
    motion.pivotSpeedY += length * motion.sin * motion.velocity;
  }

  /** With its length as given. */
  protected turningIn(
    equations: Equations,
  ): Turning & Record<'sin' | 'cos' | 'length', Series> & { arm: SeriesVector } {
    const own = (port: number) => equations.number(this.firstPort + port);
    const acceleration = new Unknown();
    const speed = new State(own(PORT.velocity));
    speed.define(acceleration);
    const angle = new Integral(own(PORT.position), speed);
    const { sin, cos, arm } = new Direction({ angle, speed, acceleration }, own(PORT.sin), own(PORT.cos));
    equations.follow(2, 1, sin, cos);
    return { angle, speed, acceleration, sin, cos, arm, length: equations.number(this.numbers) };
  }

  protected pivotIn(equations: Equations, holder: Coordinate | undefined): SeriesVector {
    return vectorSum(
      this.parent ? ORIGIN : { x: equations.number(this.numbers + 4), y: equations.number(this.numbers + 5) },
      holder ? equations.limb(holder.index).tip : ORIGIN,
    );
  }
}
