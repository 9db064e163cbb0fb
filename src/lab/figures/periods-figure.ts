// T² against L with the fitted line, and under that the residuals.
import * as Plot from '@observablehq/plot';
import { max } from 'd3-array';
import { ShownUnits } from '../../core/scenario/display-units.js';
import { withUncertainty } from '../fit/format-fit-numbers.js';
import type { PeriodFit } from '../periods/fit-periods.js';
import { smallPeriodOf, type Trial } from '../periods/read-trials.js';
import {
  axisOf,
  captionOf,
  COLOURS,
  dotsAt,
  type Figure,
  type LegendEntry,
  lineThrough,
  type Point,
} from './figure.js';

const [MEAN_COLOUR, LINE_COLOUR, , LEFT_OUT_COLOUR] = COLOURS;
const TRIAL_COLOUR = '#aaaaaa';

export function periodsFigureOf(found: PeriodFit): Figure {
  const { fileName, line, trials, leftOut, parameters, lengthUnit, hasAmplitude } = found;
  const lineAt = (lengthCm: number) => line.slope * (lengthCm + line.offsetCm);
  const endCm = 1.05 * (max([...trials, ...leftOut], ({ lengthCm }) => lengthCm) ?? 0);
  const x = axisOf(captionOf('length L', lengthUnit), { domain: [0, endCm / lengthUnit.size], nice: false });
  const marksAbout = (baseAt: (lengthCm: number) => number) => {
    const pointAt = (lengthCm: number, square: number): Point => [
      lengthCm / lengthUnit.size,
      square - baseAt(lengthCm),
    ];
    const pointOf = (trial: Trial) => pointAt(trial.lengthCm, smallPeriodOf(trial) ** 2);
    const means = line.points.map(({ lengthCm, squaredPeriod }) => pointAt(lengthCm, squaredPeriod));
    const bars = means.flatMap(([at, height], index) => {
      // JSON, by which Python keeps a fit, has null for Infinity.
      const { uncertainty } = line.points[index];
      return Number.isFinite(uncertainty) ? { at, low: height - uncertainty, high: height + uncertainty } : [];
    });
    const ends = [Math.max(0, -line.offsetCm), endCm].map((lengthCm) => pointAt(lengthCm, lineAt(lengthCm)));
    return {
      pointOf,
      marks: [
        lineThrough(ends, LINE_COLOUR),
        dotsAt(trials.map(pointOf), TRIAL_COLOUR, 4),
        Plot.ruleX(bars, { x: 'at', y1: 'low', y2: 'high', stroke: MEAN_COLOUR, strokeWidth: 1.4, marker: 'tick' }),
        dotsAt(means, MEAN_COLOUR, 6),
      ],
    };
  };
  const { marks, pointOf } = marksAbout(() => 0);
  const units = new ShownUnits(lengthUnit.name);
  const legend: LegendEntry[] = [
    { colour: MEAN_COLOUR, label: 'mean at a length', note: '± one standard deviation' },
    ...(trials.length > line.points.length ? [{ colour: TRIAL_COLOUR, label: 'trial' }] : []),
    ...(leftOut.length > 0 ? [{ colour: LEFT_OUT_COLOUR, label: 'left out' }] : []),
    {
      colour: LINE_COLOUR,
      label: 'fitted line',
      note: `slope ${(line.slope * lengthUnit.size).toPrecision(4)} s²/${lengthUnit.name}`,
    },
    ...parameters.map((each) => ({ colour: 'none', label: each.name, note: withUncertainty(each, units) })),
  ];
  return {
    title: `${fileName.replace(/^.*[\\/]/, '')}: the squared period against the length`,
    panels: [
      {
        height: 340,
        marginBottom: 6,
        x: { ...x, axis: null },
        y: axisOf('T² (s²)', { zero: true }),
        marks: [...marks, dotsAt(leftOut.map(pointOf), LEFT_OUT_COLOUR, 6)],
      },
      { height: 220, x, y: axisOf('Residual (s²)', { ticks: 4 }), marks: marksAbout(lineAt).marks },
    ],
    legend,
    caption: [
      hasAmplitude
        ? 'T is the period of a small swing, worked out exactly from that at the amplitude.'
        : 'The swings are taken to be small.',
    ],
  };
}
