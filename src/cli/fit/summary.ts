import type { ShownUnits } from '../../core/scenario/display-units.js';
import { type Fit, type FittedRun, nameAmong } from '../../lab/fit/fit.js';
import { withUncertainty } from '../../lab/fit/format-fit-numbers.js';
import { accelerometerInWords } from '../../lab/fit/traces/accelerometer.js';
import { alignColumns, countOf } from '../../lab/text-tables.js';
import { warningLines } from '../output/format-reports.js';

const VERDICTS = {
  good: 'The fit is good: what is left is noise.',
  imperfect: 'The fit is close, but more than white noise limits it, which the uncertainties allow for.',
  poor: 'The fit is poor.',
};
const MEANINGS = { field: '', start: 'at the start', zero: "the sensor's zero", scale: "the picture's scale" };

export function summaryOf({ parameters, runs, traces, quality, warnings }: Fit, units: ShownUnits): string[] {
  const extentOf = ({ fileName, timeUnit, startTime, scenario }: FittedRun, index: number) => {
    const [from, to] = [startTime, startTime + (scenario.maxTime ?? 0)].map((seconds) =>
      Number((seconds / timeUnit.size).toPrecision(12)),
    );
    const own = traces.filter(({ run }) => run === index);
    const count = own.reduce((sum, { times }) => sum + times.length, 0);
    return `${countOf(count, 'value')} of ${own.map(({ name }) => name).join(', ')} in ${fileName}, from ${from} to ${to} ${timeUnit.name}`;
  };
  const extents = runs.map(extentOf);
  return [
    ...(runs.length > 1
      ? [`Fitted ${runs.length} runs together:`, ...extents.map((extent, index) => `  run ${index + 1}: ${extent}`)]
      : [`Fitted ${extents[0]}.`]),
    ...traces.flatMap((trace) =>
      trace.accelerometer ? `${nameAmong(trace, runs)} is read ${accelerometerInWords(trace.accelerometer)}.` : [],
    ),
    '',
    ...alignColumns(
      parameters.map((parameter) => [
        `  ${parameter.name}`,
        withUncertainty(parameter, units),
        MEANINGS[parameter.role],
      ]),
    ),
    '',
    ...traces.map(
      (trace) =>
        `RMS of the residuals${traces.length > 1 ? ` of ${nameAmong(trace, runs)}` : ''}: ${(trace.rms / trace.unit.size).toPrecision(3)} ${trace.unit.name}`,
    ),
    `${VERDICTS[quality]} Each ± is one standard deviation.`,
    ...(warnings.length > 0 ? ['', ...warningLines(warnings)] : []),
  ];
}
