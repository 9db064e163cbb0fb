// A cart with a mass. It counts as a link of length 1 that always moves along x. An arm counts as one of its own
// length, whose plane moves with its tip; arm-spin.ts has the rest.
import type { Energies, LedgerTerm } from '../../basics/physics/energy-ledger.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import { CM_PER_METRE, CORE_UNITS_PER_JOULE } from '../../basics/physics/unit-factors.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import { Integral, SecondIntegral, State, Unknown } from '../../series/operations/calculus.js';
import { ONE, ZERO } from '../../series/operations/constants.js';
import type { Series } from '../../series/series.js';
import { RADIANS_PER_CM, type Equations, type Part, type SeriesVector } from '../part.js';
import type { Pose } from '../pose.js';
import { ORIGIN, scaled, spareMotions, vectorSum } from '../series-vectors.js';
import { Coordinate, type Given, type Seat } from './coordinate.js';
import { PORT } from './coordinate-ports.js';
import { times } from '../../series/operations/arithmetic.js';

export class Cart extends Coordinate {
  readonly topology: string;
  readonly isAngle = false;
  readonly isArm: boolean;
  readonly forceUnit: number;
  readonly inputTerm: LedgerTerm | undefined;
  /** Its mass and its weight, and then an arm's length and inertia. */
  protected numbers: InputPort = 0;

  constructor(seat: Seat, given: Given<'mass' | 'force' | 'armLength' | 'inertia' | 'torque'>) {
    super(seat);
    const isArm = (this.isArm = given('armLength') !== 0);
    this.topology = isArm ? 'arm' : 'cart';
    this.forceUnit = isArm ? CORE_UNITS_PER_JOULE : CM_PER_METRE;
    this.inputTerm = isArm ? 'torqueWork' : 'forceWork';
    this.length = isArm ? given('armLength') : 1;
    this.ownMass = given('mass');
    this.ownInertia = isArm ? CORE_UNITS_PER_JOULE * given('inertia') : this.ownMass;
    this.input = this.forceUnit * given(isArm ? 'torque' : 'force');
  }

  override get turns(): boolean {
    return this.isArm;
  }

  override takePorts({ inputs }: Ports): readonly Part[] {
    this.numbers = inputs.length;
    inputs.push(this.mass, this.weight);
    if (this.isArm) inputs.push(this.length, this.inertia);
    return [];
  }

  express(equations: Equations): void {
    const acceleration = new Unknown();
    this.follow(equations, acceleration);
    this.addLimb(equations, acceleration, ORIGIN, ORIGIN);
  }

  addEnergy(pose: Pose, out: Energies): void {
    const { velocity, pivotY } = pose.tipOf(this, spareMotions[0]);
    out.kinetic += 0.5 * this.ownInertia * velocity * velocity;
    out.potential += this.weight * pivotY;
  }

  override placePivot(motion: Motion): void {
    if (!this.isArm) motion.pivotX += motion.angle;
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- A servo's shake needs the time.
  override moveToTip(motion: Motion, _pose: Pose): void {
    motion.pivotSpeedX += this.length * motion.velocity;
  }

  protected follow(equations: Equations, acceleration: Series): void {
    const travel = new SecondIntegral(ZERO, ZERO);
    travel.define(acceleration);
    equations.follow(2, this.isArm ? 1 : RADIANS_PER_CM, travel);
  }

  /** Its pivots may also be displaced from where it is. Its load is the force that moves it and all that it carries. */
  protected addLimb(
    equations: Equations,
    acceleration: Series,
    displacement: SeriesVector,
    ofDisplacement: SeriesVector,
  ): void {
    const [mass, weight] = [equations.number(this.numbers), equations.number(this.numbers + 1)];
    const [length, inertia] = this.isArm ? [2, 3].map((at) => equations.number(this.numbers + at)) : [ONE, mass];
    const speed = new State(equations.number(this.firstPort + PORT.velocity));
    speed.define(acceleration);
    const position = new Integral(equations.number(this.firstPort + PORT.position), speed);
    const tipAcceleration = vectorSum({ x: times(length, acceleration), y: ZERO }, ofDisplacement);
    equations.addLimb({
      position,
      speed,
      acceleration,
      pivot: ORIGIN,
      tip: this.isArm ? ORIGIN : vectorSum({ x: position, y: ZERO }, displacement),
      heading: { x: ONE, y: ZERO },
      length,
      moment: mass,
      inertia,
      tipAcceleration,
      thrust: ORIGIN,
      loadOf: (_, below) => vectorSum(scaled(mass, tipAcceleration), below, { x: ZERO, y: weight }),
      resistanceOf: ({ x }) => times(length, x),
    });
  }
}
