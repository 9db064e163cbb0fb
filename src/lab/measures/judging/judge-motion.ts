// What a pendulum's motion is, and its period if it has one. Every front asks here.
//
// A pendulum that is alone has one freedom, so each of its swings or turns is a true one. A driven one has the period
// after which its state repeats. Any other has a period only if its latest landmarks show a rhythm.
import { cyclesToRepeat, type CycleState, MOST_REPEAT_CYCLES } from './settled-drive-cycles.js';
import { isSmoothSwing, isSmoothTurning, lengthOfPattern, rangeOf } from './regular-rhythm.js';
import { TURN_RAD } from '../../../core/basics/physics/unit-factors.js';
import type { Landmark, Measures, Presence, Swing } from '../../../core/model/swing-types.js';

/** So many landmarks are judged, if there are that many. Beyond them, the first half of a run is left for it to settle. */
const LEAST_JUDGED_COUNT = 7;
/** A swing that ended more than so many periods ago no longer counts. */
const RECENT_PERIODS = 2;
/** A period within this share of a drive's is taken to follow it. */
const IN_STEP = 0.05;

export interface Evidence {
  /** The latest, oldest first. */
  landmarks: readonly Landmark[];
  /** How many there were in all, and since an event last changed its mechanism. */
  count: number;
  countSinceChange: number;
  mostJudgedCount: number;
  presence: Presence;
  /** Since that change, nothing has acted on it but steady forces and fixed obstacles. */
  isAlone: boolean;
  /** Something can take energy from it. Otherwise a swing that shrinks is part of a beat. */
  mayFade: boolean;
  /** Its latest states once a drive cycle, if it is driven at one frequency. */
  cycles: { hertz: number; states: readonly CycleState[] } | undefined;
}

export function judgeMotion(evidence: Evidence): Measures {
  const { cycles } = evidence;
  // A drive that does not complete a cycle gives nothing to compare.
  return cycles && cycles.states.length > 1 ? drivenMotionOf(evidence, cycles) : freeMotionOf(evidence);
}

function drivenMotionOf(evidence: Evidence, { hertz, states }: NonNullable<Evidence['cycles']>): Measures {
  const { landmarks, presence } = evidence;
  const within = (cycleCount: number) => landmarks.filter(({ time }) => time >= presence.time - cycleCount / hertz);
  const repeatCycles = cyclesToRepeat(states, { hertz, sizeRad: rangeOf(within(MOST_REPEAT_CYCLES)) / 2 || 1 });
  if (repeatCycles === 0) return { ...(ownMotionOf(evidence, hertz) ?? withNoPeriod(evidence)), repeatCycles };
  const period = repeatCycles / hertz;
  const repeat = { repeatCycles, repeatPeriod: period };
  const advanceRad = states[states.length - 1][0] - states[states.length - 1 - repeatCycles][0];
  if (Math.abs(advanceRad) > Math.PI) return { motion: 'rotating', period, ...repeat };
  // A reversal at the very end may not have shown yet, so this reaches back into the repeat before.
  const amplitude = rangeOf(within(repeatCycles + 0.5)) / 2;
  if (amplitude > 0) return { motion: 'swinging', period, amplitude, ...repeat };
  return { motion: presence.isAtRest ? 'at-rest' : 'no-whole-swing', ...repeat };
}

/** A drive that barely ruffles a swing or a spin leaves it its own period. One at the drive's pace has yet to settle. */
function ownMotionOf(evidence: Evidence, hertz: number): Swing | undefined {
  const { landmarks, countSinceChange, mayFade } = evidence;
  const judged = landmarks.slice(-judgedCountOf(countSinceChange, evidence));
  if (countSinceChange < LEAST_JUDGED_COUNT || !(isSmoothTurning(judged) || isSmoothSwing(judged, mayFade)))
    return undefined;
  const own = freeMotionOf(evidence);
  return own.period !== undefined && Math.abs(own.period * hertz - 1) > IN_STEP ? own : undefined;
}

function judgedCountOf(count: number, { mostJudgedCount }: Evidence): number {
  return Math.min(count, mostJudgedCount, Math.max(LEAST_JUDGED_COUNT, Math.ceil(count / 2)));
}

function freeMotionOf(evidence: Evidence): Swing {
  const { landmarks, presence, countSinceChange, mayFade } = evidence;
  const turn = presence.isMoving ? latestTurnOf(landmarks) : undefined;
  const latest = turn ?? latestSwingOf(landmarks);
  const sinceChange = landmarks.slice(Math.max(0, landmarks.length - countSinceChange));
  const hasCycleSinceChange = (turn ? latestTurnOf : latestSwingOf)(sinceChange) !== undefined;
  const count = hasCycleSinceChange ? countSinceChange : evidence.count;
  const judged = landmarks.slice(-judgedCountOf(count, evidence));
  const isAlone = evidence.isAlone && (hasCycleSinceChange || countSinceChange === evidence.count);
  const isSmooth = isAlone || (turn ? isSmoothTurning(judged) : isSmoothSwing(judged, mayFade));
  const found = latest && isSmooth ? latest : patternOf(judged);
  if (!found && !isAlone) return withNoPeriod(evidence);
  if (found && (found === turn || presence.time - found.endTime < RECENT_PERIODS * found.period)) {
    const { motion, period, amplitude } = found;
    return amplitude === undefined ? { motion, period } : { motion, period, amplitude };
  }
  return { motion: presence.isAtRest ? 'at-rest' : 'no-whole-swing' };
}

function withNoPeriod({ landmarks, presence }: Evidence): Swing {
  if (presence.isAtRest) return { motion: 'at-rest' };
  const hasMadeCycle = landmarks.length > 3 || (latestTurnOf(landmarks) ?? latestSwingOf(landmarks)) !== undefined;
  return { motion: hasMadeCycle ? 'irregular' : 'no-whole-swing' };
}

type Cycle = Swing & { period: number; endTime: number };

function latestTurnOf(landmarks: readonly Landmark[]): Cycle | undefined {
  if (landmarks.length < 2) return undefined;
  const [start, end] = landmarks.slice(-2);
  const turns = Math.round(Math.abs(end.angle - start.angle) / TURN_RAD);
  if (start.isReversal || end.isReversal || turns === 0) return undefined;
  return { motion: 'rotating', period: (end.time - start.time) / turns, endTime: end.time };
}

function latestSwingOf(landmarks: readonly Landmark[]): Cycle | undefined {
  const reversals = landmarks.filter(({ isReversal }) => isReversal);
  if (reversals.length < 3) return undefined;
  const [start, middle, end] = reversals.slice(-3);
  const amplitude = Math.abs(end.angle - middle.angle) / 2;
  return { motion: 'swinging', period: end.time - start.time, amplitude, endTime: end.time };
}

/** Several unlike swings or turns, which come again and again. */
function patternOf(landmarks: readonly Landmark[]): Cycle | undefined {
  const length = lengthOfPattern(landmarks);
  if (length === undefined) return undefined;
  const pattern = landmarks.slice(-length - 1);
  const [start, end] = [pattern[0], pattern[length]];
  const cycle = { period: end.time - start.time, endTime: end.time };
  return Math.abs(end.angle - start.angle) > Math.PI
    ? { motion: 'rotating', ...cycle }
    : { motion: 'swinging', ...cycle, amplitude: rangeOf(pattern) / 2 };
}
