import type { Measures } from '../../core/model/swing-types.js';

export const SWING_CHOICES = ['last', 'first', 'all'] as const;
export type SwingChoice = (typeof SWING_CHOICES)[number];

/** Its first and its last swing differ by more than a reader would overlook. */
export function hasSwingChanged({
  motion,
  firstSwing,
  period = NaN,
  amplitude = NaN,
  repeatCycles,
}: Measures): boolean {
  if (!firstSwing || motion === 'irregular' || repeatCycles !== undefined) return false;
  return !(Math.abs(period / firstSwing.period - 1) < 1e-4 && Math.abs(amplitude / firstSwing.amplitude - 1) < 1e-3);
}
