// The measure against one field, a heat map for two, or a bifurcation diagram.
import * as Plot from '@observablehq/plot';
import { group } from 'd3-array';
import { axisOf, COLOURS, domainOf, dotsAt, type Figure, FULL_HEIGHT, lineThrough } from '../figures/figure.js';
import type { Panel, Point } from '../figures/figure.js';
import type { Unit } from '../../core/basics/field-table.js';
import { badInput } from '../../core/basics/errors.js';
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import { labelOf, type ShownUnits } from '../../core/scenario/display-units.js';
import type { Axis } from './parse-axis.js';
import { MEASURES, type SweepOptions } from './options.js';
import { type Report, unitOfAxis } from './report-interface.js';

const MOST_HEAT_MAPS = 4;
const MOST_CELLS = 100_000;
const MOST_VALUES = 5_000_000;
/** With more runs than this, a curve's dots would only thicken it. */
const MOST_MARKED_RUNS = 120;
const DIAGRAM_HEIGHT = 620;
const NO_VALUE_COLOUR = '#dddddd';
const SCALE_STEPS = 128;

/** All in the units shown. The value is NaN where a run has none. */
interface Datum {
  body: string;
  at: number[];
  value: number;
}

export function figureReport(
  axes: Axis[],
  units: ShownUnits,
  options: SweepOptions,
  draw: (figure: Figure, warnings: string[]) => unknown,
): Report {
  const { section, swing, measure = section ? 'angle' : 'period' } = options;
  const ranged = axes.filter(({ values }) => values.length > 1);
  const drawn = ranged.length > 0 ? ranged : axes.slice(0, 1);
  const isScatter = section === true || swing === 'all';
  if (drawn.length > 1 && isScatter)
    throw badInput(
      `a figure with ${section ? '--section' : '--swing all'} has many values for each run, so only one field may vary`,
    );
  const cellCount = drawn.length > 1 ? drawn[0].values.length * drawn[1].values.length : 0;
  if (cellCount > MOST_CELLS)
    throw badInput(`the heat map would have ${cellCount} cells, and takes at most ${MOST_CELLS}`);

  const { label, unit }: { label: string; unit?: Unit } = MEASURES[measure];
  const which =
    measure === 'period' || measure === 'amplitude'
      ? ` of ${swing === 'all' ? 'every' : `the ${swing ?? 'last'}`} swing`
      : '';
  const [shown, axisUnits] = [units.of(unit), drawn.map((axis) => unitOfAxis(axis, units))];
  const labels = {
    value: labelOf(label, shown),
    axes: drawn.map(({ name }, index) => labelOf(name, axisUnits[index])),
  };
  // Every pendulum has a curve for these, with gaps where it has no value. The others are of the bodies that have them.
  const isOfPendulums = ['period', 'amplitude', 'repeatCycles', 'collisionCount'].includes(measure);
  const data: Datum[] = [];
  return {
    add(point, rows) {
      const at = drawn.map((axis, index) => point[axes.indexOf(axis)] / axisUnits[index].size);
      for (const { id, cart, [measure]: cell } of rows) {
        if (isOfPendulums ? cart !== undefined : cell === undefined) continue;
        const value = measure === 'repeatCycles' && cell === 0 ? NaN : Number(cell);
        const body = cart === undefined ? `pendulum ${String(id)}` : `cart ${cart}`;
        data.push({ body, at, value: (measure === 'angle' ? wrappedAngle(value) : value) / shown.size });
      }
      if (data.length > MOST_VALUES)
        throw badInput(`the figure would have more than ${MOST_VALUES} values, which is the most it takes`);
    },
    finish(isWhole) {
      if (!isWhole) return undefined;
      const isEmpty = data.every(({ value }) => Number.isNaN(value));
      const all = [...group(data, ({ body }) => body)];
      const bodies = all.slice(0, drawn.length > 1 ? MOST_HEAT_MAPS : COLOURS.length);
      const some = bodies.length < all.length ? `, for the first ${bodies.length} of ${all.length}` : '';
      const against = `against ${drawn.map(({ name }) => name).join(' and ')}${some}`;
      const title = section
        ? `Bifurcation diagram: ${label} once a drive cycle, ${against}`
        : `${label[0].toUpperCase()}${label.slice(1)}${which} ${against}`;
      const drawing = drawn.length > 1 ? heatMaps(bodies, labels) : curves(bodies, labels, isScatter);
      return draw({ title, ...drawing }, isEmpty ? [`no run has a ${measure}, so the figure is empty`] : []);
    },
  };
}

