// The free legs of two assemblies of one topology, between the runs of their program: what
// dynamics/assembly/flight/fly-in-pieces.ts does, to the same bits, for as long as no guard can switch and nothing goes wrong.
// A lane in which either might happen is given up, with its bodies as they were.
'use lanes';
import { sinCos } from '../../../basics/physics/trig.js';
import { MAX_PACE } from '../../../dynamics/lone/speed-bounds.js';
import { phaseAfter } from '../../../parts/oscillator-phase.js';
import { coveredSeconds, LAST_TERM_RAD } from '../../../series/shorten-piece-to-converge.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../../../series/term-counts.js';
import { PAIR_CELL } from '../../memory-layout.js';
import { angle, cos, endAngle, endCos, endSeconds, endSin, endVelocity, sin, velocity } from '../columns.js';
import { Doubles, SPARE, startSeconds, topAcceleration, topSpeed } from '../columns.js';
import { motion } from '../flight/motion.js';
import { TICK_SECONDS, TICKS_PER_SECOND } from '../host-imports.js';
import { both, firstOf, lanesOf, pairOf, secondOf } from '../two-lane-helpers.js';
import { cell, greatestChange, inBoth, integral, mostOf, productIntegral, setCell, termOf } from './integrals.js';
import { Coordinate, Oscillator, plan, Sign, SteadyWork, Summand } from './workspace-layout.js';

/** Beyond so many, the JavaScript's own overhead no longer matters. */
const MOST_PIECES = 64.0;
/** A speed that may change by no more than this share of itself keeps its sign, whatever the rounding. */
const SAFE_SHARE = 0.999;
const LARGEST = 1e300;

/** The first is for the JavaScript: the terms that each lane took, or −1 if it was given up. Its work follows. */
const TERM_COUNT: i32 = PAIR_CELL;

class Flight {
  atSeconds!: number;
  untilSeconds!: number;
  tick!: number;
  pieceCount!: number;
  isFlying!: boolean;
  isSound!: boolean;
  /** Its reversals are wanted too. */
  isWatched!: boolean;
}

const flight = changetype<Flight>(memory.data(offsetof<Flight>(), 16));

/**
 * The workspace has their inputs. A flight that stops short of the tick's end is a look, and leaves its result only there.
 * Both of these return a bit for each lane that needs a run. @noinline
 */
export function beginPairFlight(tick: f64, untilSeconds: f64, isWatched: i32): i32 {
  flight.tick = pairOf(tick, tick);
  flight.untilSeconds = pairOf(untilSeconds, untilSeconds);
  flight.isWatched = inBoth(isWatched) > 0;
  flight.pieceCount = 0;
  for (let at = plan.coordinates; at < plan.oscillators; at += offsetof<Coordinate>()) {
    const coordinate = changetype<Coordinate>(at);
    const slots = cell(coordinate.position);
    const a = firstOf(slots) as i32;
    const b = secondOf(slots) as i32;
    flight.isSound = slots >= 0;
    flight.atSeconds = both(startSeconds, a, b);
    setCell(coordinate.slots, slots);
    setCell(coordinate.position, both(angle, a, b));
    setCell(coordinate.velocity, both(velocity, a, b));
    setCell(coordinate.topSpeed, 0);
    setCell(coordinate.topAcceleration, 0);
    if (inBoth(coordinate.isAngle) === 0) continue;
    setCell(coordinate.sin, both(sin, a, b));
    setCell(coordinate.cos, both(cos, a, b));
  }
  for (let at = TERM_COUNT; at <= TERM_COUNT + plan.workCount; at++) setCell(at, 0);
  return beginPiece();
}

