import { Motion } from '../basics/physics/body-motion.js';
import { sum, times } from '../series/operations/arithmetic.js';
import { ZERO } from '../series/operations/constants.js';
import type { Series } from '../series/series.js';
import type { SeriesVector } from './part.js';

export const ORIGIN: SeriesVector = { x: ZERO, y: ZERO };

export const scaled = (factor: Series, { x, y }: SeriesVector): SeriesVector => ({
  x: times(factor, x),
  y: times(factor, y),
});

export const vectorSumOf = (vectors: readonly SeriesVector[]): SeriesVector => ({
  x: sum(vectors.map(({ x }) => x)),
  y: sum(vectors.map(({ y }) => y)),
});

export const vectorSum = (...vectors: SeriesVector[]): SeriesVector => vectorSumOf(vectors);

/** For a part to look at a pose with. */
export const spareMotions = [new Motion(), new Motion()] as const;
