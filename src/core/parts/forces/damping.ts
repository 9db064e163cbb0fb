// A force against the joint's speed, in proportion to it. A lone pendulum has it too, so its field is among the simple ones.
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import type { Equations, Part } from '../part.js';
import { times } from '../../series/operations/arithmetic.js';

export class Damping implements Part {
  static readonly presence = 'damping';

  readonly topology = 'damping';
  private readonly coefficient: InputPort;

  constructor(
    private readonly joint: Coordinate,
    given: Given<'damping'>,
    ports: Ports,
  ) {
    const coefficient = given('damping') * joint.ownInertia;
    this.coefficient = ports.input(coefficient);
    joint.damping += coefficient;
  }

  express(equations: Equations): void {
    const { index } = this.joint;
    const scale = times(equations.number(this.coefficient), equations.tautness(index));
    const shape = equations.jointSpeed(index);
    equations.applyAtJoint(index, { term: 'dampingLoss', scale, shape, lead: 1 });
  }
}
