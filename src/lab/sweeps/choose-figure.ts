import { badInput } from '../../core/basics/errors.js';
import type { ShownUnits } from '../../core/scenario/display-units.js';
import type { Figure } from '../figures/figure.js';
import type { FigureStyle } from '../figures/figure-style.js';
import type { Quantity } from '../questions/section-axes.js';
import { columnOf, figureReport } from './figure.js';
import { isSteadyMeasure, type SweepOptions } from './options.js';
import { orbitsReport } from './orbits-report.js';
import type { Report } from './report-interface.js';
import { isScattered } from './scatter/parse-scatter.js';
import { measureFigureReport, passFigureReport } from './scatter/scatter-figures.js';
import type { Sweep } from './sweep.js';

/** The figure that suits a sweep. `plotted` are the axes of a section's picture. */
export function chosenFigureReport(
  { axes, unsteadyRuns, tally }: Sweep,
  options: SweepOptions & FigureStyle,
  { units, formulas, plotted }: { units: ShownUnits; formulas: Quantity[]; plotted: Quantity[] | undefined },
  write: (figure: Figure, warnings: string[]) => unknown,
): Report {
  const column = columnOf(options, formulas);
  const draw = (drawn: Figure, warnings: string[]) =>
    write(isSteadyMeasure(column.name) ? { ...drawn, caption: unsteadyRuns.advice } : drawn, warnings);
  const isOfVerdict = tally && !options.measure?.length && options.swing === undefined;
  if ((isOfVerdict || axes.some(isScattered)) && options.log?.includes('colour'))
    throw badInput('--log colour needs a heat map, which a measure over two fields in --vary draws');
  if (plotted) return orbitsReport(axes, units, options, plotted, draw);
  if (isOfVerdict) return passFigureReport(axes, units, tally, draw);
  if (axes.some(isScattered)) return measureFigureReport(axes, units, column, draw);
  return figureReport(axes, units, options, draw, column);
}
