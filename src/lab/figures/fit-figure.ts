// For each column: the data with the model through them, and under that the residuals.
import * as Plot from '@observablehq/plot';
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
import type { Fit } from '../fit/fit.js';
import { predict } from '../fit/readings/predict.js';
import { STARTING_FIELDS } from '../fit/free-fields.js';
import type { Recording } from '../recordings/recording.js';
import { type ShownUnits } from '../../core/scenario/display-units.js';

const [DATA_COLOUR, MODEL_COLOUR, RESIDUAL_COLOUR] = COLOURS;
const MODEL_POINTS = 6000;
const QUANTITIES = { angle: 'angle', velocity: 'angular velocity', x: 'horizontal position', y: 'height' };

export function figureOf(
  { traces, scenario, startTime, parameters, targets }: Fit,
  { fileName, timeUnit }: Pick<Recording, 'fileName' | 'timeUnit'>,
  units: ShownUnits,
): Figure {
  const seconds = scenario.maxTime ?? 0;
  const count = Math.max(MODEL_POINTS, 3 * traces[0].times.length);
  const modelTimes = Array.from({ length: count + 1 }, (_, index) => (seconds * index) / count);
  const shownTime = (time: number) => (startTime + time) / timeUnit.size;
  const x = axisOf(captionOf('time', timeUnit), { domain: [0, seconds].map(shownTime), nice: false });
  const panels = traces.flatMap((trace): Panel[] => {
    const { times, values, residuals, zero, unit, kind, id } = trace;
    const pointsOf = (at: number[], readings: Iterable<number>) =>
      Array.from(readings, (value, index): Point => [shownTime(at[index]), value / unit.size]);
    const model = predict(scenario, [{ id, kind, times: modelTimes }]).map((reading) => reading + zero);
    const quantity =
      QUANTITIES[kind] +
      (traces.some((other) => other.id !== id) ? ` of ${typeof id === 'number' ? 'pendulum' : 'arm'} ${id}` : '');
    const diameter = times.length > 2000 ? 2 : 3.5;
    return [
      {
        height: traces.length > 1 ? 250 : 340,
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
  });
  const legend: LegendEntry[] = [
    { colour: DATA_COLOUR, label: 'measured' },
    { colour: MODEL_COLOUR, label: 'model' },
    {
      colour: RESIDUAL_COLOUR,
      label: 'measured less model',
      note: `RMS ${traces.map(({ rms, unit }) => (rms / unit.size).toPrecision(2)).join(', ')} ${symbolOf(traces[0].unit)}`,
    },
    ...targets.flatMap((target, index) =>
      STARTING_FIELDS.includes(target.field)
        ? []
        : { colour: 'none', label: wordsOf(target), note: withUncertainty(parameters[index], units) },
    ),
  ];
  return { title: `${fileName.replace(/^.*[\\/]/, '')} and the fitted model`, panels, legend };
}
