// For each column: the data with the model through them, and under that the residuals.
import * as Plot from '@observablehq/plot';
import { deviation, max, sort } from 'd3-array';
import { withUncertainty } from '../fit/format-fit-numbers.js';
import {
  axisOf,
  captionOf,
  COLOURS,
  dotsAt,
  type Figure,
  type LegendEntry,
  lineThrough,
  type Panel,
  type Point,
  symbolOf,
} from './figure.js';
import { wordsOf } from './field-words.js';
import { graphWithGaps } from './jumps.js';
import type { FittedTrace } from '../fit/doubts/fit-warnings.js';
import type { Fit, FittedRun } from '../fit/fit.js';
import { sensedOf } from '../fit/residual-model.js';
import { accelerometerInWords } from '../fit/traces/accelerometer.js';
import { type ShownUnits } from '../../core/scenario/display-units.js';

const [DATA_COLOUR, MODEL_COLOUR, RESIDUAL_COLOUR] = COLOURS;
const MODEL_POINTS = 6000;
const MOST_RUNS = 4;
const QUANTITIES = {
  angle: 'angle',
  velocity: 'angular velocity',
  acceleration: 'acceleration',
  x: 'horizontal position',
  y: 'height',
};

export function figureOf({ runs, traces: all, parameters, targets }: Fit, units: ShownUnits): Figure {
  const missedShareOf = (run: number) =>
    max(all, (trace) => (trace.run === run ? trace.rms / (deviation(trace.values) ?? 1) : 0)) ?? 0;
  const shownRuns = sort(runs.keys(), (run) => -missedShareOf(run)).slice(0, MOST_RUNS);
  const traces = all.filter(({ run }) => shownRuns.includes(run));
  const quantityOf = ({ kind, id, run }: FittedTrace) =>
    QUANTITIES[kind] +
    (traces.some((other) => other.id !== id) ? ` of ${typeof id === 'number' ? 'pendulum' : 'arm'} ${id}` : '') +
    (runs.length > 1 ? `, run ${run + 1}` : '');
  const panels = traces.flatMap((trace) =>
    panelsOf(trace, runs[trace.run], quantityOf(trace), traces.length > 1 ? 250 : 340),
  );
  const rmsTexts = traces.map(({ rms, unit }, index) => {
    const symbol = traces.at(index + 1)?.unit.name === unit.name ? '' : ` ${symbolOf(unit)}`;
    return (rms / unit.size).toPrecision(2) + symbol;
  });
  const legend: LegendEntry[] = [
    { colour: DATA_COLOUR, label: 'measured' },
    { colour: MODEL_COLOUR, label: 'model' },
    { colour: RESIDUAL_COLOUR, label: 'measured less model', note: `RMS ${rmsTexts.join(', ')}` },
    ...targets.flatMap((target, index) =>
      parameters[index].role === 'start'
        ? []
        : { colour: 'none', label: wordsOf(target), note: withUncertainty(parameters[index], units) },
    ),
  ];
  const [name, ...others] = new Set(runs.map(({ fileName }) => fileName));
  const files = others.length > 0 ? `${others.length + 1} files` : name.replace(/^.*[\\/]/, '');
  const caption = traces.flatMap((trace) =>
    trace.accelerometer ? `The ${quantityOf(trace)} is read ${accelerometerInWords(trace.accelerometer)}.` : [],
  );
  if (runs.length > MOST_RUNS) caption.push(`These are the ${MOST_RUNS} runs that the model follows least well.`);
  return {
    title: `${runs.length > 1 ? `${runs.length} runs in ` : ''}${files} and the fitted model`,
    panels,
    legend,
    caption,
  };
}

function panelsOf(
  trace: FittedTrace,
  { scenario, startTime, timeUnit }: FittedRun,
  quantity: string,
  height: number,
): Panel[] {
  const { times, values, residuals, zero, scale, unit } = trace;
  const seconds = scenario.maxTime ?? 0;
  const count = Math.max(MODEL_POINTS, 3 * times.length);
  const modelTimes = Array.from({ length: count + 1 }, (_, index) => (seconds * index) / count);
  const shownTime = (time: number) => (startTime + time) / timeUnit.size;
  const x = axisOf(captionOf('time', timeUnit), { domain: [0, seconds].map(shownTime), nice: false });
  const pointsOf = (at: ArrayLike<number>, readings: Iterable<number>) =>
    Array.from(readings, (value, index): Point => [shownTime(at[index]), value / unit.size]);
  const model = sensedOf(scenario, trace, modelTimes).map((reading) => scale * reading + zero);
  const diameter = times.length > 2000 ? 2 : 3.5;
  return [
    {
      height,
      marginBottom: 6,
      x: { ...x, axis: null },
      y: axisOf(captionOf(quantity, unit)),
      marks: [
        dotsAt(pointsOf(times, values), DATA_COLOUR, diameter),
        lineThrough(graphWithGaps(pointsOf(modelTimes, model)), MODEL_COLOUR, 1),
      ],
    },
    {
      height: 200,
      x,
      y: axisOf(captionOf('residual', unit), { ticks: 4 }),
      marks: [Plot.ruleY([0], { stroke: '#999' }), dotsAt(pointsOf(times, residuals), RESIDUAL_COLOUR, diameter)],
    },
  ];
}
