// A torque against the joint's speed, in proportion to its square. A piece ends where the joint turns back.
import type { FieldTable } from '../../basics/field-table.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import { squared, times } from '../../series/operations/arithmetic.js';
import { firstNegative, greatestChange, leadingSign } from '../../series/polynomial.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import type { Equations, Guard, Part } from '../part.js';
import type { LanePose } from '../pose.js';

/** rad/s. Drag that changes a speed by less than this in a piece may have either sign. */
const NEGLIGIBLE_SPEED = 1e-18;

export class Drag implements Part, Guard {
  static readonly presence = 'drag';
  static readonly pendulumFields = {
    drag: {
      kind: 'number',
      unit: '1/rad',
      range: [0, 1e4],
      default: 0,
      label: 'Drag',
      help: 'the deceleration for each (rad/s)²',
    },
  } as const satisfies FieldTable;

  readonly topology = 'drag';
  /** Dry friction, if the joint has any, knows its way already. */
  readonly guards: readonly Guard[] | undefined;
  readonly signedSpeed;
  private readonly coefficient: InputPort;
  private readonly way: InputPort;
  private readonly speed: OutputPort;

  constructor(
    private readonly joint: Coordinate,
    given: Given<'drag'>,
    ports: Ports,
  ) {
    const coefficient = given('drag') * joint.ownInertia;
    this.coefficient = ports.input(coefficient);
    this.way = joint.sticking?.way ?? ports.input();
    this.guards = joint.sticking ? undefined : [this];
    this.speed = joint.takeJointSpeedPort(ports);
    this.signedSpeed = { index: joint.index, way: this.way, speed: this.speed };
    joint.drag += coefficient / joint.ownInertia;
  }

  express(equations: Equations): void {
    const { index } = this.joint;
    const speed = equations.jointSpeed(index);
    const scale = times(
      times(equations.number(this.way), equations.number(this.coefficient)),
      equations.tautness(index),
    );
    equations.applyAtJoint(index, { term: 'dragLoss', scale, shape: squared(speed) });
    equations.output(this.speed, speed, 1);
  }

  beginPiece({ lane }: LanePose): void {
    lane.set(this.way, Math.sign(this.joint.jointVelocity(lane)));
  }

  /** From rest, the first term that is not 0 tells the way, and does so before the square has any. */
  isWrong(lane: Lane, terms: number): boolean {
    return lane.get(this.way) !== leadingSign(lane, this.speed, terms - 1);
  }

  correct(lane: Lane, terms: number): void {
    lane.set(this.way, leadingSign(lane, this.speed, terms - 1));
  }

  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    const way = lane.get(this.way);
    const switchSeconds = firstNegative(lane, this.speed, way, 0, terms, seconds);
    if (switchSeconds === Infinity) return Infinity;
    const topSpeed = way * lane.term(this.speed, 0) + greatestChange(lane, this.speed, terms, seconds);
    return this.joint.drag * topSpeed * topSpeed * seconds < NEGLIGIBLE_SPEED ? Infinity : switchSeconds;
  }

  endPiece(lane: Lane, _seconds: number, hasSwitched: boolean | undefined): void {
    if (hasSwitched) this.joint.stopJoint(lane);
  }
}
