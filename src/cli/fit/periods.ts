// `fit`, for a table of periods.
import { badInput } from '../../core/basics/errors.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { withUncertainty } from '../../lab/fit/format-fit-numbers.js';
import { fitPeriods, type PeriodFit, type PeriodRequest } from '../../lab/periods/fit-periods.js';
import type { Table } from '../../lab/recordings/find-table.js';
import { alignColumns, countOf } from '../../lab/text-tables.js';
import { openFigure } from '../output/figure-file.js';
import { printLines, requireWritable } from '../output/file-or-stdout.js';
import { warningLines } from '../output/format-reports.js';
import { saveScenario } from './save-scenario.js';

const VERDICTS = {
  good: 'The fit is good.',
  imperfect: 'The fit is close, but what is left has a pattern.',
  poor: 'The fit is poor.',
};
const OF_THE_COMMAND = ['paths', 'figure', 'save', 'json', 'title'];

interface Options extends PeriodRequest, FigureStyle {
  figure?: string;
  save?: string;
  json?: boolean;
}

export async function fitTableOfPeriods(table: Table, options: Options): Promise<void> {
  const { figure, save, json } = options;
  if (options.log)
    throw badInput(
      '--log is not for a table of periods, whose figure shows a line from 0 and residuals of either sign',
    );
  const request = Object.fromEntries(Object.entries(options).filter(([name]) => !OF_THE_COMMAND.includes(name)));
  const found = fitPeriods(table, request);
  if (save !== undefined) await requireWritable(save);
  const writeFigure = figure === undefined ? undefined : await openFigure(figure, options);
  try {
    await printLines(json ? [JSON.stringify(found.numbers, null, 2)] : summaryOf(found));
  } finally {
    // Also if the reader has gone.
    if (save !== undefined) await saveScenario(save, { scenario: found.scenario });
    await writeFigure?.((await import('../../lab/figures/periods-figure.js')).periodsFigureOf(found));
  }
}

function summaryOf({ fileName, numbers, parameters, trials, line, lengthUnit, hasAmplitude }: PeriodFit): string[] {
  const { columns, rms, quality, warnings } = numbers;
  const counts = [...new Set(trials.map(({ swings }) => swings))];
  const swings =
    counts.length > 1 ? `${Math.min(...counts)} to ${Math.max(...counts)} swings` : countOf(counts[0], 'swing');
  const units = new ShownUnits(lengthUnit.name);
  return [
    `Fitted ${countOf(trials.length, 'time')} of ${swings} at ${countOf(line.points.length, 'length')} in ${fileName}, from ${columns.map(({ name }) => name).join(', ')}.`,
    '',
    ...alignColumns(
      parameters.map((each) => [
        `  ${each.name}`,
        withUncertainty(each, units),
        each.name === 'offset'
          ? 'added to each length'
          : `by the ${hasAmplitude ? 'exact period at the amplitude' : 'period of small swings'}`,
      ]),
    ),
    '',
    `RMS of the residuals of one period: ${rms.toPrecision(3)} s`,
    `${VERDICTS[quality]} Each ± is one standard deviation.`,
    ...(warnings.length > 0 ? ['', ...warningLines(warnings)] : []),
  ];
}
