// A straight, weightless spring. With d the span between its ends, ℓ² = d·d gives its length,
// τ·ℓ = stiffness·(ℓ − restLength) + damping·ℓ′ its tension for each cm, and τ·d its pull on the first end.
import type { Energies } from '../../basics/physics/energy-ledger.js';
import type { Motion } from '../../basics/physics/body-motion.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import { minus, negative, over, plus, root, squared, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import { literal, ZERO } from '../../series/operations/constants.js';
import { greatestChange } from '../../series/polynomial.js';
import type { Coordinate, Given } from '../coordinates/coordinate.js';
import { RADIANS_PER_CM, type Equations, type Part } from '../part.js';
import type { Pose } from '../pose.js';
import { ORIGIN, scaled, spareMotions } from '../series-vectors.js';

/** cm². Added under the root, it takes ends smoothly through each other, and is lost in rounding beyond a centimetre. */
const LEAST_SQUARED_LENGTH = 1e-16;

const NUMBERS = ['stiffness', 'damping', 'restLength', 'offset', 'anchorX', 'anchorY'] as const;

export class Spring implements Part {
  readonly topology: string;
  /** 1/s: of its own swing and decay. */
  readonly pace: number = 0;
  private readonly numbers: InputPort;
  private readonly length: OutputPort;

  constructor(
    private readonly id: string,
    /** The first end's link, and the second's unless that is an anchor. */
    private readonly links: readonly Coordinate[],
    private readonly given: Given<(typeof NUMBERS)[number]>,
    ports: Ports,
  ) {
    const [stiffness, damping] = [given('stiffness'), given('damping')];
    this.topology = `spring ${links.map(({ index }) => index).join(' ')}${damping === 0 ? '' : ' damped'}`;
    this.numbers = ports.inputs.length;
    for (const name of NUMBERS) ports.input(given(name));
    this.length = ports.output();
    for (const link of links) {
      const reach = link.length - given('offset');
      link.stiffness += stiffness * reach * reach;
      link.damping += damping * reach * reach;
      const inverseMass = (reach * reach) / link.inertia;
      this.pace = Math.max(this.pace, Math.sqrt(stiffness * inverseMass) + damping * inverseMass);
    }
  }

  /** For when it is too fast to follow. */
  get tooStiff(): string {
    const { id, given } = this;
    return `spring ${JSON.stringify(id)}, with stiffness ${given('stiffness')} and damping ${given('damping')}, is too stiff to follow; soften it, or give its pendulums more mass`;
  }

  express(equations: Equations): void {
    const [stiffness, damping, restLength, offset, x, y] = NUMBERS.map((_, at) => equations.number(this.numbers + at));
    const ends = this.links.map(({ index }) => {
      const { pivot, length, heading } = equations.limb(index);
      const reach = minus(length, offset);
      return { index, pivot, reach, along: scaled(reach, heading) };
    });
    const [from, to = { pivot: { x, y }, along: ORIGIN }] = ends;
    // Pivots and arms are subtracted apart, so that a small swing far from the origin keeps its digits.
    const span = {
      x: plus(minus(to.pivot.x, from.pivot.x), minus(to.along.y, from.along.y)),
      y: minus(minus(to.pivot.y, from.pivot.y), minus(to.along.x, from.along.x)),
    };
    const length = root(plus(squared(span.x), squared(span.y), literal(LEAST_SQUARED_LENGTH)));
    const isDamped = this.given('damping') !== 0;
    const tension = plus(times(stiffness, minus(length, restLength)), isDamped ? rate(length, damping) : ZERO);
    const pull = scaled(over(tension, length), span);
    ends.forEach(({ index, reach }, end) => {
      const force = end === 0 ? pull : { x: negative(pull.x), y: negative(pull.y) };
      equations.pull(index, force, scaled(reach, force));
    });
    equations.follow(1, RADIANS_PER_CM, length);
    equations.output(this.length, length, 1);
    const lengthening = rate(length);
    if (isDamped) equations.book('dampingLoss', { scale: damping, a: lengthening, b: lengthening });
  }

  /** A length's series would run on through 0 where the length itself turns back, so it may not halve within a piece. */
  trustedSeconds(lane: Lane, terms: number, wantedSeconds: number): number {
    let seconds = wantedSeconds;
    while (greatestChange(lane, this.length, terms, seconds) > lane.term(this.length, 0) / 2) seconds /= 2;
    return seconds;
  }

  addEnergy(pose: Pose, out: Energies): void {
    const { given } = this;
    const start = this.endIn(pose, 0);
    const end = this.links.length > 1 ? this.endIn(pose, 1) : undefined;
    const x = (end?.pivotX ?? given('anchorX')) - start.pivotX;
    const y = (end?.pivotY ?? given('anchorY')) - start.pivotY;
    const extension = Math.sqrt(x * x + y * y + LEAST_SQUARED_LENGTH) - given('restLength');
    out.spring += 0.5 * given('stiffness') * extension * extension;
  }

  /** With its pivot where the spring is tied. */
  private endIn(pose: Pose, end: 0 | 1): Motion {
    const link = this.links[end];
    const reach = link.length - this.given('offset');
    const motion = pose.motionOf(link, spareMotions[end]);
    motion.pivotX += reach * motion.sin;
    motion.pivotY -= reach * motion.cos;
    return motion;
  }
}
