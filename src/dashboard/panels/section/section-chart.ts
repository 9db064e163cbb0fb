// The Poincaré section of the picked pendulum, if it is driven: its state once a drive cycle.
import { extent, greatestIndex, min, pairs } from 'd3-array';
import uPlot from 'uplot';
import type { Vector } from '../../../core/basics/physics/vector.js';
import { distance } from '../../../lab/scene/link-geometry.js';
import { changeGuard, element, setText } from '../../dom.js';
import { counted } from '../../format.js';
import type { LiveSession } from '../../live-session.js';
import { card, swatch } from '../card-elements.js';
import { chartUnitOf, lineOf, phasePlaneOptions, Plot, pointsPxOf } from '../charts/chart-base.js';
import { shownMomentOf } from '../shown-moment.js';
import { throttled } from '../throttle.js';
import { drivenMechanismOf } from './driven-mechanism.js';
import { SectionHistory } from './section-history.js';
import { repeatedCycleOf, type SectionPoint, turnFor } from './section-points.js';

const DRAW_INTERVAL_MS = 200;
const RADIUS_PX = { cycle: 3.2, cloud: 1.6 };
const LEAST_GAP_PX = 3;
/** Of a motion that does not repeat, the first half is dropped, and at most this many. */
const TRANSIENT_CYCLES = 50;
/** Dots nearer than this share of the plot would merge. */
const LEAST_SHARE_APART = 0.06;
const MOST_CHOICES = 8;

/** A cycle's dots are there to be counted, so they shrink until the nearest two stand apart. */
function cycleRadiusPxOf(points: Vector[]): number {
  const nearestPx = min(points.flatMap((one, at) => points.slice(0, at).map((other) => distance(one, other))));
  const roomPx = (nearestPx ?? Infinity) / uPlot.pxRatio - LEAST_GAP_PX;
  return Math.max(RADIUS_PX.cloud, Math.min(RADIUS_PX.cycle, roomPx / 2));
}

function dotPaths(isCycle: boolean): uPlot.Series.PathBuilder {
  return (plot, seriesIndex) => {
    const points = pointsPxOf(plot, seriesIndex).filter((point) => point !== undefined);
    const [fill, radius] = [new Path2D(), (isCycle ? cycleRadiusPxOf(points) : RADIUS_PX.cloud) * uPlot.pxRatio];
    for (const point of points) {
      fill.moveTo(point.x + radius, point.y);
      fill.arc(point.x, point.y, radius, 0, 2 * Math.PI);
    }
    return { fill };
  };
}

/** Each doubling splits a dot by far less than the last did, so a crowded cycle is cut at its widest gap, and each part magnified. */
function panesOf(cycle: SectionPoint[]): SectionPoint[][] {
  const sorted = cycle.toSorted((a, b) => a.angle - b.angle);
  const [width, height] = (['angle', 'angularVelocity'] as const).map((name) => {
    const [least = 0, most = 0] = extent(cycle, (point) => point[name]);
    return most - least || 1;
  });
  const gaps = pairs(sorted, (a, b) =>
    Math.hypot((a.angle - b.angle) / width, (a.angularVelocity - b.angularVelocity) / height),
  );
  if ((min(gaps) ?? 1) >= LEAST_SHARE_APART) return [cycle];
  const cut = (greatestIndex(gaps) ?? 0) + 1;
  return [sorted.slice(0, cut), sorted.slice(cut)];
}

export function sectionChart(session: LiveSession): HTMLElement {
  const redraw = throttled(DRAW_INTERVAL_MS, draw);
  const plots = ['Poincaré section: the state once a drive cycle', 'The rest of the section'].map(
    (label) => new Plot(label, redraw),
  );
  const [count, remark] = [element('b'), element('span')];
  const choices = element('span', { class: 'panel-legend', role: 'group', 'aria-label': 'Whose section' });
  const root = card(
    'section-chart',
    'Poincaré section',
    element('div', { class: 'section-panes' }, ...plots.map(({ box }) => box)),
    element('div', { class: 'chart-tools' }, element('p', { class: 'panel-note' }, count, remark), choices),
  );
  const history = new SectionHistory(session, () => plots[0].isOnShow, redraw);
  const whenChoicesChange = changeGuard();
  root.hidden = true;

  function showChoices(shownId: number): void {
    const moment = shownMomentOf(session);
    const few = moment && moment.pendulums.length <= MOST_CHOICES ? moment.pendulums : [];
    const ids = few.map(({ id }) => id).filter((id) => moment && drivenMechanismOf(id, moment, session.scenery));
    whenChoicesChange(ids.join(), () =>
      choices.replaceChildren(
        ...(ids.length > 1 ? ids : []).map((id) => {
          const button = element('button', { type: 'button', 'aria-label': `Pendulum ${id}` }, swatch(id), String(id));
          button.addEventListener('click', () => session.select(id));
          return button;
        }),
      ),
    );
    [...choices.children].forEach((button, at) => (button.ariaCurrent = String(ids[at] === shownId)));
  }

  function draw(): void {
    const { subject, points, forecast } = history;
    root.hidden = !subject;
    if (!subject) return;
    history.refresh();
    const { id, hertz } = subject.mechanism;
    showChoices(id);
    const repeated = repeatedCycleOf(points, hertz);
    const cycle = repeated ?? forecast;
    const isCycle = cycle.length > 0;
    const chosen = isCycle ? cycle : points.slice(Math.min(TRANSIENT_CYCLES, Math.floor(points.length / 2)));
    const inTurn = turnFor(chosen);
    const shown = chosen.map((point) => ({ ...point, angle: inTurn(point.angle) }));
    const panes = isCycle ? panesOf(shown) : [shown];

    setText(count, isCycle ? `${counted(cycle.length, 'dot')}. ` : '');
    const repeats = `${repeated ? 'It repeats' : 'Once settled, it will repeat'} after ${counted(cycle.length, 'cycle')}.`;
    const ofCloud =
      points.length > 1
        ? `No repeat so far: the last ${shown.length} of ${counted(points.length, 'cycle')}.`
        : 'One dot comes with each drive cycle.';
    setText(
      remark,
      isCycle ? `${repeats}${panes.length > 1 ? ' Two parts, magnified.' : ''}` : `${ofCloud} ${history.problem}`,
    );

    const [across, up] = [chartUnitOf('rad'), chartUnitOf('rad/s')];
    plots[1].box.hidden = panes.length < 2;
    panes.forEach((pane, at) =>
      plots[at].draw(
        `${id} ${isCycle}`,
        () => phasePlaneOptions([{ fill: lineOf(id).stroke, paths: dotPaths(isCycle) }]),
        () => [
          null,
          [pane.map(({ angle }) => angle / across.size), pane.map((point) => point.angularVelocity / up.size)],
        ],
      ),
    );
  }

  return root;
}
