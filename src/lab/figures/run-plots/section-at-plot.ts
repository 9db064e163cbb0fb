import { badInput } from '../../../core/basics/errors.js';
import { sectionAxesOf } from '../../questions/section-axes.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import type { Point } from '../figure.js';
import { sectionFigure } from '../section-figure.js';
import type { PlotRequest, RunPlot } from './run-plot.js';

export function sectionAtPlot(sectionAt: string, request: PlotRequest): RunPlot {
  if (request.areIdsChosen)
    throw badInput('--pendulum does not choose what a plot of --section-at shows; give --plot-x and --plot-y');
  const axes = sectionAxesOf(sectionAt, request, new LocalEngine(request.scenario).simulation.world);
  const [x, y] = axes.map(({ text }) => text);
  return {
    samplers: [],
    measure: [x, y],
    draw({ section = [] }) {
      const points = section.map(({ measures = {} }): Point => [measures[x], measures[y]]);
      return sectionFigure([{ label: '', points }], { formula: sectionAt }, axes, request.units);
    },
  };
}
