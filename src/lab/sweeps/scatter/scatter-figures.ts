// Pictures of runs that lie on no grid: a measure against each field, or which runs passed.
import * as Plot from '@observablehq/plot';
import { bin, group, mean, range, variance } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import type { ShownUnits } from '../../../core/scenario/display-units.js';
import { wordsOf } from '../../figures/field-words.js';
import { axisOf, capitalised, COLOURS, domainOf, dotsAt, type Figure, FULL_HEIGHT } from '../../figures/figure.js';
import { GAP, lineThrough, type Panel, type Point, withSymbol } from '../../figures/figure.js';
import { dataIn, type DrawnColumn, MOST_VALUES } from '../figure.js';
import type { GridPoint } from '../grid.js';
import type { Axis } from '../parse-axis.js';
import { type Report, unitOfAxis } from '../report-interface.js';
import { isTelling, type JudgedRun, passRateOf, type Tally } from '../verdict/tally.js';
import { passRateText } from '../verdict/verdict-text.js';
import { isScattered } from './parse-scatter.js';

type Draw = (figure: Figure, warnings: string[]) => unknown;

const MOST_PANELS = 4;
const PANEL_HEIGHT = 250;
const BIN_COUNT = 10;
const [PASSED_COLOUR, FAILED_COLOUR] = COLOURS;
const RATE_COLOUR = '#222222';

const diameterFor = (count: number): number => (count > 5000 ? 2 : count > 300 ? 4.5 : 7);

/** The places of the fields that change. A sweep in which none does is drawn against its last. */
function drawnPlacesOf(axes: Axis[]): number[] {
  const places = range(axes.length).filter((place) => isTelling(axes[place]));
  return places.length > 0 ? places : [axes.length - 1];
}

function scaleOf(axes: Axis[], place: number, units: ShownUnits, points: GridPoint[]) {
  const [axis, unit] = [axes[place], unitOfAxis(axes[place], units)];
  const words = wordsOf(axis);
  const at = (point: GridPoint) => point[place] / unit.size;
  const label = withSymbol(axis.owner === 'parameters' ? words : capitalised(words), unit);
  const domain = domainOf(points.map(at), 0);
  return { axis, words, at, domain, options: axisOf(label, { domain, nice: false }) };
}

/** The runs over the two most telling fields, and under that the pass rate along the first. */
export function passFigureReport(axes: Axis[], units: ShownUnits, tally: Tally, draw: Draw): Report {
  const figure = (): Figure => {
    const { runs } = tally;
    const explanations = tally.explanations();
    const ranked = explanations.map(({ field }) => axes.findIndex(({ name }) => name === field));
    const points = runs.map(({ point }) => point);
    const scales = [...new Set([...ranked, ...drawnPlacesOf(axes)])].map((place) =>
      scaleOf(axes, place, units, points),
    );
    const [x, y] = [scales[0], scales.at(1)];
    const dots = (at: (run: JudgedRun) => Point) =>
      [true, false].map((passed) =>
        dotsAt(
          runs.filter((run) => run.passed === passed).map(at),
          passed ? PASSED_COLOUR : FAILED_COLOUR,
          diameterFor(runs.length),
        ),
      );
    const [least, most] = x.domain;
    const borders = range(1, BIN_COUNT).map((index) => least + ((most - least) * index) / BIN_COUNT);
    const valueOf = ({ point }: JudgedRun) => x.at(point);
    const bins = isScattered(x.axis)
      ? bin<JudgedRun, number>().value(valueOf).domain(x.domain).thresholds(borders)(runs)
      : [...group(runs, valueOf).values()];
    const rates = bins
      .flatMap((some) => (some.length > 0 ? { at: mean(some, valueOf) ?? NaN, ...passRateOf(some) } : []))
      .sort((p, q) => p.at - q.at);
    const curve = rates.map(({ at, passRate }): Point => [at, 100 * passRate]);
    const bars = rates.flatMap(({ at, confidenceInterval }) => [
      ...confidenceInterval.map((end): Point => [at, 100 * end]),
      GAP,
    ]);
    const hasBars = axes.some(isScattered);
    const ratePanel: Panel = {
      height: y ? PANEL_HEIGHT : FULL_HEIGHT,
      inset: 8,
      x: x.options,
      y: axisOf('Pass rate (%)', { domain: [0, 100], tickSpacing: 40 }),
      marks: [
        y ? null : dots((run) => [valueOf(run), run.passed ? 100 : 0]),
        hasBars ? lineThrough(bars, RATE_COLOUR, 1) : null,
        lineThrough(curve, RATE_COLOUR),
      ],
    };
    const map = y && {
      height: FULL_HEIGHT,
      inset: 8,
      x: x.options,
      y: y.options,
      marks: dots(({ point }) => [x.at(point), y.at(point)]),
    };
    const isExplained = explanations.some(({ isSignificant }) => isSignificant);
    const choice = isExplained ? 'They are drawn over the two most telling fields.' : 'No field is singled out.';
    return {
      title: `Passed and failed runs, against ${x.words}${y ? ` and ${y.words}` : ''}`,
      panels: map ? [map, ratePanel] : [ratePanel],
      legend: [
        { label: 'passed', colour: PASSED_COLOUR },
        { label: 'failed', colour: FAILED_COLOUR },
        { label: 'pass rate', colour: RATE_COLOUR, note: hasBars ? 'with its 95% interval' : undefined },
      ],
      caption: [
        `${passRateText(passRateOf(runs))}. ${scales.length > 2 && runs.some(({ passed }) => !passed) ? choice : ''}`,
      ],
    };
  };
  return {
    add: () => undefined,
    finish: (isWhole) => isWhole && tally.runs.length > 0 && draw(figure(), []),
  };
}

