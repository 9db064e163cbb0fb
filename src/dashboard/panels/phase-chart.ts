import uPlot from 'uplot';
import type { LiveSession } from '../live-session.js';
import { element } from '../dom.js';
import { card } from './card-elements.js';
import { degreesOf } from '../format.js';
import { lineOf, phasePlaneOptions, Plot, pointsPxOf } from './chart-base.js';
import type { Trace } from './chart-history.js';
import { isPlain } from './textbook-cases.js';

const PRESENT_RADIUS_PX = 3.5;

/** uPlot's own lines need a rising x; an orbit has none. A dot marks the present. */
function orbitPaths(plot: uPlot, seriesIndex: number): uPlot.Series.Paths {
  const points = pointsPxOf(plot, seriesIndex);
  const [stroke, fill] = [new Path2D(), new Path2D()];
  for (const { x, y } of points) stroke.lineTo(x, y);
  const present = points.at(-1);
  if (present) fill.arc(present.x, present.y, PRESENT_RADIUS_PX * uPlot.pxRatio, 0, 2 * Math.PI);
  return { stroke, fill };
}

export function phaseChart(session: LiveSession, trace: Trace, redraw: () => void) {
  const plot = new Plot('Phase portrait: angular velocity against angle', redraw);

  function orbitOf(id: number | undefined): number[][] {
    const motions = id === undefined ? [] : trace.motionsOf(id);
    return [motions.map(({ angle }) => degreesOf(angle)), motions.map((motion) => degreesOf(motion.angularVelocity))];
  }

  function update(): void {
    const { selectedId } = session;
    const { focus } = trace;
    note.hidden = focus !== undefined && !isPlain(focus, session);
    const ids = trace.idsInDrawingOrder;
    const drawnIds = ids.length > 0 ? ids : [undefined];
    plot.draw(
      JSON.stringify([ids, selectedId]),
      () =>
        phasePlaneOptions(
          drawnIds.map((id) => {
            const line = lineOf(id ?? 0, selectedId);
            return { ...line, fill: line.stroke, paths: orbitPaths };
          }),
        ),
      () => [null, ...drawnIds.map(orbitOf)],
    );
  }

  const note = element('p', { class: 'panel-note' }, 'A closed loop keeps its energy; a spiral loses it.');
  return { card: card('phase-chart', 'Phase portrait', plot.box, note), update };
}
