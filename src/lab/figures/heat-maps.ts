// Values over a grid, as colours, with their scale beside them.
import { toBase64 } from '@exodus/bytes/base64.js';
import * as Plot from '@observablehq/plot';
import { bisectRight, extent, range } from 'd3-array';
import { encode } from 'fast-png';
import { badInput } from '../../core/basics/errors.js';
import { axisOf, domainOf, type Figure, type Panel } from './figure.js';
import type { LogScale } from './figure-style.js';
import { logAxisOf } from './log-axes.js';

const HEIGHT = 560;
const NO_VALUE_COLOUR = '#dddddd';
/** With the colour of no value, they fit a byte. */
const SCALE_STEPS = 255;
/** More cells than this are one image, where each would be a shape of its own. */
const MOST_SHAPES = 2500;
/** Along each side of that image, so that a viewer's smoothing does not blur the cells. */
const LEAST_PIXELS = 1200;

/** The value is NaN where there is none. */
export interface Cell {
  at: readonly number[];
  value: number;
  uncertainty?: number;
}

/** Any colour would claim a sign that it may not have. */
const mayBeZero = ({ value, uncertainty }: Cell) => uncertainty !== undefined && Math.abs(value) <= uncertainty;

/** A side of the grid: its values in order, and the edges between their cells, evenly placed on the axis. */
class Side {
  readonly edges: number[];
  private readonly places: number[];
  private readonly indices: Map<number, number>;

  constructor(
    values: number[],
    readonly isLog: boolean,
  ) {
    const sorted = [...new Set(values)].sort((a, b) => a - b);
    const centres = isLog ? sorted.map(Math.log) : sorted;
    const [first, second = first + 1] = centres as [number, number?];
    const [last, lastButOne = last - 1] = centres.toReversed() as [number, number?];
    const padded = [2 * first - second, ...centres, 2 * last - lastButOne];
    this.places = padded.slice(1).map((centre, index) => (centre + padded[index]) / 2);
    this.edges = isLog ? this.places.map(Math.exp) : this.places;
    this.indices = new Map(sorted.map((value, index) => [value, index]));
  }

  get count(): number {
    return this.indices.size;
  }

  indexOf(value: number): number {
    return this.indices.get(value) ?? NaN;
  }

  axis(label: string): Plot.ScaleOptions {
    const domain = [this.edges[0], this.edges[this.count]];
    const axis = axisOf(label, { domain, nice: false, grid: false });
    return this.isLog ? logAxisOf(axis, domain) : axis;
  }

  /** The cell under each pixel. Equal cells get equally many. */
  cellsOfPixels(): number[] {
    const { places, count } = this;
    const pixelCount = count * Math.ceil(LEAST_PIXELS / count);
    const placeOf = (pixel: number) => places[0] + ((places[count] - places[0]) * (pixel + 0.5)) / pixelCount;
    return range(pixelCount).map((pixel) => bisectRight(places, placeOf(pixel)) - 1);
  }
}

