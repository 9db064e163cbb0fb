// What a reader of a fit's numbers should be told about them.
import { deviation, maxIndex, median } from 'd3-array';
import { isExact, type Quality } from './quality.js';
import type { Trace } from '../residual-model.js';
import { sampleOf } from '../search/signal-estimates.js';
import { linesAfterHiddenTurns } from '../traces/turns.js';
import type { Uncertainties } from '../uncertainty/uncertainty.js';
import { STARTING_FIELDS, type Unknown } from '../free-fields.js';

const HIGH_CORRELATION = 0.995;
/** In the residuals' median size, which is two thirds of their deviation. */
const WILD_SIZE = 15;
const MOST_LISTED = 5;

export interface FittedTrace extends Trace {
  /** Which of the fit's runs it is of, from 0. */
  run: number;
  zero: number;
  /** px/cm for pixels, and otherwise 1. */
  scale: number;
  /** The measurement less the model. */
  residuals: Float64Array;
  rms: number;
}

const listed = (names: string[]): string => [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');

/** `names` has the zeros' too. */
export function doubtsOfValues(
  unknowns: Unknown[],
  names: string[],
  values: number[],
  uncertainties: Uncertainties,
): string[] {
  const { inseparable, deviations } = uncertainties;
  const asked = [...unknowns.keys()].filter(
    (index) => !STARTING_FIELDS.includes(unknowns[index].field) && deviations[index] < Infinity,
  );
  return [
    ...inseparable.map((group) =>
      group.length === 1
        ? `${names[group[0]]} has no effect on this motion, so the recording says nothing about it`
        : `${listed(group.map((index) => names[index]))} cannot be told apart: a change of one can be made up for by the others, so their values mean nothing singly. Measure one, put it in a scenario, and take it out of --free`,
    ),
    ...asked.flatMap((first) =>
      asked.flatMap((second) => {
        const correlation = first < second ? uncertainties.correlationOf(first, second) : 0;
        if (Math.abs(correlation) < HIGH_CORRELATION) return [];
        return `${names[first]} and ${names[second]} can hardly be told apart (their correlation is ${correlation.toFixed(4)}), so a small fault in the model moves both a lot`;
      }),
    ),
    ...asked
      .filter((index) => unknowns[index].range.includes(values[index]))
      .map((index) => `${names[index]} is at its limit of ${values[index]}; the data would take it further`),
  ];
}

export function doubtsOfResiduals(fileName: string, trace: FittedTrace, quality: Quality): string[] {
  const { name, residuals, rms, values, lines, unit } = trace;
  const spread = deviation(values) ?? 0;
  if (quality === 'poor')
    return [
      `the model does not follow ${name}: it misses by ${Math.round((100 * rms) / spread)}% of the motion, so the values mean little. Look at the figure, and check the columns, the units and the scenario; --from and --to fit a part`,
    ];
  if (isExact(trace)) return [];
  const doubts = [];
  const wildest = maxIndex(residuals, Math.abs);
  const size = Math.abs(residuals[wildest]);
  if (size > 5 * rms && size > WILD_SIZE * (median(sampleOf(residuals), (at) => Math.abs(residuals[at])) ?? 0))
    doubts.push(
      `${fileName}:${lines[wildest]}: ${name} is ${Number((size / unit.size).toPrecision(3))} ${unit.name} off the model, far more than the rest; if that is a slip, blank it`,
    );
  return doubts;
}

export function doubtsOfTurns(fileName: string, trace: Trace, flippedLines: number[]): string[] {
  const about = ([first, ...others]: number[], finding: string) => {
    const more = others.length > MOST_LISTED ? [`${others.length - MOST_LISTED} more`] : [];
    const named = listed([...others.slice(0, MOST_LISTED).map(String), ...more]);
    return `${fileName}:${first}: ${trace.name} ${finding}${named && `; so too at line${others.length > 1 ? 's' : ''} ${named}`}`;
  };
  const findings: [number[], string][] = [
    [flippedLines, 'is half a turn off the model, as when a tracker swaps the ends of a rod, so it is left out'],
    [linesAfterHiddenTurns(trace), 'moves by over half a turn in the gap before this line; the model tells how far'],
  ];
  return findings.flatMap(([lines, finding]) => (lines.length > 0 ? about(lines, finding) : []));
}
