import { isUprightWarning } from '../../core/scenario/warnings/scene-warnings.js';
import { type LinearizeOptions, linearize as linearModelOf } from '../../library/linearize.js';
import { scenarioIn, type Source, warningsOf } from './scenario-source.js';

interface Request {
  source: Source;
  options: LinearizeOptions;
}

export async function linearize({ source, options }: Request) {
  const file = scenarioIn(source);
  const model = await linearModelOf(file.scenario, options);
  // Straight up is a poor start for a run, but just the one for a linear model.
  return { ...model, warnings: warningsOf(file, model).filter((warning) => !isUprightWarning(warning)) };
}

export async function drawModes({ source, options }: Request): Promise<string> {
  const [lab, { modeShapesFigure }, { svgOf }] = await Promise.all([
    import('../../lab/linear/linearize.js'),
    import('../../lab/linear/figures/mode-shapes.js'),
    import('../../lab/figures/figure.js'),
  ]);
  return svgOf(modeShapesFigure(lab.linearize(scenarioIn(source).scenario, options)));
}
