// A column against one field, curves or a heat map for two, or a bifurcation diagram.
import * as Plot from '@observablehq/plot';
import { group } from 'd3-array';
import { axisOf, capitalised, COLOURS, domainOf, dotsAt, FULL_HEIGHT, lineThrough } from '../figures/figure.js';
import { type Figure, GAP, type Point, symbolOf, withSymbol } from '../figures/figure.js';
import type { FigureStyle, LogScale } from '../figures/figure-style.js';
import { wordsOf } from '../figures/field-words.js';
import { type Cell, heatMaps } from '../figures/heat-maps.js';
import { graphWithGaps } from '../figures/jumps.js';
import type { Unit } from '../../core/basics/field-table.js';
import { badInput } from '../../core/basics/errors.js';
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import type { ShownUnit, ShownUnits } from '../../core/scenario/display-units.js';
import type { Axis } from './parse-axis.js';
import type { Quantity } from '../questions/section-axes.js';
import { type Measure, MEASURES, type SweepOptions } from './options.js';
import { type Report, typedUnitOf, unitOfAxis } from './report-interface.js';
import type { Row } from './result-rows.js';

const MOST_HEAT_MAPS = 4;
const MOST_CELLS = 1_000_000;
export const MOST_VALUES = 5_000_000;
/** A field with no more values than this gives a curve for each. */
const FEW_VALUES = 6;
/** With more runs than this, a curve's dots would only thicken it. */
const MOST_MARKED_RUNS = 120;
const DIAGRAM_HEIGHT = 620;
const ZERO_COLOUR = '#555555';
const DOWNWARD_DASHES = '6 4';

export interface DrawnColumn {
  /** Its key in a row. */
  name: string;
  label: string;
  unit?: Unit;
  /** The label is a formula, and keeps its case. */
  isVerbatim?: boolean;
  /** A run has one value, whichever of its rows holds it, and not one for each body. */
  isOfRun?: boolean;
}

/** All in the units shown. */
interface Datum extends Cell {
  body: string;
  direction?: string;
}

/** The first measure, out of those with a name and the `formulas`. */
export function columnOf(
  { section, swing, until, measure: asked }: SweepOptions,
  formulas: Quantity[] = [],
): DrawnColumn {
  const measure = asked?.[0] ?? (section ? 'angle' : until === undefined ? 'period' : 'time');
  const formula = formulas.find(({ text }) => text === measure);
  if (measure === 'time' && until !== undefined)
    return { name: measure, label: 'time to the crossing', unit: 's', isOfRun: true };
  if (formula) return { ...formula, name: measure, isVerbatim: formula.label === measure, isOfRun: true };
  const column = { name: measure, ...MEASURES[measure as Measure], isOfRun: measure === 'lyapunov' };
  if (measure !== 'period' && measure !== 'amplitude') return column;
  return { ...column, label: `${column.label} of ${swing === 'all' ? 'every' : `the ${swing ?? 'last'}`} swing` };
}

export function figureReport(
  axes: Axis[],
  units: ShownUnits,
  options: SweepOptions & FigureStyle,
  draw: (figure: Figure, warnings: string[]) => unknown,
  column = columnOf(options),
): Report {
  const { section, log = [] } = options;
  const isScatter = section === true || options.swing === 'all';
  const { drawn, isHeatMap } = layoutOf(axes, isScatter, options);
  const isFamily = drawn.length > 1 && !isHeatMap;
  const shown = units.of(column.unit);
  const axisUnits = drawn.map((axis, index) => (isFamily && index > 0 ? typedUnitOf(axis) : unitOfAxis(axis, units)));
  const quantity = column.isVerbatim ? column.label : capitalised(column.label);
  const labels = {
    value: withSymbol(quantity, shown),
    axes: drawn.map((axis, index) =>
      withSymbol(axis.owner === 'parameters' ? wordsOf(axis) : capitalised(wordsOf(axis)), axisUnits[index]),
    ),
  };
  const data: Datum[] = [];
  return {
    add(point, rows) {
      const at = drawn.map((axis, index) => point[axes.indexOf(axis)] / axisUnits[index].size);
      for (const { value, uncertainty, ...datum } of dataIn(rows, column))
        data.push({ ...datum, at, value: value / shown.size, uncertainty: uncertainty && uncertainty / shown.size });
      if (data.length > MOST_VALUES)
        throw badInput(`the figure would have more than ${MOST_VALUES} values, which is the most it takes`);
    },
    finish(isWhole) {
      if (!isWhole) return undefined;
      const bodies = new Set(data.filter(({ value }) => !Number.isNaN(value)).map(({ body }) => body));
      const nameOf = ({ body, at, direction }: Datum) =>
        [
          (bodies.size > 1 || !(isFamily || direction)) && body,
          isFamily && amountOf(at[1], axisUnits[1]),
          direction && `sweeping ${direction}`,
        ]
          .filter(Boolean)
          .join(', ');
      const all = [...group(bodies.size > 0 ? data.filter(({ body }) => bodies.has(body)) : data, nameOf)];
      const series = all.slice(0, isHeatMap ? MOST_HEAT_MAPS : COLOURS.length);
      const some = series.length < all.length ? `, for the first ${series.length} of ${all.length}` : '';
      const against = `against ${drawn.map(wordsOf).join(isFamily ? ', by ' : ' and ')}${some}`;
      const title = section
        ? `Bifurcation diagram: ${column.label} once a drive cycle, ${against}`
        : `${quantity} ${against}`;
      const drawing = isHeatMap ? heatMaps(series, labels, log) : curves(series, labels, isScatter, log);
      return draw(
        { title, ...drawing },
        bodies.size > 0 ? [] : [`no run has a ${column.name}, so the figure is empty`],
      );
    },
  };
}

