import { ShownUnits } from '../../core/scenario/display-units.js';
import type { Fit } from '../../lab/fit/fit.js';
import type { PeriodFit } from '../../lab/periods/fit-periods.js';
import { type FitOptions, fitInFull } from '../../library/fit.js';
import { bytesOf, scenarioIn, type Source, warningsOf } from './scenario-source.js';

/** Python keeps it, and hands it back if the figure is wanted. */
interface Drawing {
  source?: Source;
  found: Fit;
}

export async function fit({
  recordings,
  source,
  options,
}: {
  recordings: Source[];
  source?: Source;
  options: FitOptions;
}) {
  const file = source && scenarioIn(source);
  const { found, periods, result, warnings } = await fitInFull(
    recordings.map(bytesOf),
    { ...options, ...(file && { scenario: file.scenario }) },
    recordings.map(({ fileName }) => fileName),
  );
  if (periods) return { ...result, warnings, drawing: { periods } };
  const drawing: Drawing = { source, found };
  return { ...result, warnings: file ? warningsOf(file, { warnings }) : warnings, drawing };
}

export async function drawFit(drawing: Drawing | { periods: PeriodFit }): Promise<string> {
  const [{ figureOf }, { svgOf }] = await Promise.all([
    import('../../lab/figures/fit-figure.js'),
    import('../../lab/figures/figure.js'),
  ]);
  if ('periods' in drawing)
    return svgOf((await import('../../lab/figures/periods-figure.js')).periodsFigureOf(drawing.periods));
  const { source, found } = drawing;
  const units = ShownUnits.of(source && scenarioIn(source).writtenUnits, ...found.traces.map(({ unit }) => unit.name));
  return svgOf(figureOf(found, units));
}
