import type { Session } from '../session.js';
import { changeGuard, element } from '../dom.js';
import { card, swatch } from './parts.js';
import { degreesOf } from '../format.js';
import { axis, lineOf, paddedRange, Plot } from './plot.js';
import type { Trace } from './trace.js';

export function angleChart(session: Session, trace: Trace, redraw: () => void) {
  const plot = new Plot('Angle over time', redraw);
  const legend = element('div', { class: 'panel-legend' });
  const whenLegendChanges = changeGuard();

  function timeRange(): [number, number] {
    const fromSeconds = Math.max(trace.samples.at(0)?.time ?? 0, (trace.samples.at(-1)?.time ?? 0) - trace.spanSeconds);
    return [fromSeconds, fromSeconds + trace.spanSeconds];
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
        scales: { x: { time: false, range: timeRange }, y: { range: paddedRange } },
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

  return { card: card('angle-chart', 'Angle over time', plot.box, legend), update };
}
