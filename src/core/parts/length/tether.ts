// A string that does not stretch. It is taut while its stretch and the stretch's rate are exactly 0, and then locks that
// coordinate for as long as it takes a pull to do so. So, like a stuck joint, tautness is no state of its own.
// The flight snaps one that reaches its length on the way out.
//
// Damping, drag and friction act only while it is taut. Where they are what makes it slack, and their absence what makes it taut,
// it hovers between the two: it is then slack but still damped, for a moment at a time.
import { minus, times } from '../../series/operations/arithmetic.js';
import { ONE } from '../../series/operations/constants.js';
import { FIRST_ONLY } from '../../series/graph-to-tape.js';
import { firstNegative } from '../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Series } from '../../series/series.js';
import { HOLD_SLACK_SHARE, type Sticking } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import type { Equations, Expressions, Guard, Solved } from '../part.js';
import type { LanePose } from '../pose.js';
import type { StretchLaw } from './elastic.js';
import type { Radial } from './radial.js';

const HOVER_SECONDS = 1e-4;

export class Tether implements StretchLaw, Guard {
  static readonly energyTerms = { snapLoss: { brief: 'snapping strings', label: 'Strings that snap taut' } };

  readonly topology = 'tether';
  readonly guards = [this];
  private readonly sticking: Sticking;
  /** 1 while those losses act. */
  private readonly grip: InputPort;
  /** How often it has been found slack for this piece. */
  private readonly releases: InputPort;
  private readonly position: OutputPort;
  private readonly hold: OutputPort;
  private readonly smooth: OutputPort;

  constructor(
    readonly stretch: Radial,
    readonly restitution: number,
    private readonly tension: OutputPort,
    ports: Ports,
  ) {
    const freedom = ports.input(1);
    this.sticking = stretch.sticking = { way: freedom, freedom, slipSeconds: ports.input() };
    [this.grip, this.releases] = [ports.input(), ports.input()];
    [this.position, this.hold, this.smooth] = [ports.output(), ports.output(), ports.output()];
  }

  tautnessIn(expressions: Expressions): Series {
    return expressions.number(this.grip);
  }

  express(equations: Equations): void {
    const { index } = this.stretch;
    equations.lockJoint(index, equations.number(this.sticking.freedom));
    equations.output(this.position, equations.limb(index).position, 2);
    equations.book('snapLoss');
  }

  observe(solved: Solved): void {
    const { index } = this.stretch;
    const hold = solved.holdingForce(index);
    solved.output(this.hold, hold, 0);
    solved.output(this.smooth, solved.smoothResidual(index), FIRST_ONLY);
    solved.output(this.tension, times(minus(solved.number(this.sticking.freedom), ONE), hold), FIRST_ONLY);
  }

  beginPiece({ lane }: LanePose): void {
    this.shorten(lane, false);
    lane.set(this.sticking.freedom, Number(!this.standsAtLength(lane)));
    lane.set(this.grip, Number(this.isTaut(lane)));
    lane.set(this.releases, 0);
  }

  isWrong(lane: Lane): boolean {
    if (this.isTaut(lane)) return lane.term(this.hold, 0) > this.slack(lane);
    return this.standsAtLength(lane) && lane.term(this.position, 2) > 0;
  }

  correct(lane: Lane): void {
    const wasTaut = this.isTaut(lane);
    lane.set(this.releases, lane.get(this.releases) + Number(wasTaut));
    lane.set(this.sticking.freedom, Number(wasTaut));
    lane.set(this.grip, Number(!wasTaut || lane.get(this.releases) > 2));
  }

  trustedSeconds(lane: Lane, _terms: number, seconds: number): number {
    return this.isTaut(lane) || lane.get(this.grip) === 0 ? seconds : Math.min(seconds, HOVER_SECONDS);
  }

  /** When it would have to push, or comes to its length. */
  secondsToSwitch(lane: Lane, terms: number, seconds: number): number {
    return this.isTaut(lane)
      ? firstNegative(lane, this.hold, -1, 2 * this.slack(lane), terms - 1, seconds)
      : firstNegative(lane, this.position, -1, 0, terms + 1, seconds);
  }

  endPiece(lane: Lane, seconds: number, hasSwitched: boolean | undefined): void {
    if (this.isTaut(lane)) return;
    lane.set(this.sticking.slipSeconds, lane.get(this.sticking.slipSeconds) + seconds);
    this.shorten(lane, hasSwitched === true);
  }

  /** Rounding must not leave it beyond its length. */
  private shorten(lane: Lane, isAtLength: boolean): void {
    const port = this.stretch.firstPort + PORT.position;
    if (isAtLength || lane.get(port) > 0) lane.set(port, 0);
  }

  private isTaut(lane: Lane): boolean {
    return lane.get(this.sticking.freedom) === 0;
  }

  private standsAtLength(lane: Lane): boolean {
    const { firstPort } = this.stretch;
    return lane.get(firstPort + PORT.position) === 0 && lane.get(firstPort + PORT.velocity) === 0;
  }

  private slack(lane: Lane): number {
    return HOLD_SLACK_SHARE * (this.stretch.weight + Math.abs(lane.term(this.smooth, 0)));
  }
}
