// A rod that is a spring, with the tension stiffness·stretch + damping·stretch′. As a string it has that tension only
// while both it and the stretch are above 0.
import type { Energies } from '../../basics/physics/energy-ledger.js';
import { minus, negative, plus, times } from '../../series/operations/arithmetic.js';
import { ONE } from '../../series/operations/constants.js';
import type { InputPort, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Series } from '../../series/series.js';
import type { Given } from '../coordinates/coordinate.js';
import type { Equations, Expressions, NameOf, Part, Step } from '../part.js';
import type { LanePose, Pose } from '../pose.js';
import { SignSwitch, stepOf } from '../sign-switch.js';
import type { LengthField } from './length-fields.js';
import type { Radial } from './radial.js';
import { FIRST_ONLY } from '../../series/graph-to-tape.js';

/** What decides a stretch. */
export interface StretchLaw extends Part {
  /** 1 while it is taut, and 0 while it is slack. */
  tautnessIn(expressions: Expressions): Series;
}

export class Elastic implements StretchLaw {
  readonly topology: string;
  /** Of a string: the stretch's sign and, if it is damped, the tension's. */
  readonly guards: readonly SignSwitch[];
  private readonly stiffness: number;
  private readonly damping: number;
  private readonly numbers: InputPort;

  constructor(
    private readonly stretch: Radial,
    given: Given<LengthField>,
    private readonly tension: OutputPort,
    ports: Ports,
  ) {
    this.stiffness = given('stiffness');
    this.damping = given('stretchDamping');
    this.numbers = ports.input(this.stiffness);
    ports.input(this.damping);
    const switchCount = given('string') === 0 ? 0 : this.damping === 0 ? 1 : 2;
    this.guards = Array.from({ length: switchCount }, () => new SignSwitch(ports));
    this.topology = `elastic ${switchCount}${this.damping === 0 ? '' : ' damped'}`;
    stretch.stiffness += this.stiffness;
    stretch.damping += this.damping;
  }

  /** Damping begins at a stroke as a string goes taut. */
  get steps(): readonly Step[] {
    return this.guards.slice(0, 1);
  }

  tautnessIn(expressions: Expressions): Series {
    return this.guards.length === 0 ? ONE : stepOf(expressions.number(this.guards[0].sign));
  }

  express(equations: Equations): void {
    const { index } = this.stretch;
    const { position, speed } = equations.limb(index);
    const [stiffness, damping] = [equations.number(this.numbers), equations.number(this.numbers + 1)];
    const isDamped = this.damping !== 0;
    const ofSpring = times(stiffness, position);
    const whole = isDamped ? plus(ofSpring, times(damping, speed)) : ofSpring;
    const [taut = ONE, pulling = ONE] = this.guards.map((guard, at) =>
      stepOf(guard.express(equations, at === 0 ? position : whole)),
    );
    const share = times(taut, pulling);
    const tension = times(share, whole);
    equations.exertAtJoint(index, negative(tension));
    equations.output(this.tension, tension, FIRST_ONLY);
    if (!isDamped) return;
    equations.book('dampingLoss', { scale: times(share, damping), a: speed, b: speed, lead: 1 });
    // A string that shortens faster than it can pull loses what it held.
    if (pulling !== ONE)
      equations.book('dampingLoss', { scale: times(minus(share, taut), stiffness), a: position, b: speed, lead: 1 });
  }

  beginPiece(pose: LanePose): void {
    const stretch = pose.positionOf(this.stretch);
    this.guards.at(0)?.guess(pose.lane, stretch);
    this.guards.at(1)?.guess(pose.lane, this.stiffness * stretch + this.damping * pose.speedOf(this.stretch));
  }

  addEnergy(pose: Pose, out: Energies): void {
    const stretch = pose.positionOf(this.stretch);
    if (stretch > 0 || this.guards.length === 0) out.spring += 0.5 * this.stiffness * stretch * stretch;
  }

  suspicion(_pose: LanePose, nameOf: NameOf, pace: number): string | undefined {
    if (this.stretch.pace < pace) return undefined;
    return `${nameOf(this.stretch.link)}, with stiffness ${this.stiffness} and stretchDamping ${this.damping}, is too stiff to follow; soften it, or give it more mass`;
  }
}
