import { isUprightWarning } from '../../core/scenario/warnings/scene-warnings.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import { linearize } from '../../lab/linear/linearize.js';
import type { LinearRequest } from '../../lab/linear/types.js';
import { openScenarioFile } from '../../library/read-file.js';
import { openFigure } from '../output/figure-file.js';
import { printLines } from '../output/file-or-stdout.js';
import { summaryOf } from './summary.js';

interface Shown extends FigureStyle {
  figure?: string;
  plot?: 'modes' | 'bode';
  json?: boolean;
}

export async function linearizeFile(path: string, request: LinearRequest, shown: Shown): Promise<void> {
  const file = await openScenarioFile(path);
  const writeFigure = shown.figure === undefined ? undefined : await openFigure(shown.figure, shown);
  const linearised = linearize(file.scenario, request);
  const { model } = linearised;
  // Straight up is a poor start for a run, but just the one for a linear model.
  model.warnings.unshift(...file.warnings.filter((warning) => !isUprightWarning(warning)));
  await writeFigure?.(
    shown.plot === 'bode'
      ? (await import('../../lab/linear/figures/bode.js')).bodeFigure(model, request.outputs !== undefined)
      : (await import('../../lab/linear/figures/mode-shapes.js')).modeShapesFigure(linearised),
  );
  await printLines(shown.json ? [JSON.stringify(model, null, 2)] : summaryOf(model));
}
