import { COLOURS } from '../figure.js';
import { badInput } from '../../../core/basics/errors.js';
import type { PlotKind } from './plot-kinds.js';
import { pathPlot, phasePlot, sectionPlot } from './plane-plots.js';
import { sectionAtPlot } from './section-at-plot.js';
import type { PlotRequest, RunPlot } from './run-plot.js';
import { spectrumPlot } from './spectrum-plot.js';
import { anglePlot, energyPlot, readingPlot } from './time-plots.js';

const PLOTS: Record<PlotKind, (request: PlotRequest) => RunPlot> = {
  angle: anglePlot,
  phase: phasePlot,
  energy: energyPlot,
  path: pathPlot,
  section: (request) =>
    request.sectionAt === undefined ? sectionPlot(request) : sectionAtPlot(request.sectionAt, request),
  spectrum: spectrumPlot,
  length: (request) => readingPlot('length', request),
  stretch: (request) => readingPlot('stretch', request),
  tension: (request) => readingPlot('tension', request),
  current: (request) => readingPlot('current', request),
};

export function openPlot(kind: PlotKind, request: PlotRequest): RunPlot {
  const { ids, areIdsChosen } = request;
  if (areIdsChosen && ids.length > COLOURS.length)
    throw badInput(`--pendulum is given ${ids.length} times; a plot shows at most ${COLOURS.length}`);
  return PLOTS[kind]({ ...request, ids: ids.slice(0, COLOURS.length) });
}