type Bodies = [name: string, data: Datum[]][];
type Drawing = Omit<Figure, 'title'>;
interface Labels {
  value: string;
  axes: string[];
}

function curves(bodies: Bodies, labels: Labels, isScatter: boolean): Drawing {
  const marks = bodies.flatMap(([, data], index) => {
    const points = data.map(({ at, value }): Point => [at[0], value]).sort((a, b) => a[0] - b[0]);
    const known = points.filter(([, value]) => !Number.isNaN(value));
    const isFew = new Set(points.map(([x]) => x)).size <= MOST_MARKED_RUNS;
    if (isScatter) return dotsAt(known, COLOURS[index], isFew ? 5 : 1.6);
    return [lineThrough(points, COLOURS[index]), isFew ? dotsAt(known, COLOURS[index], 7) : null];
  });
  const x = axisOf(labels.axes[0], { nice: false });
  const y = axisOf(labels.value, { domain: domainOf(bodies.flatMap(([, data]) => data.map(({ value }) => value))) });
  return {
    panels: [{ height: isScatter ? DIAGRAM_HEIGHT : FULL_HEIGHT, inset: 8, x, y, marks }],
    legend: bodies.map(([label], index) => ({ label, colour: COLOURS[index] })),
  };
}

function heatMaps(bodies: Bodies, labels: Labels): Drawing {
  const all = bodies.flatMap(([, data]) => data);
  const domain = domainOf(all.map(({ value }) => value));
  const color: Plot.ScaleOptions = { type: 'linear', scheme: 'viridis', domain };
  const [across, up] = [0, 1].map((axis) => cellEdgesOf(all.map(({ at }) => at[axis])));
  const cell = {
    x1: ({ at }: Datum) => across.get(at[0])?.[0],
    x2: ({ at }: Datum) => across.get(at[0])?.[1],
    y1: ({ at }: Datum) => up.get(at[1])?.[0],
    y2: ({ at }: Datum) => up.get(at[1])?.[1],
    shapeRendering: 'crispEdges',
  };
  const [x, y] = labels.axes.map((label) => axisOf(label, { nice: false, grid: false }));
  const panels = bodies.map(([name, data]): Panel => ({
    height: FULL_HEIGHT,
    marginTop: 26,
    x,
    y,
    color,
    marks: [
      Plot.frame({ fill: NO_VALUE_COLOUR }),
      Plot.rect(data, { ...cell, fill: 'value' }),
      Plot.text([data.some(({ value }) => Number.isNaN(value)) ? `${name}; grey where there is no value` : name], {
        frameAnchor: 'top-left',
        dy: -18,
      }),
    ],
  }));
  const edgeOf = (step: number) => domain[0] + ((domain[1] - domain[0]) * step) / SCALE_STEPS;
  const steps = Array.from({ length: SCALE_STEPS }, (_, step) => ({ y1: edgeOf(step), y2: edgeOf(step + 1) }));
  const scale = Plot.rect(steps, { y1: 'y1', y2: 'y2', fill: 'y1', shapeRendering: 'crispEdges' });
  const legend: Panel = {
    height: FULL_HEIGHT,
    width: 130,
    marginTop: 26,
    marginBottom: 50,
    marginLeft: 4,
    marginRight: 100,
    y: axisOf(labels.value, { axis: 'right', labelOffset: 76, nice: false, grid: false }),
    color,
    marks: [scale],
  };
  return { panels, legend };
}

/** By value. Each cell reaches half way to its neighbours. */
function cellEdgesOf(values: number[]): Map<number, [number, number]> {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  return new Map(
    sorted.map((value, index) => {
      const [below, above] = [index > 0 ? sorted[index - 1] : undefined, sorted.at(index + 1)];
      const halfBelow = (below === undefined ? (above ?? value + 1) - value : value - below) / 2;
      return [value, [value - halfBelow, above === undefined ? value + halfBelow : (value + above) / 2]];
    }),
  );
}
