import { fit, mostBodiesIn } from '../../lab/fit/fit.js';
import { refusal } from '../../core/basics/errors.js';
import type { ColumnChoice } from '../../lab/recordings/choose-columns.js';
import { readData } from '../../lab/fit/read-data.js';
import type { PeriodChoice } from '../../lab/periods/recognise.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { saveScenario } from './save-scenario.js';
import { openInputs } from './open-inputs.js';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { printLines, requireWritable } from '../output/file-or-stdout.js';
import { openFigure } from '../output/figure-file.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { progressBar } from '../output/progress.js';
import type { TimeSpan } from '../../lab/runs/time-span.js';
import { numbersOf } from '../../lab/fit/format-fit-numbers.js';
import { ONE_PENDULUM, USUALLY_FITTED } from '../../lab/default-scenario.js';
import { summaryOf } from './summary.js';

interface FitOptions extends ColumnChoice, PeriodChoice, TimeSpan, FigureStyle {
  /** The recordings, and then perhaps a scenario. */
  paths: string[];
  free?: string[];
  pendulum?: number[];
  arm?: string[];
  figure?: string;
  save?: string;
  json?: boolean;
}

export async function fitFiles(options: FitOptions): Promise<void> {
  const { paths, free = USUALLY_FITTED, pendulum, arm, from, to, figure, save } = options;
  const { files, scenarioFile } = await openInputs(paths);
  const file: ScenarioFile = scenarioFile ?? { scenario: ONE_PENDULUM, warnings: [] };
  const { scenario, writtenUnits } = file;
  const choice = { ...options, fromTime: from?.seconds, toTime: to?.seconds };
  const read = await readData(files, choice, mostBodiesIn(scenario, pendulum, arm));
  if (!Array.isArray(read))
    return (await import('./periods.js')).fitTableOfPeriods(read, { ...options, ...(scenarioFile && { scenario }) });
  if (save !== undefined) await requireWritable(save);
  const writeFigure = figure === undefined ? undefined : await openFigure(figure, options);
  const progress = progressBar('stages');
  let found;
  try {
    found = fit({
      recordings: read,
      scenario,
      free,
      pendulumIds: pendulum,
      armIds: arm,
      fromTime: from?.seconds,
      toTime: to?.seconds,
      onProgress: progress.update,
    });
  } finally {
    progress.clear();
  }
  found.warnings.unshift(...file.warnings);
  const units = ShownUnits.of(writtenUnits, ...found.traces.map(({ unit }) => unit.name));
  try {
    await printLines(options.json ? [JSON.stringify(numbersOf(found), null, 2)] : summaryOf(found, units));
  } finally {
    // Also if the reader has gone.
    // Its expectations were those of another motion.
    if (save !== undefined) await saveScenario(save, { scenario: found.scenario, writtenUnits });
    await writeFigure?.((await import('../../lab/figures/fit-figure.js')).figureOf(found, units));
  }
  if (!found.hasConverged) throw refusal('the fit did not converge');
}
