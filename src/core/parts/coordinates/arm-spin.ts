// What an arm has beyond a cart. Its pendulums swing in a plane that turns with it, so each mass at x in that plane adds
// ½·mass·(x·φ′)² to the kinetic energy. With J the sum of mass·x², the arm then needs the torque (J·φ′)′, and every mass
// is pulled outward by mass·x·φ′².
import { Motion } from '../../basics/physics/body-motion.js';
import type { Energies } from '../../basics/physics/energy-ledger.js';
import { minus, negative, plus, squared, sum, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import { atStart, ONE, ZERO } from '../../series/operations/constants.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Equations, Part } from '../part.js';
import type { Pose } from '../pose.js';
import type { Coordinate } from './coordinate.js';
import type { Link } from './pendulum-link.js';

const tip = new Motion();

export class ArmSpin implements Part {
  readonly topology = 'spin';
  /** For each link: its own mass, and that mass's two moments about its tip. */
  private readonly numbers: InputPort;

  constructor(
    private readonly arm: Coordinate,
    private readonly links: readonly Link[],
    ports: Ports,
  ) {
    arm.spin = this;
    this.numbers = ports.inputs.length;
    for (const { ownMass, tipMoment, tipInertia } of links) ports.inputs.push(ownMass, tipMoment, tipInertia);
  }

  express(equations: Equations): void {
    const { index, isPrescribed } = this.arm;
    const { speed } = equations.limb(index);
    const spin = squared(speed);
    const inertia = sum(
      this.links.map((link, place) => {
        const [mass, moment, own] = [0, 1, 2].map((at) => equations.number(this.numbers + 3 * place + at));
        const { tip, length, heading } = equations.limb(link.index);
        const outward = minus(times(mass, tip.x), times(moment, heading.y));
        const aboutTip = minus(times(own, heading.y), times(moment, tip.x));
        const aboutPivot = plus(times(length, outward), aboutTip);
        equations.pull(link.index, { x: times(spin, outward), y: ZERO }, { x: times(spin, aboutPivot), y: ZERO });
        return plus(times(tip.x, outward), times(heading.y, aboutTip));
      }),
    );
    const torque = rate(times(speed, inertia));
    equations.exertAtJoint(index, negative(torque));
    equations.addInertiaAtJoint(index, atStart(inertia));
    if (isPrescribed) equations.book('servoWork', { scale: ONE, a: torque, b: speed });
  }

  /** J. */
  inertiaIn(pose: Pose): number {
    let inertia = 0;
    for (const link of this.links) {
      const { pivotX: x, sin } = pose.tipOf(link, tip);
      inertia += x * (link.ownMass * x - 2 * link.tipMoment * sin) + link.tipInertia * sin * sin;
    }
    return inertia;
  }

  addEnergy(pose: Pose, out: Energies): void {
    const speed = pose.speedOf(this.arm);
    out.kinetic += 0.5 * this.inertiaIn(pose) * speed * speed;
  }
}
