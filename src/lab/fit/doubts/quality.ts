// Whether a model follows a trace. Noise, however loud, is no fault of the model's; a swing that strays from it is.
import { deviation } from 'd3-array';
import type { TraceErrors } from '../uncertainty/trace-errors.js';
import type { Trace } from '../residual-model.js';

/** `good`: the residuals are white noise. `imperfect`: they have a pattern, or the unit is in doubt, which the uncertainties allow for. */
export type Quality = (typeof QUALITIES)[number];
const QUALITIES = ['good', 'imperfect', 'poor'] as const;

/** Shares of the motion's own spread. */
const POOR = { ofWhiteNoise: 0.9, ofAnyResiduals: 0.35, ofWander: 0.04 };
const ROUNDING_SHARE = 1e-7;

type MissedTrace = Trace & { rms: number };

/** Its residuals are rounding, which tells nothing. */
export const isExact = ({ rms, values }: MissedTrace): boolean => rms < ROUNDING_SHARE * (deviation(values) ?? 0);

export function qualityOf(trace: MissedTrace, { isWhite, wanderShare }: TraceErrors): Quality {
  if (isExact(trace)) return 'good';
  const { kind, rms, values } = trace;
  const missedShare = rms / (deviation(values) ?? 0);
  const isPoor =
    missedShare > (isWhite ? POOR.ofWhiteNoise : POOR.ofAnyResiduals) ||
    missedShare * Math.sqrt(wanderShare) > POOR.ofWander;
  // The height of a small swing is mostly noise.
  if (isPoor && kind !== 'y') return 'poor';
  return isWhite ? 'good' : 'imperfect';
}

export const worstOf = (qualities: Quality[]): Quality =>
  QUALITIES.findLast((each) => qualities.includes(each)) ?? 'good';
