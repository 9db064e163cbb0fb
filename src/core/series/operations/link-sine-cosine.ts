// The unit vector (sin θ, −cos θ) along a link, and its acceleration, which is called the arm:
//   arm = (θ′·(cos θ, sin θ))′
// Term k of the arm holds term k of θ″ only as θ″ₖ·(cos θ, sin θ)₀, and gives term k + 2 of the sine and the cosine. So
// all four series cost two products.
import { Sequence, Series, type Differentiator, type Term } from '../series.js';
import type { Value } from '../instruction-tape.js';
import { negative, times } from './arithmetic.js';
import { rate, SecondIntegral } from './calculus.js';
import { atStart } from './constants.js';

export interface Turning {
  angle: Series;
  speed: Series;
  acceleration: Series;
}

export class Direction {
  readonly sin: Projection;
  readonly cos: Projection;
  readonly arm: { x: Series; y: Series };

  constructor(
    readonly turning: Turning,
    startSin: Series,
    startCos: Series,
  ) {
    const startSpeed = atStart(turning.speed);
    this.sin = new Projection(this, startSin, times(startSpeed, startCos), 1);
    this.cos = new Projection(this, startCos, negative(times(startSpeed, startSin)), -1);
    this.arm = { x: new Arm(turning, this.cos), y: new Arm(turning, this.sin) };
    this.sin.define(this.arm.x);
    this.cos.define(this.arm.y);
  }
}

/** The sine or the cosine. */
class Projection extends SecondIntegral {
  constructor(
    private readonly direction: Direction,
    start: Series,
    startRate: Series,
    sign: 1 | -1,
  ) {
    super(start, startRate, sign);
  }

  /** Its derivative with respect to the angle. */
  get turned(): Series {
    const { sin, cos } = this.direction;
    return this === sin ? cos : negative(sin);
  }

  override derivative(d: Differentiator): Series {
    return times(d(this.direction.turning.angle), this.turned);
  }
}

/** All of an arm's term that the terms before it settle. */
class Swing extends Sequence {
  constructor(
    private readonly speed: Series,
    private readonly projection: Series,
  ) {
    super([speed, projection], 1, { isConstant: false, known: 0 });
  }

  term(n: Term): Value {
    const { speed, projection } = this;
    const { tape } = n;
    const newest = tape.multiply(n.first(speed), n.of(projection, 1));
    return tape.multiply(n.order(1), tape.add(n.convolve(tape.zero, speed, projection, 1), newest));
  }
}

/** (θ′·p)′, for a projection p. */
class Arm extends Series {
  private readonly swing: Swing;

  constructor(
    private readonly turning: Turning,
    private readonly projection: Projection,
  ) {
    const swing = new Swing(turning.speed, projection);
    super([swing, turning.acceleration]);
    this.swing = swing;
  }

  term(n: Term): Value {
    return n.tape.add(n.of(this.swing), n.tape.multiply(n.of(this.turning.acceleration), n.first(this.projection)));
  }

  /** It is −(∂p/∂θ)″, whose derivative takes no product beyond that of the projection's own. */
  derivative(d: Differentiator): Series {
    return negative(rate(rate(d(this.projection.turned))));
  }
}
