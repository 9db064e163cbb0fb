import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import type { Vector } from '../../core/basics/physics/vector.js';
import { element } from '../dom.js';
import { onThemeChange, readPalette } from '../palette.js';
import { seriesOf } from '../../lab/scene/palette.js';

type PlotOptions = Omit<uPlot.Options, 'width' | 'height'>;

/** For a series that has its own x. */
const FACETS = [
  { scale: 'x', auto: true },
  { scale: 'y', auto: true },
];

export function axis(label: string, sizePx: number): uPlot.Axis {
  const { font, muted, border } = readPalette();
  return {
    label,
    font,
    labelFont: font,
    labelSize: 16,
    size: sizePx,
    gap: 4,
    stroke: muted,
    grid: { stroke: border, width: 1 },
    ticks: { show: false },
  };
}

export function lineOf(pendulumId: number, selectedId: number | undefined): uPlot.Series {
  const isSelected = pendulumId === selectedId;
  return {
    stroke: readPalette().series[seriesOf(pendulumId)],
    width: isSelected ? 2.25 : 1.5,
    alpha: isSelected || selectedId === undefined ? 1 : 0.35,
    points: { show: false },
    pxAlign: false,
  };
}

/** Some room around the values, and never a range so narrow that rounding noise fills it. */
export function paddedRange(_: uPlot, min: number | null, max: number | null, leastRange = 1): [number, number] {
  if (min === null || max === null) return [-10, 10];
  const room = Math.max(0.08 * (max - min), (leastRange - (max - min)) / 2, Math.abs(max) * 1e-9);
  return [min - room, max + room];
}

const inDegrees: uPlot.Range.Function = (plot, min, max) => paddedRange(plot, min, max);

/** Angular velocity against angle. The data of each series are its angles and its velocities, in degrees. */
export function phasePlaneOptions(series: uPlot.Series[]): PlotOptions {
  return {
    // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Mode.Faceted exists only as a type
    mode: 2,
    scales: { x: { time: false, range: inDegrees }, y: { range: inDegrees } },
    axes: [axis('angle (°)', 22), axis('velocity (°/s)', 46)],
    series: [{}, ...series.map((each) => ({ ...each, facets: FACETS }))],
  };
}

/** Where the points of such a series are on the canvas. */
export function pointsPxOf(plot: uPlot, seriesIndex: number): Vector[] {
  const [angles, velocities] = plot.data[seriesIndex] as unknown as number[][];
  return angles.map((angle, index) => ({
    x: plot.valToPos(angle, 'x', true),
    y: plot.valToPos(velocities[index], 'y', true),
  }));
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
    onThemeChange(() => {
      this.#builtFor = '';
      redraw();
    });
  }

  /** `optionsOf` is called again only when `seriesKey` or the theme has changed. */
  draw(seriesKey: string, optionsOf: () => PlotOptions, dataOf: () => unknown[]): void {
    const size = this.#size;
    if (size.width === 0) return;
    const data = dataOf() as uPlot.AlignedData;
    if (this.#plot && this.#builtFor === seriesKey) {
      if (this.#plot.width !== size.width || this.#plot.height !== size.height) this.#plot.setSize(size);
      this.#plot.setData(data);
      return;
    }
    this.#plot?.destroy();
    const plain = { legend: { show: false }, cursor: { show: false } };
    this.#plot = new uPlot({ ...size, ...plain, padding: [8, 12, 0, 0], ...optionsOf() }, data, this.box);
    this.#builtFor = seriesKey;
  }
}
