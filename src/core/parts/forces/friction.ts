// Dry friction: a constant force against the joint's speed, and at rest whatever holds it, up to that much.
//
// A joint can stick only while its speed is exactly 0, and whether it then does follows from the forces. So sticking is
// no state of its own: it is saved, sent and hashed with the speeds. Among the joints at rest, the accelerations minimise
// ½·aᵀMa − rᵀa + Σ friction·|a at the joint|, which is strictly convex and so has one answer. Correcting the joints that
// are wrong finds it.
//
// A joint that rests on a limit is held in the same way, with no bound on the force that keeps it from going further.
// So a joint with limits has this part, with or without friction. The collision pipeline brings it to rest there.
import type { FieldTable } from '../../basics/field-table.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import { FIRST_ONLY } from '../../series/graph-to-tape.js';
import { times } from '../../series/operations/arithmetic.js';
import { ONE } from '../../series/operations/constants.js';
import { firstNegative } from '../../series/polynomial.js';
import { HOLD_SLACK_SHARE, type Coordinate, type Given, type Sticking } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import type { LanePose } from '../pose.js';
import type { Equations, Guard, Part, Solved, Step } from '../part.js';

/** cm and cm/s, at the bob. These cover what the pipeline calls touching, and what it leaves of a closing speed. */
const AT_LIMIT_CM = 2e-9;
const NOISE_CM_PER_SECOND = 2e-9;

const FIELD = { kind: 'number', range: [0, 1e9], default: 0, label: 'Friction' } as const;

export class Friction implements Part, Guard {
  static readonly presence = 'friction';
  static readonly pendulumFields = {
    friction: { ...FIELD, unit: 'N·m', help: 'dry friction at the joint, which holds it up to this torque' },
  } as const satisfies FieldTable;
  static readonly cartFields = {
    friction: { ...FIELD, unit: 'N', help: 'dry friction on a cart with a mass' },
  } as const satisfies FieldTable;

  static readonly actsAtRest = (): boolean => true;

  static readonly isNeededBy = ({ limits }: Coordinate): boolean => limits !== undefined;

  readonly topology: string;
  readonly guards = [this];
  readonly signedSpeed;
  private readonly limit: number;
  private readonly limitPort: InputPort;
  private readonly sticking: Sticking;
  /** With limits: 1 at the upper, −1 at the lower, and else 0, at the start of the piece. */
  private readonly limitSide: InputPort | undefined;
  private readonly speed: OutputPort;
  private readonly hold: OutputPort;
  /** The most that it can hold with: nothing while a string at the joint is slack. */
  private readonly grip: OutputPort;
  private readonly smooth: OutputPort;

  constructor(
    private readonly joint: Coordinate,
    given: Given<'friction'>,
    ports: Ports,
  ) {
    this.limit = joint.forceUnit * given('friction');
    this.limitPort = ports.input(this.limit);
    this.sticking = joint.sticking = { way: ports.input(), freedom: ports.input(1), slipSeconds: ports.input() };
    this.limitSide = joint.limits && ports.input();
    this.speed = joint.takeJointSpeedPort(ports);
    this.topology = joint.limits ? 'friction and limits' : 'friction';
    this.signedSpeed = joint.limits ? undefined : { index: joint.index, way: this.sticking.way, speed: this.speed };
    this.hold = ports.output();
    this.grip = ports.output();
    this.smooth = ports.output();
  }

  get steps(): readonly Step[] {
    return [{ sign: this.sticking.way, argument: this.speed }];
  }

  express(equations: Equations): void {
    const { index } = this.joint;
    const { way, freedom } = this.sticking;
    const grip = times(equations.number(this.limitPort), equations.tautness(index));
    const scale = times(equations.number(way), grip);
    equations.output(this.grip, grip, FIRST_ONLY);
    equations.applyDryAtJoint(index, { term: 'frictionLoss', scale, shape: ONE }, equations.number(freedom));
    equations.output(this.speed, equations.jointSpeed(index), 1);
  }

  observe(solved: Solved): void {
    solved.output(this.hold, solved.holdingForce(this.joint.index), 0);
    solved.output(this.smooth, solved.smoothResidual(this.joint.index), FIRST_ONLY);
  }

  beginPiece({ lane }: LanePose): void {
    if (this.limitSide !== undefined) lane.set(this.limitSide, this.comeToRestAtLimit(lane));
    this.setWay(lane, Math.sign(this.joint.jointVelocity(lane)));
  }

  isWrong(lane: Lane): boolean {
    if (lane.term(this.speed, 0) !== 0) return false;
    const way = lane.get(this.sticking.way);
    const side = this.sideIn(lane);
    if (way !== 0) return way === side || way * lane.term(this.speed, 1) < 0;
    const hold = lane.term(this.hold, 0);
    return side * hold >= 0 && Math.abs(hold) > lane.term(this.grip, 0) + this.slack(lane);
  }

  correct(lane: Lane): void {
    this.setWay(lane, lane.get(this.sticking.way) === 0 ? -Math.sign(lane.term(this.hold, 0)) : 0);
  }

  /** When it stops, or breaks loose. */
  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    const way = lane.get(this.sticking.way);
    if (way !== 0) return firstNegative(lane, this.speed, way, 0, terms, seconds);
    // Twice the slack, so that it is then found to slip.
    const margin = lane.term(this.grip, 0) + 2 * this.slack(lane);
    const side = this.sideIn(lane);
    return Math.min(
      side < 0 ? Infinity : firstNegative(lane, this.hold, -1, margin, terms - 1, seconds),
      side > 0 ? Infinity : firstNegative(lane, this.hold, 1, margin, terms - 1, seconds),
    );
  }

  endPiece(lane: Lane, seconds: number, hasSwitched: boolean | undefined): void {
    const { joint, sticking } = this;
    const way = lane.get(sticking.way);
    if (way !== 0) lane.set(sticking.slipSeconds, lane.get(sticking.slipSeconds) + seconds);
    if (hasSwitched !== undefined && (hasSwitched || way * joint.jointVelocity(lane) <= 0)) joint.stopJoint(lane);
  }

  private sideIn(lane: Lane): number {
    return this.limitSide === undefined ? 0 : lane.get(this.limitSide);
  }

  /** Returns the side of the limit that it is at, if any. */
  private comeToRestAtLimit(lane: Lane): number {
    const { joint } = this;
    const { firstPort, parent, length, limits: [least, most] = [-Infinity, Infinity] } = joint;
    const angle = lane.get(firstPort + PORT.position) - (parent ? lane.get(parent.firstPort + PORT.position) : 0);
    const side = angle - least < most - angle ? -1 : 1;
    if (length * Math.min(angle - least, most - angle) > AT_LIMIT_CM) return 0;
    const closingSpeed = side * length * joint.jointVelocity(lane);
    if (closingSpeed > 0 && closingSpeed <= NOISE_CM_PER_SECOND) joint.stopJoint(lane);
    return side;
  }

  private setWay(lane: Lane, way: number): void {
    lane.set(this.sticking.way, way);
    lane.set(this.sticking.freedom, Math.abs(way));
  }

  private slack(lane: Lane): number {
    const { weightMoment, swingingForce, input } = this.joint;
    const smooth = Math.abs(lane.term(this.smooth, 0));
    return HOLD_SLACK_SHARE * (this.limit + Math.abs(weightMoment) + swingingForce + Math.abs(input) + smooth);
  }
}