/** @noinline */
export function goOnWithPairFlight(): i32 {
  const isFlying = flight.isFlying;
  let terms = inBoth(LEAST_TERMS as i32);
  let isShort = isFlying;
  for (let k = LEAST_TERMS - TERMS_AHEAD; k + TERMS_AHEAD < MOST_TERMS; k++) {
    isShort = isShort && !(cell((plan.excess + k) as i32) <= 0);
    if (!isShort) break;
    terms = isShort ? terms + 1 : terms;
  }
  const wantedSeconds = tickSeconds() - flight.atSeconds;
  let pieceEnd: number = tickSeconds();
  if (lanesOf(isShort) as bool) {
    const lastButOne = isShort ? cell((plan.lastButOne + MOST_TERMS - 1) as i32) : 0;
    const last = isShort ? cell((plan.last + MOST_TERMS) as i32) : 0;
    const covered = coveredSeconds(lastButOne, last, LAST_TERM_RAD / tickSeconds(), isShort ? wantedSeconds : 1);
    const end = flight.atSeconds + covered;
    pieceEnd = !isShort || covered === wantedSeconds || end > tickSeconds() ? pieceEnd : end;
  }
  const seconds = isFlying ? (pieceEnd < flight.untilSeconds ? pieceEnd : flight.untilSeconds) - flight.atSeconds : 0;
  let isSound = seconds > 0 && flight.pieceCount < MOST_PIECES;
  for (let at = plan.signs; at < plan.steadyWorks; at += offsetof<Sign>()) {
    const speed = changetype<Sign>(at).speed;
    isSound = isSound && greatestChange(speed, terms, seconds) < SAFE_SHARE * Math.abs(cell(speed));
  }
  addWork(terms, seconds, isFlying);
  isSound = advance(terms, seconds, isFlying) && isSound;

  setCell(TERM_COUNT as i32, isFlying ? cell(TERM_COUNT as i32) + terms : cell(TERM_COUNT as i32));
  flight.isSound = isFlying ? isSound : flight.isSound;
  flight.atSeconds = isFlying ? pieceEnd : flight.atSeconds;
  flight.pieceCount = flight.pieceCount + 1;
  return beginPiece();
}

/** @noinline */
function beginPiece(): i32 {
  let isFlying = flight.isSound && flight.atSeconds < flight.untilSeconds;
  if (!isFlying) return finish();
  setCell(plan.seconds, tickSeconds() - flight.atSeconds);
  for (let at = plan.oscillators; at < plan.signs; at += offsetof<Oscillator>()) {
    const oscillator = changetype<Oscillator>(at);
    const hertz = cell(oscillator.hertz);
    motion.angle = phaseAfter(
      (hertz * flight.tick) / pairOf(TICKS_PER_SECOND as f64, TICKS_PER_SECOND as f64),
      hertz,
      flight.atSeconds,
      cell(oscillator.phase),
    );
    sinCos(motion);
    setCell(oscillator.sin, motion.sin);
    setCell(oscillator.cos, motion.cos);
  }
  for (let at = plan.signs; at < plan.steadyWorks; at += offsetof<Sign>()) {
    const sign = changetype<Sign>(at);
    let speed = cell(sign.velocity);
    if ((sign.otherVelocity >= 0) as bool) speed = speed - cell(sign.otherVelocity);
    setCell(sign.way, speed < 0 ? -1 : 1);
    flight.isSound = flight.isSound && (!isFlying || speed !== 0);
  }
  isFlying = isFlying && flight.isSound;
  if (!isFlying) return finish();
  flight.isFlying = isFlying;
  return lanesOf(isFlying);
}

function addWork(terms: number, seconds: number, isFlying: boolean): void {
  for (let at = plan.steadyWorks; at < plan.summands; at += offsetof<SteadyWork>()) {
    const steady = changetype<SteadyWork>(at);
    const acts = isFlying && cell(steady.input) !== 0;
    if (!acts) continue;
    const done = inBoth(steady.sign) * cell(steady.input) * integral(steady.speed, terms, seconds);
    setCell(steady.work, acts ? cell(steady.work) + done : cell(steady.work));
  }
  let done: number = 0;
  for (let at = plan.summands; at < plan.end; at += offsetof<Summand>()) {
    const summand = changetype<Summand>(at);
    const count = terms - 1 + inBoth(summand.lead);
    if ((summand.product < 0) as bool) done = done + cell(summand.scale) * integral(summand.b, count, seconds);
    else done = done + cell(summand.scale) * productIntegral(summand.a, summand.b, summand.product, count, seconds);
    if ((summand.work < 0) as bool) continue;
    setCell(summand.work, isFlying ? cell(summand.work) + done : cell(summand.work));
    done = 0;
  }
}

