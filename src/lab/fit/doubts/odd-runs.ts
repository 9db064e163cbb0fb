// A run that the model follows by itself, but not with the values that it shares, is of another pendulum.
import { deviation } from 'd3-array';
import type { FittedTrace } from './fit-warnings.js';

/** What sharing adds to a run's residuals, as a share of its motion's spread. */
const POOR_SHARE = 0.1;

/** `aloneRmses` has each trace's RMS when its run is fitted by itself. */
export function oddRunsOf(traces: FittedTrace[], aloneRmses: number[]): string[] {
  const odd = traces.filter(({ kind, rms, values }, index) => {
    const added = Math.sqrt(rms ** 2 - aloneRmses[index] ** 2);
    return kind !== 'y' && added > aloneRmses[index] && added > POOR_SHARE * (deviation(values) ?? 0);
  });
  const numbers = [...new Set(odd.map(({ run }) => run + 1))];
  if (numbers.length === 0) return [];
  return [
    `the runs do not agree: the model follows run${numbers.length > 1 ? 's' : ''} ${numbers.join(', ')} far better alone than with the shared values; if the pendulum was changed between runs, fit them one by one`,
  ];
}