/** The fields that vary: first that of the x axis. Throws what can be known before the runs. */
function layoutOf(axes: Axis[], isScatter: boolean, { section, log = [] }: SweepOptions & FigureStyle) {
  const ranged = axes.filter(({ values }) => values.length > 1);
  const counts = ranged.map(({ values }) => values.length);
  if (ranged.length > 1 && isScatter)
    throw badInput(
      `a figure with ${section ? '--section' : '--swing all'} has many values for each run, so only one field may vary`,
    );
  if (ranged.length < 2 && log.includes('colour'))
    throw badInput('--log colour needs a heat map, which a sweep of two fields draws');
  const isHeatMap = ranged.length > 1 && (Math.min(...counts) > FEW_VALUES || log.includes('colour'));
  if (!isHeatMap)
    return {
      drawn: ranged.length > 0 ? ranged.toSorted((a, b) => b.values.length - a.values.length) : [axes[0]],
      isHeatMap,
    };
  if (counts[0] * counts[1] > MOST_CELLS)
    throw badInput(`the heat map would have ${counts[0] * counts[1]} cells, and takes at most ${MOST_CELLS}`);
  for (const [index, scale] of (['x', 'y'] as const).entries())
    if (log.includes(scale) && ranged[index].values.some((value) => value <= 0))
      throw badInput(`--log ${scale} needs values above 0 on a heat map, and ${ranged[index].name} has others`);
  return { drawn: ranged, isHeatMap };
}

/** The value is NaN where a run has none. */
export function dataIn(rows: Row[], { name, isOfRun }: DrawnColumn): Omit<Datum, 'at'>[] {
  const data = rows.map((row) => {
    const { [name]: cell, direction } = row as Partial<Record<string, unknown>>;
    const isKnown = typeof cell === 'number' && Number.isFinite(cell) && !(name === 'repeatCycles' && cell === 0);
    const value = !isKnown ? NaN : name === 'angle' && !isOfRun ? wrappedAngle(cell) : cell;
    const body = isOfRun ? '' : row.cart === undefined ? `pendulum ${String(row.id)}` : `cart ${row.cart}`;
    const uncertainty = name === 'lyapunov' ? row.lyapunovUncertainty : undefined;
    return { body, value, uncertainty, direction: direction as string | undefined };
  });
  if (!isOfRun) return name === 'collisionCount' ? data.filter((_, index) => rows[index].cart === undefined) : data;
  return [...group(data, ({ direction }) => direction).values()].map(
    (ofRun) => ofRun.find(({ value }) => !Number.isNaN(value)) ?? ofRun[0],
  );
}

export function amountOf(value: number, unit: ShownUnit): string {
  const [number, symbol] = [String(Number(value.toPrecision(10))).replace('-', '−'), symbolOf(unit)];
  return symbol === '' || symbol.startsWith('°') ? number + symbol : `${number} ${symbol}`;
}

/** Through its middle, so that a log axis keeps the upper half. */
function errorBarOf({ at: [x], value, uncertainty }: Datum): Point[] {
  if (uncertainty === undefined || !Number.isFinite(value + uncertainty)) return [];
  return [[x, value - uncertainty], [x, value], [x, value + uncertainty], GAP];
}

function curves(
  series: [name: string, data: Datum[]][],
  labels: { value: string; axes: string[] },
  isScatter: boolean,
  log: readonly LogScale[],
): Omit<Figure, 'title'> {
  const entries = series.map(([label, data], index) => ({
    label,
    colour: COLOURS[index],
    dashes: data[0].direction === 'down' ? DOWNWARD_DASHES : undefined,
    points: data.map(({ at, value }): Point => [at[0], value]).sort((a, b) => a[0] - b[0]),
    bars: data.flatMap(errorBarOf),
  }));
  const marks = entries.flatMap(({ points, colour, dashes }) => {
    const isFew = new Set(points.map(([x]) => x)).size <= MOST_MARKED_RUNS;
    // The way down is drawn finer, so that the way up shows under it.
    const scale = dashes ? 0.6 : 1;
    if (isScatter) return dotsAt(points, colour, scale * (isFew ? 5 : 1.6));
    return [lineThrough(graphWithGaps(points), colour, 1.4, dashes), isFew ? dotsAt(points, colour, 7 * scale) : null];
  });
  const points = entries.flatMap((entry) => [...entry.points, ...entry.bars]);
  const barred = entries.filter(({ bars }) => bars.length > 0);
  // A bar is there to be compared with 0.
  const zero = barred.length > 0 && !log.includes('y') ? [0] : [];
  const beneath = [
    ...zero.map((value) => Plot.ruleY([value], { stroke: ZERO_COLOUR })),
    ...barred.map(({ bars, colour }) => lineThrough(bars, colour, 1)),
  ];
  const x = axisOf(labels.axes[0], {
    domain: domainOf(
      points.map(([at]) => at),
      0,
    ),
    nice: false,
  });
  const y = axisOf(labels.value, { domain: domainOf([...zero, ...points.map(([, value]) => value)]) });
  const heading = labels.axes.slice(1).map((label) => ({ label: label.replace(/ \([^()]*\)$/, ''), colour: 'none' }));
  return {
    panels: [{ height: isScatter ? DIAGRAM_HEIGHT : FULL_HEIGHT, inset: 8, x, y, marks: [...beneath, ...marks] }],
    legend: [...heading, ...entries.filter(({ label }) => label !== '')],
    caption:
      barred.length > 0
        ? [
            `Bars show the uncertainty. An exponent whose bar ${log.includes('y') ? 'has no lower half' : 'reaches 0'} is no evidence of chaos.`,
          ]
        : [],
  };
}
