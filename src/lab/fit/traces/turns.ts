// An angle is written only to within whole turns, and a tracker may take a rod's one end for the other. Neighbouring
// values give a first reading of both, which is good enough to fit. The model then has the last word.
import { median, range } from 'd3-array';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';
import type { Channel } from '../../recordings/recording.js';
import type { Trace } from '../residual-model.js';
import { gapsIn, keeping, sampleOf } from '../search/signal-estimates.js';

const TURN = 2 * Math.PI;
/** rad. Between neighbouring values: what is a wrap, what may be a flip, and the most that the steps around one may be. */
const STEPS = { wrap: 4, flip: 2.2, aroundFlip: 0.8 };
const NEIGHBOUR_COUNT = 5;
const ARC_COUNT = 72;
/** rad. A model that usually misses by more cannot tell a flip, and a flip misses half a turn by less than the second. */
const MOST_USUAL_MISS = 0.15;
const MOST_MISS_OF_FLIP = Math.PI / 4;

/** With an angle's wraps and flips undone, as far as its own values tell. */
export function continuous<Each extends Channel>(channel: Each): Each & Pick<Trace, 'gapTimes'> {
  if (channel.kind !== 'angle') return channel;
  const gaps = gapsIn(channel.times);
  const values = unflipped(channel.values, gaps);
  const isSmooth = (angles: Channel['values']) =>
    angles.every((angle, at) => at === 0 || Math.abs(angle - angles[at - 1]) < STEPS.wrap || gaps.has(at));
  const gapTimes = [...gaps].map((at) => channel.times[at]);
  if (gaps.size === 0 && isSmooth(values)) return { ...channel, values };
  return { ...channel, gapTimes, values: [withinOneTurn(values), values].find(isSmooth) ?? unwrapped(values) };
}

/** Between two gaps, the frames that face the way that most do are taken to be right. */
function unflipped(values: Channel['values'], gaps: Set<number>): Channel['values'] {
  const stepAt = (at: number) => Math.abs(wrappedAngle(values[at] - values[at - 1]));
  const isFlipAt = (at: number) =>
    stepAt(at) > STEPS.flip &&
    (median(range(at - NEIGHBOUR_COUNT, at + NEIGHBOUR_COUNT + 1), stepAt) ?? 0) < STEPS.aroundFlip;
  const sides = new Uint8Array(values.length);
  let [start, turnedCount] = [0, 0];
  for (let at = 1; at <= values.length; at++) {
    if (at < values.length && !gaps.has(at)) {
      turnedCount += sides[at] = sides[at - 1] ^ Number(isFlipAt(at));
      continue;
    }
    if (2 * turnedCount > at - start) for (let each = start; each < at; each++) sides[each] ^= 1;
    [start, turnedCount] = [at, 0];
  }
  if (!sides.includes(1)) return values;
  let before = values[sides.indexOf(0)];
  return values.map((value, at) => (before = sides[at] ? before + wrappedAngle(value + Math.PI - before) : value));
}

/** A pendulum that never goes over the top leaves an arc of the circle empty, and the turn is cut in the widest such. */
function withinOneTurn(values: Channel['values']): Channel['values'] {
  const isVisited = new Array<boolean>(ARC_COUNT).fill(false);
  for (const value of values)
    isVisited[Math.floor(ARC_COUNT * (value / TURN - Math.floor(value / TURN))) % ARC_COUNT] = true;
  let [emptyCount, widestCount, cut] = [0, 0, 0];
  for (let arc = 0; arc < 2 * ARC_COUNT; arc++) {
    emptyCount = isVisited[arc % ARC_COUNT] ? 0 : emptyCount + 1;
    if (emptyCount > widestCount) [widestCount, cut] = [emptyCount, (TURN * (arc + 1 - emptyCount / 2)) / ARC_COUNT];
  }
  const turnsOf = (value: number) => Math.floor((value - cut) / TURN);
  return values.map((value) => value - TURN * (turnsOf(value) - turnsOf(values[0])));
}

function unwrapped(values: Channel['values']): Channel['values'] {
  let before = values[0];
  return values.map((value) => (before = value + TURN * Math.round((before - value) / TURN)));
}

/**
 * The trace with each angle as it was written, in the turn that the model is in, and with no frame that is half a turn
 * from it. `modelled` has the zero in it. A model that does not follow changes nothing.
 */
export function inModelsTurns(written: Trace, tried: Trace, modelled: Float64Array) {
  const missAt = (at: number) => wrappedAngle(written.values[at] - modelled[at]);
  const isFollowed = () => (median(sampleOf(modelled), (at) => Math.abs(missAt(at))) ?? 0) < MOST_USUAL_MISS;
  if (written.kind !== 'angle' || !isFollowed()) return { trace: tried, flippedLines: [] };
  const isFlipped = (at: number) => Math.PI - Math.abs(missAt(at)) < MOST_MISS_OF_FLIP;
  const flippedLines = [...written.lines.filter((_, at) => isFlipped(at))];
  const turnedAt = (value: number, at: number) => value + TURN * Math.round((modelled[at] - value) / TURN);
  const isSame = written.values.every((value, at) => Math.abs(turnedAt(value, at) - tried.values[at]) < 1e-9);
  if (isSame && flippedLines.length === 0) return { trace: tried, flippedLines };
  const turned = { ...written, values: written.values.map(turnedAt) };
  return { trace: keeping(turned, (at) => !isFlipped(at)), flippedLines };
}

/** The lines after the gaps in which an angle moved by over half a turn. */
export const linesAfterHiddenTurns = ({ kind, times, values, lines }: Trace): number[] =>
  kind === 'angle'
    ? [...gapsIn(times)].filter((at) => Math.abs(values[at] - values[at - 1]) > Math.PI).map((at) => lines[at])
    : [];
