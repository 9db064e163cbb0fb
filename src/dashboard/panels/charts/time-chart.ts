// One quantity over time, with its legend, its cursor and the choice of span.
import { extent } from 'd3-array';
import uPlot from 'uplot';
import { changeGuard, element, setText } from '../../dom.js';
import type { LiveSession } from '../../live-session.js';
import { readPalette } from '../../palette.js';
import { type LaidCurve, laidInLanes, type Values } from './angle-lanes.js';
import { axis, chartUnitOf, lineOf, paddedRange, Plot, type PlotOptions, ticksFor } from './chart-base.js';
import { Cursor } from './chart-cursor.js';
import type { SpanChoice, Trace } from '../samples/chart-history.js';
import { Legend, type Owner } from './chart-legend.js';
import { ANGLE, type Quantity } from '../samples/quantities.js';
import type { Sample } from '../samples/sample-store.js';
import { SPANS_SECONDS } from '../samples/time-scales.js';

const DOT_SIZE_PX = 2.5;
/** In the quantity's own unit. */
const LEAST_RANGE = 1e-4;
/** Of a lane's height. */
const LANE_GAP_SHARE = 0.15;
const NOTED_MISSING_SHARE = 0.2;

/** Measured values, in the quantity's own unit, and the fitted model's at the same times. */
export interface Dots {
  times: number[];
  values: number[];
  fitted?: number[];
}

function valuesOf(samples: Sample[], column: number, { rateFactor }: Quantity): Values {
  return samples.map(({ time, values, blurSeconds }, at) => {
    const value = values[column];
    if (value === undefined || (at > 0 && blurSeconds === Infinity)) return null;
    if (rateFactor === undefined) return value;
    const before = at > 0 ? samples[at - 1].values[column] : undefined;
    return before === undefined ? null : (rateFactor * (value - before)) / (time - samples[at - 1].time);
  });
}

export class TimeChart {
  readonly legend: Legend;
  readonly frame: HTMLElement;
  readonly tools: HTMLElement;
  /** Beside the legend. */
  readonly buttons: HTMLElement;
  readonly #span = element('select', { class: 'chart-span', 'aria-label': 'Span of time' });
  readonly #waiting = element('p', { class: 'chart-waiting', role: 'status' });
  readonly #whenSpanChanges = changeGuard();
  readonly #session: LiveSession;
  readonly #trace: Trace;
  readonly #plot: Plot;
  readonly #cursor: Cursor;
  #dots: Dots[] = [];

