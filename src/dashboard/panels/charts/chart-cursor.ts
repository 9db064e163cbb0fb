// Reads a chart's values under the pointer. Two taps, or a drag, mark two times and give the time between them.
import { bisectRight } from 'd3-array';
import type { ShownUnit } from '../../../core/scenario/display-units.js';
import { element } from '../../dom.js';
import { compact, fixed } from '../../format.js';
import type { Values } from './angle-lanes.js';
import { swatch } from '../card-elements.js';
import { type Plot, withUnit } from './chart-base.js';
import type { Trace } from '../samples/chart-history.js';

const LEAST_DRAG_PX = 8;

export interface Curves {
  times: number[];
  curves: { colour: number; values: Values }[];
  unit: ShownUnit;
}

function valueAt(times: number[], values: Values, seconds: number): number | undefined {
  const after = bisectRight(times, seconds);
  const [one, other] = [values[after - 1], values[after]] as (number | null | undefined)[];
  if (typeof one !== 'number') return undefined;
  if (times[after - 1] === seconds) return one;
  if (typeof other !== 'number') return undefined;
  return one + ((other - one) * (seconds - times[after - 1])) / (times[after] - times[after - 1]);
}

export class Cursor {
  readonly root = element('div', { class: 'chart-cursor' });
  readonly #lines = [element('i'), element('i')];
  readonly #readout = element('output', { 'aria-live': 'off' });
  readonly #clear = element('button', { type: 'button', 'aria-label': 'Clear the marks' }, '×');
  readonly #plot: Plot;
  readonly #trace: Trace;
  #shown: Curves = { times: [], curves: [], unit: { name: '', size: 1 } };
  #hoverPx: number | undefined;
  #downPx: number | undefined;

  constructor(plot: Plot, trace: Trace) {
    [this.#plot, this.#trace] = [plot, trace];
    this.root.append(...this.#lines, element('div', {}, this.#readout, this.#clear));
    this.#clear.addEventListener('click', () => trace.mark([]));
    const { box } = plot;
    let marksBefore: number[] = [];
    box.addEventListener('pointerdown', ({ clientX, pointerId, button }) => {
      if (button !== 0 || !plot.chart) return;
      box.setPointerCapture(pointerId);
      [this.#downPx, marksBefore] = [clientX, trace.markedSeconds];
      trace.mark([...(marksBefore.length === 1 ? marksBefore : []), this.#secondsAt(clientX)]);
    });
    box.addEventListener('pointermove', ({ clientX, pointerType }) => {
      this.#hoverPx = pointerType === 'touch' ? undefined : clientX;
      if (this.#downPx !== undefined && Math.abs(clientX - this.#downPx) >= LEAST_DRAG_PX) {
        this.#downPx = Infinity;
        trace.mark([...trace.markedSeconds.slice(0, 1), this.#secondsAt(clientX)]);
      }
      this.#draw();
    });
    box.addEventListener('pointerup', () => (this.#downPx = undefined));
    // The finger was scrolling the page.
    box.addEventListener('pointercancel', () => {
      this.#downPx = undefined;
      trace.mark(marksBefore);
    });
    box.addEventListener('pointerleave', () => {
      this.#hoverPx = undefined;
      this.#draw();
    });
  }

  update(shown: Curves): void {
    this.#shown = shown;
    this.#draw();
  }

  #secondsAt(clientX: number): number {
    const { chart } = this.#plot;
    if (!chart) return 0;
    const { left, width } = chart.over.getBoundingClientRect();
    return chart.posToVal(Math.max(0, Math.min(width, clientX - left)), 'x');
  }

  #draw(): void {
    const { chart } = this.#plot;
    const { markedSeconds } = this.#trace;
    const hovered = this.#hoverPx === undefined || this.#downPx !== undefined ? [] : [this.#secondsAt(this.#hoverPx)];
    const marks = [...markedSeconds, ...hovered].slice(0, 2);
    const seconds = marks.at(-1);
    this.root.hidden = !chart || seconds === undefined;
    if (!chart || seconds === undefined) return;
    this.#lines.forEach((line, at) => {
      line.hidden = at >= marks.length;
      line.style.left = `${chart.over.offsetLeft + chart.valToPos(marks.at(at) ?? 0, 'x')}px`;
    });
    this.#clear.hidden = markedSeconds.length === 0;
    const { times, curves, unit } = this.#shown;

    const timeText = (each: number) => `${fixed(each, 3)} s`;
    const values = curves.flatMap(({ colour, values: all }) => {
      const value = valueAt(times, all, seconds);
      if (value === undefined) return [];
      return element('span', {}, swatch(colour), withUnit(compact(value, Math.abs(value) < 1 ? 4 : 2), unit));
    });
    const between = Math.abs(seconds - marks[0]);
    this.#readout.replaceChildren(
      ...(between > 0 ? [element('b', {}, `Δt ${timeText(between)}`)] : []),
      element('span', {}, `at ${timeText(seconds)}`),
      ...values,
    );
  }
}
