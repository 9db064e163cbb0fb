import uPlot from 'uplot';
import type { Session } from '../session.js';
import { element } from '../dom.js';
import { card } from './parts.js';
import { degreesOf } from '../format.js';
import { axis, FACETS, lineOf, paddedRange, Plot } from './plot.js';
import type { Trace } from './trace.js';

const PRESENT_RADIUS_PX = 3.5;

/** uPlot's own lines need a rising x; an orbit has none. A dot marks the present. */
function orbitPaths(plot: uPlot, seriesIndex: number): uPlot.Series.Paths {
  const [angles, velocities] = plot.data[seriesIndex] as unknown as number[][];
  const [stroke, fill] = [new Path2D(), new Path2D()];
  angles.forEach((angle, index) => {
    const [xPx, yPx] = [plot.valToPos(angle, 'x', true), plot.valToPos(velocities[index], 'y', true)];
    stroke.lineTo(xPx, yPx);
    if (index === angles.length - 1) fill.arc(xPx, yPx, PRESENT_RADIUS_PX * uPlot.pxRatio, 0, 2 * Math.PI);
  });
  return { stroke, fill };
}

export function phaseChart(session: Session, trace: Trace, redraw: () => void) {
  const plot = new Plot('Phase portrait: angular velocity against angle', redraw);

  function orbitOf(id: number | undefined): number[][] {
    const motions = id === undefined ? [] : trace.motionsOf(id);
    return [motions.map(({ angle }) => degreesOf(angle)), motions.map((motion) => degreesOf(motion.angularVelocity))];
  }

  function update(): void {
    const { selectedId } = session;
    const ids = trace.idsInDrawingOrder;
    const drawnIds = ids.length > 0 ? ids : [undefined];
    plot.draw(
      JSON.stringify([ids, selectedId]),
      () => ({
        // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- Mode.Faceted exists only as a type
        mode: 2,
        scales: { x: { time: false, range: paddedRange }, y: { range: paddedRange } },
        axes: [axis('angle (°)', 22), axis('velocity (°/s)', 46)],
        series: [
          {},
          ...drawnIds.map((id) => {
            const line = lineOf(id ?? 0, selectedId);
            return { ...line, fill: line.stroke, facets: FACETS, paths: orbitPaths };
          }),
        ],
      }),
      () => [null, ...drawnIds.map(orbitOf)],
    );
  }

  const note = element('p', { class: 'panel-note' }, 'A closed loop keeps its energy; a spiral loses it.');
  return { card: card('phase-chart', 'Phase portrait', plot.box, note), update };
}