/** False where it has run away, or where a watcher may see it turn round. */
function advance(terms: number, seconds: number, isFlying: boolean): boolean {
  let isSound = isFlying;
  for (let at = plan.coordinates; at < plan.oscillators; at += offsetof<Coordinate>()) {
    const coordinate = changetype<Coordinate>(at);
    let speed: number = 0;
    let meanSpeed: number = 0;
    let speedBound: number = 0;
    let accelerationBound: number = 0;
    for (let k = mostOf(terms) - 1; k >= 0; k--) {
      const term = termOf(coordinate.speed, k, terms);
      speed = speed * seconds + term;
      meanSpeed = meanSpeed * seconds + term * (1 / (inBoth(k) + 1));
      accelerationBound = accelerationBound * seconds + speedBound;
      speedBound = speedBound * seconds + Math.abs(term);
    }
    motion.angle = isFlying ? cell(coordinate.position) + meanSpeed * seconds : cell(coordinate.position);
    setCell(coordinate.position, motion.angle);
    setCell(coordinate.velocity, isFlying ? speed : cell(coordinate.velocity));
    raise(coordinate.topSpeed, speedBound, isFlying);
    raise(coordinate.topAcceleration, accelerationBound, isFlying);
    isSound = isSound && Math.abs(speed) <= LARGEST;
    if (inBoth(coordinate.isAngle) === 0) continue;
    const mayTurn = flight.isWatched && speedBound > (1 + SAFE_SHARE) * Math.abs(cell(coordinate.speed));
    isSound = isSound && Math.abs(speed) <= MAX_PACE && !mayTurn;
    sinCos(motion);
    setCell(coordinate.sin, motion.sin);
    setCell(coordinate.cos, motion.cos);
  }
  return isSound;
}

function raise(top: i32, bound: number, isFlying: boolean): void {
  setCell(top, isFlying && bound > cell(top) ? bound : cell(top));
}

/** @noinline */
function finish(): i32 {
  setCell(TERM_COUNT as i32, flight.isSound ? cell(TERM_COUNT as i32) : -1);
  if (flight.untilSeconds < tickSeconds()) return 0 as i32;
  for (let at = plan.coordinates; at < plan.oscillators; at += offsetof<Coordinate>()) {
    const coordinate = changetype<Coordinate>(at);
    const slots = flight.isSound ? cell(coordinate.slots) : inBoth(SPARE as i32);
    const a = firstOf(slots) as i32;
    const b = secondOf(slots) as i32;
    setEnd(endSeconds, a, b, tickSeconds());
    setEnd(endAngle, a, b, cell(coordinate.position));
    setEnd(endVelocity, a, b, cell(coordinate.velocity));
    setEnd(endSin, a, b, cell(coordinate.sin));
    setEnd(endCos, a, b, cell(coordinate.cos));
    setEnd(topSpeed, a, b, cell(coordinate.topSpeed));
    setEnd(topAcceleration, a, b, cell(coordinate.topAcceleration));
  }
  return 0 as i32;
}

function setEnd(column: Doubles, a: i32, b: i32, ends: number): void {
  if ((a !== SPARE) as bool) column[a] = firstOf(ends);
  if ((b !== SPARE) as bool) column[b] = secondOf(ends);
}

function tickSeconds(): number {
  return pairOf(TICK_SECONDS as f64, TICK_SECONDS as f64);
}
