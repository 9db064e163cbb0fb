import { ticks } from 'd3-array';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import './charts.css';
import type { Vector } from '../../../core/basics/physics/vector.js';
import type { Unit } from '../../../core/basics/field-table.js';
import type { ShownUnit } from '../../../core/scenario/display-units.js';
import { onUnitChoice, shownUnitOf } from '../../editing/unit-choice.js';
import { element } from '../../dom.js';
import { onThemeChange, readPalette } from '../../palette.js';
import { seriesOf } from '../../../lab/scene/palette.js';

export type PlotOptions = Omit<uPlot.Options, 'width' | 'height'>;

const QUARTER_TURN_DEGREES = 90;
const TICK_SPACE_PX = 32;
const CHARACTER_PX = 6.7;
const TICK_GAP_PX = 6;
/** In rad, or rad/s. */
const LEAST_SPREAD = 1e-6;
const LONE_POINT_RANGE = 0.2;

/** For a series that has its own x. */
const FACETS = [
  { scale: 'x', auto: true },
  { scale: 'y', auto: true },
];

/** As the boxes show it. */
export function chartUnitOf(unit: Unit | 'J'): ShownUnit {
  const { name, size } = unit === 'J' ? { name: unit, size: 1 } : shownUnitOf(unit);
  return { name: name.replace(/^deg/, '°'), size };
}

export const withUnit = (text: string, { name }: ShownUnit): string => text + (name.startsWith('°') ? '' : ' ') + name;

/** At least two, so that even a low lane has a scale. Wide angles are marked in quarter turns. */
export function ticksFor([low, high]: [number, number], heightPx: number, { name }: ShownUnit): number[] {
  const size =
    name === '°' && high - low > 2 * QUARTER_TURN_DEGREES && high - low < 20 * QUARTER_TURN_DEGREES
      ? QUARTER_TURN_DEGREES
      : 1;
  const counts = [0, 1, 2, 3].map((more) => Math.max(1, Math.floor(heightPx / TICK_SPACE_PX)) + more);
  const choices = counts.map((count) =>
    ticks(low / size, high / size, count).map((tick) => Number((tick * size).toPrecision(12))),
  );
  return choices.find(({ length }) => length >= 2) ?? [];
}

/** Each tick bears the unit, since a small chart has no room for a label. */
export function axis(unit: ShownUnit, direction: 'across' | 'up'): uPlot.Axis {
  const { font, muted, border } = readPalette();
  const tickOf = (value: number | null) =>
    value === null ? '' : withUnit(String(Number(value.toPrecision(10))).replace('-', '−'), unit);
  const widthOf = (_: uPlot, labels: string[] | null) =>
    TICK_GAP_PX + CHARACTER_PX * Math.max(4, ...(labels ?? []).map(({ length }) => length));
  return {
    font,
    size: direction === 'up' ? widthOf : 20,
    space: direction === 'up' ? 24 : 60,
    values: (_, values) => values.map(tickOf),
    gap: 4,
    stroke: muted,
    grid: { stroke: border, width: 1 },
    ticks: { show: false },
  };
}

export function lineOf(seriesIndex: number, isSelected = false): uPlot.Series {
  return {
    stroke: readPalette().series[seriesOf(seriesIndex)],
    width: isSelected ? 2 : 1.25,
    points: { show: false },
    pxAlign: false,
  };
}

/** Some room around the values, and never a range so narrow that rounding noise fills it. */
export function paddedRange(min: number | null, max: number | null, leastRange: number): [number, number] {
  if (min === null || max === null) return [-1, 1];
  const room = Math.max(0.08 * (max - min), (leastRange - (max - min)) / 2, Math.abs(max) * 1e-9);
  return [min - room, max + room];
}

/** Angular velocity against angle. The data of each series are its angles and its velocities, in the charts' units. */
export function phasePlaneOptions(series: uPlot.Series[], roomShare = 0): PlotOptions {
  const [across, up] = [chartUnitOf('rad'), chartUnitOf('rad/s')];
  const rangeIn =
    ({ size }: ShownUnit): uPlot.Range.Function =>
    (_, min: number | null, max: number | null) => {
      if (min === null || max === null) return [-1, 1];
      const room = roomShare * (max - min);
      return paddedRange(min - room, max + room, (max - min > LEAST_SPREAD / size ? 0 : LONE_POINT_RANGE) / size);
    };
  return {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Mode.Faceted exists only as a type
    mode: 2,
    scales: { x: { time: false, range: rangeIn(across) }, y: { range: rangeIn(up) } },
    axes: [axis(across, 'across'), { ...axis(up, 'up'), space: TICK_SPACE_PX }],
    series: [{}, ...series.map((each) => ({ ...each, facets: FACETS }))],
  };
}

/** Where the points of such a series are on the canvas. */
export function pointsPxOf(plot: uPlot, seriesIndex: number): (Vector | undefined)[] {
  const [angles, velocities] = plot.data[seriesIndex] as unknown as (number | null)[][];
  return angles.map((angle, index) => {
    const velocity = velocities[index];
    if (angle === null || velocity === null) return undefined;
    return { x: plot.valToPos(angle, 'x', true), y: plot.valToPos(velocity, 'y', true) };
  });
}

/** A uPlot that follows its box's size and the theme. */
export class Plot {
  readonly box: HTMLElement;
  #plot: uPlot | undefined;
  #builtFor = '';
  #size = { width: 0, height: 0 };

  constructor(label: string, redraw: () => void) {
    this.box = element('div', { class: 'panel-plot', role: 'img', 'aria-label': label });
    new ResizeObserver(([{ contentRect }]) => {
      this.#size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      redraw();
    }).observe(this.box);
    const rebuild = () => {
      this.#builtFor = '';
      redraw();
    };
    onThemeChange(rebuild);
    onUnitChoice(rebuild);
  }

  get chart(): uPlot | undefined {
    return this.#plot;
  }

  get isOnShow(): boolean {
    return this.#size.width > 0;
  }

  /** `optionsOf` is called again only when `seriesKey`, a unit or the theme has changed. */
  draw(seriesKey: string, optionsOf: () => PlotOptions, dataOf: () => unknown[]): void {
    const size = this.#size;
    if (!this.isOnShow) return;
    const data = dataOf() as uPlot.AlignedData;
    if (this.#plot && this.#builtFor === seriesKey) {
      if (this.#plot.width !== size.width || this.#plot.height !== size.height) this.#plot.setSize(size);
      this.#plot.setData(data);
      return;
    }
    this.#plot?.destroy();
    const plain = { legend: { show: false }, cursor: { show: false } };
    this.#plot = new uPlot({ ...size, ...plain, padding: [8, 16, 0, 0], ...optionsOf() }, data, this.box);
    this.#builtFor = seriesKey;
  }
}
