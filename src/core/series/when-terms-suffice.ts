// When the series have enough terms. They grow until their last two are negligible over the time wanted; if MOST_TERMS do
// not suffice, the time shrinks instead. Two are looked at since a motion from rest has every other term 0.
//
// A term counts against the share of a tick that its piece covers, so that a tick's error is the same however many
// pieces it takes, in the speeds as well as in the coordinates.
import { TICK_SECONDS } from '../basics/time.js';
import { LAST_BUT_ONE_OVER_LAST, LAST_TERM_RAD } from './shorten-piece-to-converge.js';
import { NEVER_WAITS, Sequence, type Series, type Term } from './series.js';
import type { Value } from './instruction-tape.js';

/** rad/s: the most for the last term kept, over the piece's length. */
export const LAST_TERM = LAST_TERM_RAD / TICK_SECONDS;
const LAST_TERM_BUT_ONE = LAST_BUT_ONE_OVER_LAST * LAST_TERM;

/** Series whose terms, added up and times `radians`, must become negligible. */
export interface Gauge {
  series: readonly Series[];
  radians: number;
}

class Recurrence extends Sequence {
  constructor(
    operands: readonly Sequence[],
    reach: number,
    private readonly rule: (n: Term, own: Sequence) => Value,
  ) {
    super(operands, reach, { isConstant: false, known: NEVER_WAITS });
  }

  term(n: Term): Value {
    return this.rule(n, this);
  }
}

function largest(least: Sequence, gauges: readonly Gauge[]): Sequence {
  const operands = [least, ...gauges.flatMap(({ series }) => series)];
  return new Recurrence(operands, 0, (n) => {
    const { tape } = n;
    return gauges.reduce((top, { series, radians }) => {
      const size = series.reduce((total, each) => tape.add(total, tape.apply('abs', n.of(each))), tape.zero);
      return tape.apply('max', top, tape.multiply(size, tape.constant(radians)));
    }, n.of(least));
  });
}

export interface Truncation {
  /** By order, the largest term of the coordinates, and of those and all else that is known one term less far. */
  last: Sequence;
  lastButOne: Sequence;
  /** At most 0 in a round that leaves enough terms. */
  excess: Sequence;
}

/** `pace` is that of a motion which is followed as closely as one of a radian, however small it is. */
export function truncationOf(
  gauges: readonly Gauge[],
  shorterGauges: readonly Gauge[],
  pace: Series,
  seconds: Series,
): Truncation {
  const least = new Recurrence([], 0, (n, own) => {
    const { tape } = n;
    return n.is(0)
      ? tape.one
      : tape.multiply(tape.multiply(n.of(own, -1), n.first(pace)), tape.divide(tape.one, n.order()));
  });
  const power = new Recurrence([], 0, (n, own) =>
    n.is(0) ? n.tape.one : n.tape.multiply(n.of(own, -1), n.first(seconds)),
  );
  const last = largest(least, gauges);
  const lastButOne = largest(last, shorterGauges);
  const excess = new Recurrence([lastButOne, power], 1, (n) => {
    const { tape } = n;
    const ofLast = tape.multiply(n.of(last, 2), tape.multiply(n.of(power), n.first(seconds)));
    return tape.apply(
      'max',
      tape.subtract(tape.multiply(n.of(lastButOne, 1), n.of(power)), tape.constant(LAST_TERM_BUT_ONE)),
      tape.subtract(ofLast, tape.constant(LAST_TERM)),
    );
  });
  return { last, lastButOne, excess };
}
