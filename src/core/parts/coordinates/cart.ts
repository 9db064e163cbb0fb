// A cart with a mass. It counts as a link of length 1 that always moves along x.
import type { Energies, LedgerTerm } from '../../basics/physics/energy-ledger.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import { CM_PER_METRE } from '../../basics/physics/unit-factors.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import { Integral, SecondIntegral, State, Unknown } from '../../series/operations/calculus.js';
import { ONE, ZERO } from '../../series/operations/constants.js';
import type { Series } from '../../series/series.js';
import { RADIANS_PER_CM, type Equations, type Pose, type SeriesVector } from '../part.js';
import { ORIGIN, scaled, spareMotions, vectorSum } from '../series-vectors.js';
import { Coordinate, PORT, type Given, type Seat } from './coordinate.js';

export class Cart extends Coordinate {
  readonly topology: string = 'cart';
  readonly isAngle = false;
  readonly forceUnit = CM_PER_METRE;
  readonly inputTerm: LedgerTerm | undefined = 'forceWork';
  /** Its mass, and then its weight. */
  private numbers: InputPort = 0;

  constructor(seat: Seat, given: Given<'mass' | 'force'>) {
    super(seat);
    this.ownMass = this.ownInertia = given('mass');
    this.input = this.forceUnit * given('force');
  }

  takePorts(ports: Ports): void {
    this.numbers = ports.input(this.mass);
    ports.input(this.weight);
  }

  express(equations: Equations): void {
    const acceleration = new Unknown();
    const travel = new SecondIntegral(ZERO, ZERO);
    travel.define(acceleration);
    equations.follow(2, RADIANS_PER_CM, travel);
    this.addLimb(equations, acceleration, ORIGIN, ORIGIN);
  }

  addEnergy(pose: Pose, out: Energies): void {
    const { velocity, pivotY } = pose.tipOf(this.index, spareMotions[0]);
    out.kinetic += 0.5 * this.ownMass * velocity * velocity;
    out.potential += this.weight * pivotY;
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- A servo's shake needs the time.
  moveToTip(motion: Motion, _tick: number, _atSeconds: number): void {
    motion.pivotSpeedX += motion.velocity;
  }

  /** Its pivots may also be displaced from where it is. Its load is the force that moves it and all that it carries. */
  protected addLimb(
    equations: Equations,
    acceleration: Series,
    displacement: SeriesVector,
    ofDisplacement: SeriesVector,
  ): void {
    const [mass, weight] = [equations.number(this.numbers), equations.number(this.numbers + 1)];
    const speed = new State(equations.number(this.firstPort + PORT.velocity));
    speed.define(acceleration);
    const position = new Integral(equations.number(this.firstPort + PORT.position), speed);
    const tipAcceleration = vectorSum({ x: acceleration, y: ZERO }, ofDisplacement);
    equations.addLimb({
      position,
      speed,
      acceleration,
      pivot: ORIGIN,
      tip: vectorSum({ x: position, y: ZERO }, displacement),
      heading: { x: ONE, y: ZERO },
      length: ONE,
      moment: mass,
      inertia: mass,
      tipAcceleration,
      thrust: ORIGIN,
      loadOf: (_, below) => vectorSum(scaled(mass, tipAcceleration), below, { x: ZERO, y: weight }),
      resistanceOf: ({ x }) => x,
    });
  }
}
