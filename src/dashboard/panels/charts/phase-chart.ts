import uPlot from 'uplot';
import { element, setText } from '../../dom.js';
import type { LiveSession } from '../../live-session.js';
import { laidInLanes, type Values, windsUp, withoutPastTurns, wrapped } from './angle-lanes.js';
import { card } from '../card-elements.js';
import { chartUnitOf, lineOf, phasePlaneOptions, Plot, pointsPxOf } from './chart-base.js';
import type { Trace } from '../samples/chart-history.js';
import type { Legend } from './chart-legend.js';
import { ANGLE, ANGULAR_VELOCITY, type Quantity } from '../samples/quantities.js';
import { focusOf } from '../shown-moment.js';
import { isPlain } from '../textbook-cases.js';

const PRESENT_RADIUS_PX = 3.5;
const MOST_POINTS = 1500;
const AXES = 'Angular velocity against angle.';

/** uPlot's own lines need a rising x; an orbit has none. A dot marks the moment shown. */
function orbitPaths(plot: uPlot, seriesIndex: number): uPlot.Series.Paths {
  const points = pointsPxOf(plot, seriesIndex);
  const [stroke, fill] = [new Path2D(), new Path2D()];
  points.forEach((point, at) => point && stroke[points[at - 1] ? 'lineTo' : 'moveTo'](point.x, point.y));
  const present = points.at(-1);
  if (present) fill.arc(present.x, present.y, PRESENT_RADIUS_PX * uPlot.pxRatio, 0, 2 * Math.PI);
  return { stroke, fill };
}

/** It has the curves that the angle chart's legend shows. Of that chart's two lanes, it has the picked pendulum's. */
export function phaseChart(session: LiveSession, trace: Trace, legend: Legend, redraw: () => void) {
  const plot = new Plot('Phase portrait: angular velocity against angle', redraw);
  const note = element('p', { class: 'panel-note' });

  function update(): void {
    if (!plot.isOnShow) return;
    const focus = focusOf(session);
    const samples = trace.samples.slice(-MOST_POINTS);
    const valuesOf = (quantity: Quantity, id: number): Values => {
      const column = trace.store.columnsOf(quantity).get(id) ?? -1;
      return samples.map(({ values, blurSeconds }) => (blurSeconds > 0 ? null : (values[column] ?? null)));
    };
    const shownIds = trace.ids.filter((id) => legend.isShown(id));
    const lanes = laidInLanes(
      shownIds.map((id) => ({ values: valuesOf(ANGLE, id), isWheel: trace.wheelIds.includes(id) })),
    );
    const focusLane = lanes.at(Math.max(0, shownIds.indexOf(focus?.id ?? -1)))?.isApart;
    const ids = shownIds.filter((_, at) => lanes[at].isApart === focusLane);
    const others = shownIds.filter((id) => !ids.includes(id));
    const lesson =
      focus && isPlain(focus, session) && !focus.driveTorque && session.scenery.springs.length === 0
        ? 'A closed loop keeps its energy; a spiral loses it.'
        : AXES;
    setText(note, others.length > 0 ? `Pick pendulum ${others.join(' or ')} to see its own.` : lesson);

    const inUnit = (values: Values, { size }: { size: number }) =>
      values.map((value) => (value === null ? null : value / size));
    const orbitOf = (id: number) => {
      const angles = valuesOf(ANGLE, id);
      return [
        inUnit(windsUp(angles) ? wrapped(angles) : withoutPastTurns(angles), chartUnitOf('rad')),
        inUnit(valuesOf(ANGULAR_VELOCITY, id), chartUnitOf('rad/s')),
      ];
    };
    const drawnIds = ids.length > 0 ? ids : [-1];
    plot.draw(
      JSON.stringify([ids, focus?.id]),
      () =>
        phasePlaneOptions(
          drawnIds.map((id) => {
            const line = lineOf(Math.max(0, id), id === focus?.id && ids.length > 1);
            return { ...line, fill: line.stroke, paths: orbitPaths };
          }),
        ),
      () => [null, ...drawnIds.map(orbitOf)],
    );
  }

  return { card: card('phase-chart', 'Phase portrait', plot.box, note), update };
}
