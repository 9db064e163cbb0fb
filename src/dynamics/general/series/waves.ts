// A drive is a cosine of the simulation's time and a shake is a sine, each of amplitude 1 here.
import { TICKS_PER_SECOND } from '../../../model/time.js';
import { Motion } from '../../motion.js';
import type { Angle } from '../../trig.js';
import { scratch, STRIDE } from '../scratch.js';
import type { Coordinate } from '../structure.js';

const turn = new Motion();

export const angularFrequencyOf = ({ hertz }: Coordinate): number => 2 * Math.PI * hertz;

/** Valid until the next call. Whole cycles are dropped first, so that a late tick is as smooth within as an early one. */
export function phaseAt({ hertz, phase }: Coordinate, tick: number, atSeconds: number): Angle {
  const cycles = (hertz * tick) / TICKS_PER_SECOND;
  return turn.set(2 * Math.PI * (cycles - Math.floor(cycles) + hertz * atSeconds) + phase, 0);
}

export function expandWaves(coordinates: readonly Coordinate[], tick: number, atSeconds: number): void {
  const { waves } = scratch;
  for (const coordinate of coordinates) {
    if (!coordinate.hasWave) continue;
    const { at, isCart } = coordinate;
    const { sin, cos } = phaseAt(coordinate, tick, atSeconds);
    const frequency = angularFrequencyOf(coordinate);
    waves[at] = isCart ? sin : cos;
    waves[at + 1] = frequency * (isCart ? cos : -sin);
    for (let k = 2; k < STRIDE; k++) waves[at + k] = waves[at + k - 2] * ((-frequency * frequency) / (k * (k - 1)));
  }
}