/** One for each named set of cells, on one scale. */
export function heatMaps(
  maps: [name: string, cells: Cell[]][],
  labels: { value: string; axes: string[] },
  log: readonly LogScale[],
): Omit<Figure, 'title'> {
  const all = maps.flatMap(([, cells]) => cells);
  const isLog = log.includes('colour');
  const isShown = (cell: Cell) => !mayBeZero(cell) && (isLog ? cell.value > 0 : !Number.isNaN(cell.value));
  const values = all.filter(isShown).map(({ value }) => value);
  const hasHidden = isLog && all.some((cell) => cell.value <= 0 && !mayBeZero(cell));
  if (hasHidden && values.length === 0)
    throw badInput('--log colour leaves nothing to draw, since a log scale shows only values above 0');
  const linear = axisOf(labels.value, {
    domain: domainOf(values),
    axis: 'right',
    labelOffset: 76,
    nice: false,
    grid: false,
  });
  const scaleAxis = isLog ? logAxisOf(linear, values.length > 0 ? (extent(values) as number[]) : [1, 1]) : linear;
  const [least, most] = scaleAxis.domain as number[];
  const color: Plot.ScaleOptions = { type: isLog ? 'log' : 'linear', scheme: 'viridis', domain: [least, most] };
  const steps = range(SCALE_STEPS + 1)
    .map((step) => step / SCALE_STEPS)
    .map((share) => (isLog ? least * (most / least) ** share : least + (most - least) * share));
  const [across, up] = (['x', 'y'] as const).map(
    (name, axis) =>
      new Side(
        all.map(({ at }) => at[axis]),
        log.includes(name),
      ),
  );

  const panels = maps.map(([name, cells]): Panel => {
    const shown = cells.filter(isShown);
    const caption = [
      name,
      cells.some(({ value }) => Number.isNaN(value)) && 'grey where there is no value',
      cells.some(mayBeZero) && 'grey where the value is within its uncertainty of 0',
    ];
    return {
      height: HEIGHT,
      marginTop: 26,
      x: across.axis(labels.axes[0]),
      y: up.axis(labels.axes[1]),
      color,
      marks: [
        Plot.frame({ fill: NO_VALUE_COLOUR }),
        cells.length > MOST_SHAPES ? asImage(shown, across, up, steps, color) : asShapes(shown, across, up),
        Plot.text([caption.filter(Boolean).join('; ')], { frameAnchor: 'top-left', dy: -18 }),
      ],
    };
  });
  // Each reaches under the next, or a PDF viewer would show the seams.
  const bands = steps.slice(0, -1).map((y1, step) => ({ y1, y2: steps[Math.min(SCALE_STEPS, step + 2)] }));
  const legend: Panel = {
    height: HEIGHT,
    width: 130,
    marginTop: 26,
    marginBottom: 50,
    marginLeft: 4,
    marginRight: 100,
    y: scaleAxis,
    color,
    marks: [Plot.rect(bands, { y1: 'y1', y2: 'y2', fill: 'y1', shapeRendering: 'crispEdges' })],
  };
  return {
    panels,
    legend,
    notes: hasHidden ? ['Values of 0 or less are grey, since the colour scale is a log one.'] : [],
  };
}

function asShapes(cells: Cell[], across: Side, up: Side): Plot.Markish {
  const edge = (side: Side, axis: number, beyond: number) => (cell: Cell) =>
    side.edges[side.indexOf(cell.at[axis]) + beyond];
  const [x1, x2, y1, y2] = [edge(across, 0, 0), edge(across, 0, 1), edge(up, 1, 0), edge(up, 1, 1)];
  return Plot.rect(cells, { x1, x2, y1, y2, fill: 'value', shapeRendering: 'crispEdges' });
}

function asImage(cells: Cell[], across: Side, up: Side, steps: number[], color: Plot.ScaleOptions): Plot.Markish {
  const grid = new Uint8Array(across.count * up.count).fill(SCALE_STEPS);
  for (const { at, value } of cells)
    grid[up.indexOf(at[1]) * across.count + across.indexOf(at[0])] = bisectRight(steps, value, 1, SCALE_STEPS) - 1;
  const [columns, rows] = [across.cellsOfPixels(), up.cellsOfPixels().reverse()];
  const data = new Uint8Array(columns.length * rows.length);
  rows.forEach((row, y) =>
    columns.forEach((column, x) => (data[y * columns.length + x] = grid[row * across.count + column])),
  );
  const scale = Plot.scale({ color });
  const palette = [...steps.slice(0, -1).map((value) => scale.apply(value) as string), NO_VALUE_COLOUR].map((hex) =>
    [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16)),
  );
  const png = encode({ width: columns.length, height: rows.length, data, channels: 1, depth: 8, palette });

  const render: Plot.RenderFunction = (_index, _scales, _values, frame, context) => {
    const { document } = context as { document: { createElementNS(namespace: string, name: string): ImageElement } };
    const image = document.createElementNS('http://www.w3.org/2000/svg', 'image');
    const attributes = {
      x: frame.marginLeft,
      y: frame.marginTop,
      width: frame.width - frame.marginLeft - frame.marginRight,
      height: frame.height - frame.marginTop - frame.marginBottom,
      preserveAspectRatio: 'none',
      'image-rendering': 'optimizeSpeed',
      href: `data:image/png;base64,${toBase64(png)}`,
    };
    for (const [name, value] of Object.entries(attributes)) image.setAttribute(name, value);
    return image as never;
  };
  return render;
}

interface ImageElement {
  setAttribute(name: string, value: unknown): void;
}
