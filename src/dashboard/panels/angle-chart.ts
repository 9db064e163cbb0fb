import { extent } from 'd3-array';
import uPlot from 'uplot';
import { readPalette } from '../palette.js';
import { Overlay } from './recording-overlay.js';
import type { Session } from '../session.js';
import { changeGuard, element } from '../dom.js';
import { card, swatch } from './card-elements.js';
import { degreesOf } from '../format.js';
import { axis, lineOf, paddedRange, Plot } from './chart-base.js';
import type { Trace } from './chart-history.js';

const DOT_SIZE_PX = 2.5;

export function angleChart(session: Session, trace: Trace, redraw: () => void) {
  const plot = new Plot('Angle over time', redraw);
  const legend = element('div', { class: 'panel-legend' });
  const whenLegendChanges = changeGuard();

  const overlay = new Overlay(redraw);
  function shownPoints(): Overlay['points'] {
    const [fromSeconds, toSeconds] = trace.timeRange;
    return overlay.points.filter(({ time }) => time >= fromSeconds && time <= toSeconds);
  }

  function angleRange(chart: uPlot, min: number | null, max: number | null): [number, number] {
    const [least = null, most = null] = extent(
      [min, max, ...shownPoints().map(({ degrees }) => degrees)],
      (value) => value,
    );
    return paddedRange(chart, least, most);
  }

  function drawOverlay(chart: uPlot): void {
    const sizePx = DOT_SIZE_PX * uPlot.pxRatio;
    if (overlay.points.length > 0) chart.ctx.fillStyle = readPalette().text;
    for (const { time, degrees } of shownPoints())
      chart.ctx.fillRect(
        chart.valToPos(time, 'x', true) - sizePx / 2,
        chart.valToPos(degrees, 'y', true) - sizePx / 2,
        sizePx,
        sizePx,
      );
  }

  function updateLegend(): void {
    const hiddenCount = (session.state?.pendulumCount ?? 0) - trace.ids.length;
    whenLegendChanges(`${trace.ids.join()} ${hiddenCount}`, () => {
      const buttons = trace.ids.map((id) => {
        const button = element('button', { type: 'button', 'aria-label': `Pendulum ${id}` }, swatch(id), String(id));
        button.addEventListener('click', () => session.select(id));
        return button;
      });
      legend.replaceChildren(...buttons, hiddenCount > 0 ? `+ ${hiddenCount} more` : '');
    });
    trace.ids.forEach((id, index) => (legend.children[index].ariaPressed = String(id === session.selectedId)));
  }

  function update(): void {
    const { selectedId } = session;
    const ids = trace.idsInDrawingOrder;
    updateLegend();
    plot.draw(
      JSON.stringify([ids, selectedId]),
      () => ({
        scales: { x: { time: false, range: () => trace.timeRange }, y: { range: angleRange } },
        hooks: { draw: [drawOverlay] },
        axes: [axis('time (s)', 22), axis('angle (°)', 46)],
        series: [{}, ...(ids.length > 0 ? ids.map((id) => lineOf(id, selectedId)) : [{}])],
      }),
      () => [
        trace.samples.map(({ time }) => time),
        ...(ids.length > 0 ? ids : [undefined]).map((id) =>
          trace.samples.map(({ pendulums }) => {
            const pendulum = pendulums.find((candidate) => candidate.id === id);
            return pendulum ? degreesOf(pendulum.angle) : null;
          }),
        ),
      ],
    );
  }

  return { card: card('angle-chart', 'Angle over time', plot.box, legend, overlay.root), update };
}