  constructor(label: string, session: LiveSession, trace: Trace, redraw: () => void) {
    [this.#session, this.#trace] = [session, trace];
    this.#plot = new Plot(label, redraw);
    this.#cursor = new Cursor(this.#plot, trace);
    this.legend = new Legend(redraw);
    this.frame = element('div', { class: 'chart-frame' }, this.#plot.box, this.#cursor.root, this.#waiting);
    this.buttons = element('span', { class: 'chart-buttons' }, this.#span);
    this.tools = element('div', { class: 'chart-tools' }, this.legend.root, this.buttons);
    this.#span.addEventListener('change', () =>
      trace.chooseSpan(Number(this.#span.value) || (this.#span.value as SpanChoice)),
    );
  }

  update(quantity: Quantity, dots: Dots[] = []): void {
    const [{ selectedId, state, scenario }, trace] = [this.#session, this.#trace];
    const columns = trace.store.columnsOf(quantity);
    const all = [...columns.keys()];
    const firstFreeColour = all.some((id) => typeof id === 'number') ? Math.max(...trace.ids) + 1 : 0;
    const names = all.filter((id) => typeof id === 'string');
    const owners = all.map((id): Owner => ({
      id,
      colour: typeof id === 'number' ? id : firstFreeColour + names.indexOf(id),
    }));
    const unchartedCount =
      names.length > 0 ? (state?.carts.length ?? 0) - names.length : (state?.pendulumCount ?? 0) - trace.ids.length;
    this.legend.update(
      owners,
      all.length > 2 && quantity.unit !== 'J' ? unchartedCount : 0,
      [state?.simulation, scenario?.title].join(),
    );
    this.#showSpan();
    if (!this.#plot.isOnShow) return;

    const { samples } = trace;
    const shown = owners.filter(({ id }) => this.legend.isShown(id));
    const raw = shown.map(({ id }) => ({
      values: valuesOf(samples, columns.get(id) ?? -1, quantity),
      isWheel: trace.wheelIds.some((wheelId) => wheelId === id),
    }));
    const laid: LaidCurve[] =
      quantity === ANGLE && dots.length === 0
        ? laidInLanes(raw)
        : raw.map(({ values }) => ({ values, isApart: false }));
    const unit = chartUnitOf(quantity.unit);
    const curves = laid.map(({ values }, at) => ({
      colour: shown[at].colour,
      values: values.map((value) => (value === null ? null : value / unit.size)),
    }));
    const times = samples.map(({ time }) => time);
    const series = shown.map(({ id, colour }, at) => ({
      ...lineOf(colour, id === selectedId || shown.length === 1),
      scale: laid[at].isApart ? 'apart' : 'y',
    }));
    this.#dots = dots;
    this.#plot.draw(
      JSON.stringify([quantity.name, unit, series]),
      () => this.#optionsFor(quantity, series),
      () => [times, ...(curves.length > 0 ? curves.map(({ values }) => values) : [times.map(() => null)])],
    );
    this.#cursor.update({ times, curves, unit });
  }

  #showSpan(): void {
    const { usualSpanSeconds, spanChoice, missingSeconds, timeRange } = this.#trace;
    this.#whenSpanChanges(usualSpanSeconds, () => {
      const spans = [...new Set([...SPANS_SECONDS, usualSpanSeconds])].sort((a, b) => a - b);
      const optionFor = (seconds: number) =>
        new Option(`${Number(seconds.toPrecision(3))} s`, seconds === usualSpanSeconds ? 'usual' : String(seconds));
      this.#span.replaceChildren(...spans.map(optionFor), new Option('Whole run', 'whole'));
    });
    const value = spanChoice === usualSpanSeconds ? 'usual' : String(spanChoice);
    if (this.#span.value !== value && document.activeElement !== this.#span) this.#span.value = value;
    const isWaiting = missingSeconds > NOTED_MISSING_SHARE * (timeRange[1] - timeRange[0]);
    setText(this.#waiting, isWaiting ? 'Reading the past…' : '');
  }

  #optionsFor(quantity: Quantity, series: uPlot.Series[]): PlotOptions {
    const unit = chartUnitOf(quantity.unit);
    const hasLanes = series.some(({ scale }) => scale === 'apart');
    const lanes = new Map<string, [number, number]>();
    const rangeOf: uPlot.Range.Function = (_, min, max, scale) => {
      const dotted = this.#dots.flatMap(({ values }) => extent(values).map((value = 0) => value / unit.size));
      const [least = null, most = null] = extent([min, max, ...dotted], (value) => value);
      const [low, high] = paddedRange(least, most, least === most ? 1 : LEAST_RANGE / unit.size);
      lanes.set(scale, [low, high]);
      const otherLane = hasLanes ? (1 + LANE_GAP_SHARE) * (high - low) : 0;
      return scale === 'y' ? [low, high + otherLane] : [low - otherLane, high];
    };
    const laneAxis = (scale: string, side: number): uPlot.Axis => ({
      ...axis(unit, 'up'),
      scale,
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Axis.Side exists only as a type
      side,
      splits: ({ bbox }) => {
        const heightPx = bbox.height / uPlot.pxRatio / (hasLanes ? 2 : 1);
        return ticksFor(lanes.get(scale) ?? [0, 1], heightPx, unit);
      },
    });
    const [left, right] = [3, 1];
    return {
      scales: {
        x: { time: false, range: () => this.#trace.timeRange },
        y: { range: rangeOf },
        apart: { range: rangeOf },
      },
      axes: [
        axis({ name: 's', size: 1 }, 'across'),
        laneAxis('y', left),
        ...(hasLanes ? [laneAxis('apart', right)] : []),
      ],
      series: [{}, ...(series.length > 0 ? series : [{}])],
      hooks: { draw: [(chart) => this.#drawDots(chart, unit.size)] },
    };
  }

  #drawDots(chart: uPlot, unitSize: number): void {
    if (this.#dots.length === 0) return;
    const [{ ctx, bbox }, { text, danger }, sizePx] = [chart, readPalette(), DOT_SIZE_PX * uPlot.pxRatio];
    const xOf = (time: number) => chart.valToPos(time, 'x', true);
    const yOf = (value: number) => chart.valToPos(value / unitSize, 'y', true);
    ctx.save();
    ctx.beginPath();
    ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height);
    ctx.clip();
    Object.assign(ctx, { fillStyle: text, strokeStyle: danger, lineWidth: uPlot.pxRatio });
    for (const { times, values, fitted = [] } of this.#dots) {
      times.forEach((time, at) => ctx.fillRect(xOf(time) - sizePx / 2, yOf(values[at]) - sizePx / 2, sizePx, sizePx));
      ctx.beginPath();
      fitted.forEach((value, at) => ctx.lineTo(xOf(times[at]), yOf(value)));
      ctx.stroke();
    }
    ctx.restore();
  }
}