interface Datum {
  point: GridPoint;
  value: number;
  series: string;
}

/** A panel for each of the fields that account for most of the measure's variance. */
export function measureFigureReport(axes: Axis[], units: ShownUnits, column: DrawnColumn, draw: Draw): Report {
  const shown = units.of(column.unit);
  const quantity = column.isVerbatim ? column.label : capitalised(column.label);
  const data: Datum[] = [];
  const points: GridPoint[] = [];
  const figure = (): Figure => {
    const all = [...group(data, ({ series }) => series)];
    const series = all.slice(0, COLOURS.length);
    const colourOf = (label: string, index: number) =>
      ({ passed: PASSED_COLOUR, failed: FAILED_COLOUR })[label] ?? COLOURS[index];
    const scales = drawnPlacesOf(axes)
      .map((place) => ({ ...scaleOf(axes, place, units, points), left: varianceLeftBy(place, data) }))
      .sort((p, q) => p.left - q.left);
    const drawn = scales.slice(0, MOST_PANELS);
    const y = axisOf(withSymbol(quantity, shown), {
      domain: domainOf(data.map(({ value }) => value)),
      tickSpacing: 50,
    });
    return {
      title: `${quantity} against ${drawn.map(({ words }) => words).join(', ')}`,
      panels: drawn.map(({ at, options }) => ({
        height: drawn.length > 1 ? PANEL_HEIGHT : FULL_HEIGHT,
        inset: 8,
        x: options,
        y,
        marks: Plot.marks(
          series.map(([label, some], index) =>
            dotsAt(
              some.map(({ point, value }) => [at(point), value]),
              colourOf(label, index),
              diameterFor(data.length),
            ),
          ),
        ),
      })),
      legend: series.flatMap(([label], index) => (label === '' ? [] : { label, colour: colourOf(label, index) })),
      caption:
        drawn.length < scales.length ? [`These are the ${drawn.length} most telling of ${scales.length} fields.`] : [],
      notes: series.length < all.length ? [`only the first ${series.length} of ${all.length} bodies are drawn`] : [],
    };
  };
  return {
    add(point, rows) {
      points.push(point);
      const passed = rows.at(0)?.passed;
      for (const { body, value } of dataIn(rows, column)) {
        const series = [body, passed === undefined ? '' : passed ? 'passed' : 'failed'].filter(Boolean).join(', ');
        if (!Number.isNaN(value)) data.push({ point, value: value / shown.size, series });
      }
      if (data.length > MOST_VALUES)
        throw badInput(`the figure would have more than ${MOST_VALUES} values, which is the most it takes`);
    },
    finish: (isWhole) =>
      isWhole && draw(figure(), data.length > 0 ? [] : [`no run has a ${column.name}, so the figure is empty`]),
  };
}

/** Within tenths of the field's order, so that a bend counts as a slope does. */
function varianceLeftBy(place: number, data: Datum[]): number {
  const sorted = data.toSorted((p, q) => p.point[place] - q.point[place]);
  const size = Math.max(2, Math.ceil(sorted.length / BIN_COUNT));
  return mean(range(0, sorted.length, size), (at) => variance(sorted.slice(at, at + size), ({ value }) => value)) ?? 0;
}
