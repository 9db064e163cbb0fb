// abs, sign, min and max. Each is smooth for as long as one sign holds, and ends the piece where that changes.
import { minus, plus, times } from '../../series/operations/arithmetic.js';
import { ONE } from '../../series/operations/constants.js';
import type { InputPort, Lane, Ports } from '../../series/program-inputs-outputs.js';
import type { Equations } from '../part.js';
import { LanePose, type Pose } from '../pose.js';
import { SignSwitch, stepOf } from '../sign-switch.js';
import type { Node } from './formula-nodes.js';

/** A `sign` chatters if it flips so often in a row, each time this soon after the last; or this often in one leg. */
const MOST_QUICK_FLIPS = 8;
const QUICK_SECONDS = 1e-9;
const MOST_FLIPS = 1_000;

/** The switch of a `sign`. Only that makes a force jump, and so can push its own argument back at once. */
export class Relay extends SignSwitch {
  private readonly counts: Record<'lastSign' | 'sinceFlipSeconds' | 'quickFlips' | 'flips', InputPort>;

  constructor(ports: Ports) {
    super(ports);
    const port = () => ports.input();
    this.counts = { lastSign: port(), sinceFlipSeconds: port(), quickFlips: port(), flips: port() };
  }

  endPiece(lane: Lane, seconds: number): void {
    const { lastSign, sinceFlipSeconds, quickFlips, flips } = this.counts;
    if (lane.get(this.sign) !== lane.get(lastSign)) {
      lane.set(quickFlips, lane.get(sinceFlipSeconds) < QUICK_SECONDS ? lane.get(quickFlips) + 1 : 0);
      lane.set(flips, lane.get(flips) + 1);
      lane.set(lastSign, lane.get(this.sign));
      lane.set(sinceFlipSeconds, 0);
    }
    lane.set(sinceFlipSeconds, lane.get(sinceFlipSeconds) + seconds);
  }

  chatters(lane: Lane): boolean {
    return lane.get(this.counts.quickFlips) > MOST_QUICK_FLIPS || lane.get(this.counts.flips) > MOST_FLIPS;
  }
}

function signIn(pose: Pose, guard: SignSwitch, value: number, toBeGuessed: boolean): number {
  if (!(pose instanceof LanePose) || Number.isNaN(value)) return Math.sign(value);
  if (toBeGuessed) guard.guess(pose.lane, value);
  return pose.lane.get(guard.sign);
}

export function signNode(name: 'abs' | 'sign', a: Node, guard: SignSwitch): Node {
  return {
    topology: `${name}(${a.topology})`,
    valueIn(pose, toBeGuessed) {
      const value = a.valueIn(pose, toBeGuessed);
      return signIn(pose, guard, value, toBeGuessed) * (name === 'abs' ? value : 1);
    },
    seriesIn(equations: Equations) {
      const series = a.seriesIn(equations);
      return times(guard.express(equations, series), name === 'abs' ? series : ONE);
    },
  };
}

export function choiceNode(name: 'min' | 'max', a: Node, b: Node, guard: SignSwitch): Node {
  return {
    topology: `${name}(${a.topology},${b.topology})`,
    valueIn(pose, toBeGuessed) {
      const first = a.valueIn(pose, toBeGuessed);
      const second = b.valueIn(pose, toBeGuessed);
      const share = (1 + signIn(pose, guard, name === 'max' ? first - second : second - first, toBeGuessed)) / 2;
      return share * first + (1 - share) * second;
    },
    seriesIn(equations) {
      const [first, second] = [a.seriesIn(equations), b.seriesIn(equations)];
      const share = stepOf(guard.express(equations, name === 'max' ? minus(first, second) : minus(second, first)));
      return plus(times(share, first), times(minus(ONE, share), second));
    },
  };
}
