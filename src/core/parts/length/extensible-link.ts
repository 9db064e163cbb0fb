// A pendulum whose bob is at a distance r from its pivot that changes: its length, plus what a winch has paid out and its
// stretch, less what pegs have taken. With M all the mass that moves with the bob, and I(r) its inertia about the pivot,
//   (I·θ′)′ + (cos θ, sin θ)·load = the torques          M·r″ − moment·θ′² + (sin θ, −cos θ)·load = −tension
//
// To all that only looks at it, it is a rigid pendulum of the length given, whose pivot slides along its rod.
import { Motion } from '../../basics/physics/body-motion.js';
import { potentialEnergy } from '../../basics/physics/energy-formulas.js';
import type { Energies } from '../../basics/physics/energy-ledger.js';
import { CM_PER_METRE } from '../../basics/physics/unit-factors.js';
import type { Vector } from '../../basics/physics/vector.js';
import { FIRST_ONLY } from '../../series/graph-to-tape.js';
import { minus, negative, plus, squared, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import { ONE, ZERO } from '../../series/operations/constants.js';
import { firstNegative } from '../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Given, Seat } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import { Link } from '../coordinates/pendulum-link.js';
import {
  RADIANS_PER_CM,
  type Equations,
  type Guard,
  type NameOf,
  type Part,
  type Readings,
  type Solved,
} from '../part.js';
import type { Gearing, LanePose, Pose } from '../pose.js';
import { ORIGIN, scaled, vectorSum } from '../series-vectors.js';
import { Elastic, type StretchLaw } from './elastic.js';
import { SHORTEST_ROD_CM } from './length-fields.js';
import { PegWraps } from './peg-wraps.js';
import { PivotPassage } from './pivot-passage.js';
import type { Radial } from './radial.js';
import { Tether } from './tether.js';

/** Added to r², so that the mass matrix has an inverse even for a bob at its pivot. */
const LEAST_SQUARE_CM = 1e-40;

/** A string's angle has no limit on its pace, and would take a long time to use up a flight's pieces. */
const WHIRLING_RAD_PER_SECOND = 1e5;

const tip = new Motion();

export interface Radials {
  winch?: Radial | undefined;
  stretch?: Radial | undefined;
}

export class ExtensibleLink extends Link implements Guard {
  override readonly topology = `extensible ${this.holder?.index ?? ''} ${this.parent?.index ?? ''}`;
  /** Only a winch can run out of rope. */
  readonly guards: readonly Guard[];
  /** The upper first. */
  readonly radials: readonly Radial[];
  readonly winch: Radial | undefined;
  readonly stretch: Radial | undefined;
  law: StretchLaw | undefined;
  wraps: PegWraps | undefined;
  /** The bob's place from where its free part hangs, its distance from there with and without the stretch, and the tension. */
  readonly outputs: Record<'x' | 'y' | 'reach' | 'rope' | 'tension', OutputPort> = {
    x: 0,
    y: 0,
    reach: 0,
    rope: 0,
    tension: 0,
  };
  /** The first of its further numbers, in the order of `takePorts`. */
  private masses: InputPort = 0;

  constructor(
    seat: Seat,
    private readonly given: Given,
    { winch, stretch }: Radials,
    /** Those that may catch it, in world coordinates. */
    private readonly pegs: readonly Vector[],
  ) {
    super(seat, given);
    this.winch = winch;
    this.stretch = stretch;
    this.radials = [winch ?? [], stretch ?? []].flat();
    for (const radial of this.radials) radial.link = this;
    this.guards = winch ? [this] : [];
    this.hasPaceLimit = !stretch;
  }

  override takePorts(ports: Ports): readonly Part[] {
    const { stretch, given, mass, tipMoment, outputs } = this;
    super.takePorts(ports);
    for (const name of Object.keys(outputs) as (keyof typeof outputs)[]) outputs[name] = ports.output();
    this.masses = ports.inputs.length;
    const offsetWeight = CM_PER_METRE * given('gravity') * tipMoment;
    ports.inputs.push(mass, tipMoment, this.tipInertia + mass * LEAST_SQUARE_CM, this.weight, offsetWeight);
    if (!stretch) return [];
    this.law =
      given('stiffness') === 0
        ? new Tether(stretch, given('snapRestitution'), outputs.tension, ports)
        : new Elastic(stretch, given, outputs.tension, ports);
    const pegs = this.pegs.map(({ x, y }) => ({ x: x - this.pivotX, y: y - this.pivotY }));
    this.wraps = pegs.length === 0 ? undefined : new PegWraps(this, pegs, outputs.reach, ports);
    return [new PivotPassage(this, stretch, outputs.reach, ports), this.law, ...(this.wraps ? [this.wraps] : [])];
  }

  override express(equations: Equations): void {
    const { index, wraps, outputs } = this;
    const [mass, tipMoment, tipInertia, weight, offsetWeight] = [0, 1, 2, 3, 4].map((at) =>
      equations.number(this.masses + at),
    );
    const [anchorX, anchorY, used] = (['x', 'y', 'usedCm'] as const).map((name) =>
      wraps ? equations.number(wraps.stateOf(name).start) : ZERO,
    );
    const { angle, speed, acceleration, sin, cos, arm, length } = this.turningIn(equations);
    const mount = this.pivotIn(equations, this.radials[0].holder);
    const pivot = vectorSum(mount, { x: anchorX, y: anchorY });
    const motions = this.radials.map((radial) => radial.motionIn(equations));
    const [winch, stretch] = [this.winch && motions[0], this.stretch && motions.at(-1)];
    const rope = plus(minus(length, used), winch?.extension ?? ZERO);
    const reach = plus(rope, stretch?.extension ?? ZERO);
    const along = { x: sin, y: negative(cos) };
    const bob = scaled(reach, along);
    const tipAcceleration = { x: rate(rate(bob.x)), y: rate(rate(bob.y)) };
    const moment = minus(times(mass, reach), tipMoment);
    const inertia = plus(times(minus(moment, tipMoment), reach), tipInertia);
    const ofRadialMotion = minus(times(mass, rate(rate(reach))), times(moment, squared(speed)));
    motions.forEach((motion, place) =>
      equations.addLimb({
        ...motion,
        pivot: mount,
        tip: mount,
        heading: along,
        length: ONE,
        moment: mass,
        inertia: mass,
        tipAcceleration: ORIGIN,
        // The bob's own acceleration is in each resistance already, so only the uppermost asks for it.
        thrust: place > 0 ? ORIGIN : vectorSum(scaled(mass, tipAcceleration), scaled(negative(tipMoment), arm)),
        loadOf: (ofPivot, below) => vectorSum(scaled(mass, ofPivot), below, { x: ZERO, y: weight }),
        resistanceOf: (load) => plus(times(load.x, along.x), times(load.y, along.y), ofRadialMotion),
      }),
    );
    equations.addLimb({
      position: angle,
      speed,
      acceleration,
      pivot,
      tip: vectorSum(pivot, bob),
      heading: { x: cos, y: sin },
      length: reach,
      moment,
      inertia,
      tipAcceleration,
      thrust: ORIGIN,
      tautness: this.law?.tautnessIn(equations),
      loadOf: (ofPivot, below) =>
        vectorSum(scaled(moment, ofPivot), scaled(reach, below), {
          x: ZERO,
          y: minus(times(weight, reach), offsetWeight),
        }),
      resistanceOf: (load) => plus(times(load.x, cos), times(load.y, sin), rate(times(speed, inertia))),
    });
    equations.follow(2, RADIANS_PER_CM, bob.x, bob.y);
    for (const [name, series] of Object.entries({ ...bob, reach, rope }))
      equations.output(outputs[name as keyof typeof outputs], series, 2);
    equations.publish(index, 'length', plus(length, winch?.position ?? ZERO));
    if (winch) equations.publish(index, 'hoistSpeed', winch.speed);
    if (stretch) equations.publish(index, 'stretch', stretch.position);
    if (stretch) equations.publish(index, 'stretchVelocity', stretch.speed);
  }

  /** With a stretch, that one's law gives the tension. */
  observe(solved: Solved): void {
    if (this.stretch) return;
    const [{ index, firstPort }] = this.radials;
    const tension = minus(solved.number(firstPort + PORT.restingForce), solved.resistance(index));
    solved.output(this.outputs.tension, tension, FIRST_ONLY);
  }

  /** cm: the free part's length, with its stretch. */
  reachIn(pose: Pose): number {
    return this.ropeIn(pose) + (this.stretch?.extensionIn(pose) ?? 0);
  }

  reachSpeedIn(pose: Pose): number {
    return (this.winch?.extensionSpeedIn(pose) ?? 0) + (this.stretch?.extensionSpeedIn(pose) ?? 0);
  }

  override placePivot(motion: Motion, pose: Pose): void {
    super.placePivot(motion, pose);
    const { sin, cos, velocity } = motion;
    const [slideCm, speed] = [this.reachIn(pose) - this.length, this.reachSpeedIn(pose)];
    motion.pivotX += this.wrapIn(pose, 'x') + slideCm * sin;
    motion.pivotY += this.wrapIn(pose, 'y') - slideCm * cos;
    motion.pivotSpeedX += speed * sin + slideCm * velocity * cos;
    motion.pivotSpeedY += slideCm * velocity * sin - speed * cos;
  }

  override gearIn(pose: Pose, out: Gearing): Gearing {
    super.gearIn(pose, out).length = this.reachIn(pose);
    out.moment = this.mass * out.length - this.tipMoment;
    return out;
  }

  override addEnergy(pose: Pose, out: Energies): void {
    const { velocity, sin, cos, pivotSpeedX: x, pivotSpeedY: y } = pose.tipOf(this, tip);
    out.kinetic +=
      0.5 * (this.ownMass * (x * x + y * y) + this.tipInertia * velocity * velocity) -
      this.tipMoment * (x * cos + y * sin) * velocity;
    const liftCm = this.wrapIn(pose, 'y') - (this.reachIn(pose) - this.length) * cos;
    out.potential += potentialEnergy(this.weightMoment, 1, sin, cos) + this.weight * liftCm;
  }

  /** Adding 0 turns −0 into 0. */
  report(pose: Pose, out: Readings): void {
    const { winch, stretch } = this;
    if (winch)
      Object.assign(out, { length: this.length + pose.positionOf(winch), hoistSpeed: pose.speedOf(winch) + 0 });
    if (stretch)
      Object.assign(out, { stretch: pose.positionOf(stretch) + 0, stretchVelocity: pose.speedOf(stretch) + 0 });
  }

  /** When the rope is well short of the least. */
  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    return firstNegative(lane, this.outputs.rope, 1, -SHORTEST_ROD_CM / 4, terms + 1, seconds);
  }

  complaint(pose: LanePose, nameOf: NameOf): string | undefined {
    if (!this.winch) return undefined;
    if (this.ropeIn(pose) < SHORTEST_ROD_CM / 2) return this.outOfRope(pose, nameOf);
    return Math.abs(pose.speedOf(this)) > WHIRLING_RAD_PER_SECOND ? this.suspicion(pose, nameOf) : undefined;
  }

  /** A sway quickens without bound as the last of the rope goes. */
  suspicion(pose: LanePose, nameOf: NameOf): string | undefined {
    const isNearlyOut =
      this.winch && this.ropeIn(pose) < Math.min(this.length / 10, -this.winch.extensionSpeedIn(pose));
    return isNearlyOut && this.reachIn(pose) > this.ropeIn(pose) / 2 ? this.outOfRope(pose, nameOf) : undefined;
  }

  private outOfRope(pose: Pose, nameOf: NameOf): string {
    const what = this.wrapIn(pose, 'way') === 0 ? 'has run out of rope' : 'has drawn its bob up to a peg';
    return `the hoist of ${nameOf(this)} ${what}; stop it sooner with a hoistSpeed and a hoistAcceleration of 0, or give it more length`;
  }

  private ropeIn(pose: Pose): number {
    return this.length - this.wrapIn(pose, 'usedCm') + (this.winch?.extensionIn(pose) ?? 0);
  }

  wrapIn(pose: Pose, name: 'x' | 'y' | 'usedCm' | 'way'): number {
    return this.wraps ? pose.stateOf(this.wraps.stateOf(name)) : 0;
  }
}
