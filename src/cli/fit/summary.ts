import type { ShownUnits } from '../../core/scenario/display-units.js';
import type { Fit } from '../../lab/fit/fit.js';
import { STARTING_FIELDS } from '../../lab/fit/free-fields.js';
import { withUncertainty } from '../../lab/fit/format-fit-numbers.js';
import type { Recording } from '../../lab/recordings/recording.js';
import { alignColumns, countOf } from '../../lab/text-tables.js';
import { warningLines } from '../output/format-reports.js';

const VERDICTS = {
  good: 'The fit is good: what is left is noise.',
  imperfect: 'The fit is close: what is left has a pattern, which the uncertainties allow for.',
  poor: 'The fit is poor.',
};

export function summaryOf(
  { parameters, targets, traces, startTime, scenario, quality, warnings }: Fit,
  { fileName, timeUnit }: Recording,
  units: ShownUnits,
): string[] {
  const [from, to] = [startTime, startTime + (scenario.maxTime ?? 0)].map((seconds) =>
    Number((seconds / timeUnit.size).toPrecision(12)),
  );
  const count = traces.reduce((sum, { times }) => sum + times.length, 0);
  const meaningOf = (index: number) =>
    index >= targets.length
      ? "the sensor's zero"
      : STARTING_FIELDS.includes(targets[index].field)
        ? 'at the start'
        : '';
  return [
    `Fitted ${countOf(count, 'value')} of ${traces.map(({ name }) => name).join(', ')} in ${fileName}, from ${from} to ${to} ${timeUnit.name}.`,
    '',
    ...alignColumns(
      parameters.map((parameter, index) => [
        `  ${parameter.name}`,
        withUncertainty(parameter, units),
        meaningOf(index),
      ]),
    ),
    '',
    ...traces.map(
      ({ name, rms, unit }) =>
        `RMS of the residuals${traces.length > 1 ? ` of ${name}` : ''}: ${(rms / unit.size).toPrecision(3)} ${unit.name}`,
    ),
    `${VERDICTS[quality]} Each ± is one standard deviation.`,
    ...(warnings.length > 0 ? ['', ...warningLines(warnings)] : []),
  ];
}
