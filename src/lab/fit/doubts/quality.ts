// Whether a model follows a trace. Noise, however loud, is no fault of the model's; a swing that strays from it is.
import { deviation } from 'd3-array';
import type { TraceErrors } from '../uncertainty/trace-errors.js';
import type { Trace } from '../residual-model.js';

/** `good`: the residuals are white noise. `imperfect`: they have a pattern, which the uncertainties allow for. */
export type Quality = (typeof QUALITIES)[number];
const QUALITIES = ['good', 'imperfect', 'poor'] as const;

/** Shares of the motion's own spread. */
const POOR = { ofWhiteNoise: 0.9, ofAnyResiduals: 0.35, ofWander: 0.04 };
const ROUNDING_SHARE = 1e-7;

export function qualityOf(
  { kind, rms, values }: Trace & { rms: number },
  { isWhite, wanderShare }: TraceErrors,
): Quality {
  const missedShare = rms / (deviation(values) ?? 0);
  if (missedShare < ROUNDING_SHARE) return 'good';
  const isPoor =
    missedShare > (isWhite ? POOR.ofWhiteNoise : POOR.ofAnyResiduals) ||
    missedShare * Math.sqrt(wanderShare) > POOR.ofWander;
  // The height of a small swing is mostly noise.
  if (isPoor && kind !== 'y') return 'poor';
  return isWhite ? 'good' : 'imperfect';
}

export const worstOf = (qualities: Quality[]): Quality =>
  QUALITIES.findLast((each) => qualities.includes(each)) ?? 'good';
