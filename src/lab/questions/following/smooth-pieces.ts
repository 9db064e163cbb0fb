// Halves a stretch of flight until a formula is a polynomial on each piece, to rounding. Its values alone could hide
// a spike between two nodes. So every step of it must be smooth there, with its operand clear of that step's corner or
// pole, and moving too little to step over anything.
import { refusal } from '../../../core/basics/errors.js';
import { operate, slotOf, type Subject, timeAt, valuesAt } from '../formula-values.js';
import type { Formula, Step } from '../read-formulas.js';
import { Fit, NODES } from './chebyshev.js';

export interface Piece {
  fromSeconds: number;
  toSeconds: number;
  startValue: number;
  fit: Fit;
  /** What rounding can add to the formula's value. */
  noise: number;
}

/** A corner or a jump is left inside a piece as short as this. */
const SHORTEST_SECONDS = 1e-15;
const BESIDE_A_JUMP_SECONDS = 2e-15;
const ROUNDING = 2e-14;
/** The size of the numbers that a state is worked out from, where that is not 1. */
const STATE_SCALES: Partial<Record<string, number>> = {
  x: 100,
  y: 100,
  length: 100,
  stretch: 100,
  stretchVelocity: 100,
};
/** States are noisier after very many turns. So the tolerance grows once a stretch has taken this many tries. */
const STRICT_TRIES = 256;
const MOST_TRIES = 50_000;

/** In order. Throws on reaching a moment at which the formula is not finite. */
export function* smoothPieces(
  formula: Formula,
  subject: Subject,
  fromSeconds: number,
  toSeconds: number,
): Generator<Piece> {
  const last = formula.steps.length - 1;
  const waiting = spansBetweenJumps(formula, subject, fromSeconds, toSeconds).reverse();
  for (let span, tries = 0; (span = waiting.pop()); tries++) {
    const [from, to] = span;
    const rows = NODES.map((node) => valuesAt(formula, subject, node === 1 ? to : from + node * (to - from)));
    const { fit, noise, verdict } = judge(formula, rows, 1 + Math.floor(tries / STRICT_TRIES) ** 2);
    const isShortest = to - from <= SHORTEST_SECONDS;
    if (tries > MOST_TRIES || (isShortest && verdict === 'infinite')) {
      const problem = tries > MOST_TRIES ? 'changes too fast to be followed' : 'is not finite';
      throw refusal(`${formula.title} ${problem} at ${Number(timeAt(subject.world, from).toPrecision(12))} s`);
    }
    if (verdict === 'smooth' || isShortest)
      yield { fromSeconds: from, toSeconds: to, startValue: rows[0][last], fit, noise };
    else waiting.push([(from + to) / 2, to], [from, (from + to) / 2]);
  }
}

/** Its turning points and then its end, in seconds into the tick. */
export function landmarksOf({ fit, noise, fromSeconds, toSeconds }: Piece): number[] {
  const turns = fit.reach > noise ? fit.turningPoints() : [];
  return [...turns.map((share) => fromSeconds + share * (toSeconds - fromSeconds)), toSeconds];
}

function spansBetweenJumps(
  formula: Formula,
  subject: Subject,
  fromSeconds: number,
  toSeconds: number,
): [number, number][] {
  const jumps = formula.steps
    .flatMap(
      (step) =>
        (step.kind === 'state' && subject.world.bodies.assemblyOf(slotOf(subject, step, formula))?.jumpSeconds()) || [],
    )
    .filter((seconds) => seconds > fromSeconds && seconds < toSeconds);
  const starts = [fromSeconds, ...new Set(jumps)].sort((p, q) => p - q);
  return starts.map((start, at) => [
    start,
    at + 1 < starts.length ? Math.max(start, starts[at + 1] - BESIDE_A_JUMP_SECONDS) : toSeconds,
  ]);
}

type Verdict = 'smooth' | 'rough' | 'infinite';

/** `rows` has every step's value at each node. */
function judge({ steps }: Formula, rows: number[][], slack: number): { fit: Fit; noise: number; verdict: Verdict } {
  const fits: Fit[] = [];
  const noises: number[] = [];
  let verdict: Verdict = 'smooth';
  for (const [place, step] of steps.entries()) {
    const fit = new Fit(rows.map((row) => row[place]));
    const size = Math.abs(fit.middle) + fit.reach;
    const own =
      step.kind === 'state' ? slack * ROUNDING * (size + (STATE_SCALES[step.name] ?? 1)) : 4 * Number.EPSILON * size;
    fits.push(fit);
    noises.push(own + (step.a < 0 ? 0 : noisePassedOn(step, rows, noises)));
    const found = !Number.isFinite(size) ? 'infinite' : step.a < 0 ? 'smooth' : judgeOperands(step, fits, noises);
    if (found === 'infinite') verdict = found;
    else if (verdict === 'smooth' && (found === 'rough' || (fit.doubt > noises[place] && step.kind !== 'sign')))
      verdict = 'rough';
  }
  return { fit: fits[steps.length - 1], noise: noises[steps.length - 1], verdict };
}

function noisePassedOn({ kind, a, b }: Step, rows: number[][], noises: number[]): number {
  if (kind === 'sign') return 0;
  const changeAt = (row: number[]): number => {
    const value = operate(kind, row[a], row[b]);
    const ofFirst = Math.abs(operate(kind, row[a] + noises[a], row[b]) - value) || 0;
    return a === b ? ofFirst : ofFirst + (Math.abs(operate(kind, row[a], row[b] + noises[b]) - value) || 0);
  };
  return Math.max(changeAt(rows[0]), changeAt(rows[rows.length - 1]));
}

function judgeOperands({ kind, a, b }: Step, fits: Fit[], noises: number[]): Verdict {
  const { middle, reach } = fits[a];
  const clearOf = (distance: number, moved: number, otherwise: Verdict): Verdict =>
    Math.abs(distance) > 2 * moved ? 'smooth' : otherwise;
  const corner = (distance: number, moved: number): Verdict =>
    moved <= noises[a] + noises[b] ? 'smooth' : clearOf(distance, moved, 'rough');
  const other = fits[b];
  // prettier-ignore
  switch (kind) {
    case 'abs': case 'sign': case 'sqrt': return corner(middle, reach);
    case 'min': case 'max': return corner(middle - other.middle, fits[a].reachApartFrom(other));
    case '/': return clearOf(other.middle, other.reach, 'infinite');
    case 'log': return clearOf(middle, reach, 'infinite');
    case 'tan': return clearOf(operate('cos', middle, 0), reach, 'infinite');
    case 'sin': case 'cos': return clearOf(2, reach, 'rough');
    case 'atan': case 'tanh': return clearOf(Math.max(1, Math.abs(middle)), reach, 'rough');
    case 'exp': return clearOf(Math.max(2, -middle), reach, 'rough');
    case '^':
      if (other.reach === 0 && [0, 1, 2, 3, 4].includes(other.middle)) return 'smooth';
      if (other.middle < 0 && clearOf(middle, reach, 'infinite') === 'infinite') return 'infinite';
      return other.reach > 1 ? 'rough' : corner(middle, reach);
    default: return 'smooth';
  }
}
