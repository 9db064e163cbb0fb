// The Poincaré section of the selected pendulum, if it is driven: its state once a drive cycle, from the master's past.
import uPlot from 'uplot';
import type { PendulumState } from '../../model/reports.js';
import { wrappedAngle } from '../../model/vector.js';
import { element, setText } from '../dom.js';
import { counted, degreesOf } from '../format.js';
import { refresher } from '../link/refresher.js';
import type { LiveSession } from '../live-session.js';
import { card } from './parts.js';
import { lineOf, phasePlaneOptions, Plot, pointsPxOf } from './plot.js';

const MOST_POINTS = 3000;
const LEAST_GAP_MS = 700;
const DOT_RADIUS_PX = 1.6;

/** Its own drive's, or else that of what it hangs from; or 0. */
function frequencyOf(session: LiveSession, pendulum: PendulumState | undefined): number {
  if (!pendulum) return 0;
  const { driveFrequency, parent, cart = '' } = pendulum;
  const above = session.state?.pendulums.find(({ id }) => id === parent);
  return driveFrequency ?? session.scenery.carts.get(cart)?.shakeFrequency ?? frequencyOf(session, above);
}

function dotPaths(plot: uPlot, seriesIndex: number): uPlot.Series.Paths {
  const [fill, radiusPx] = [new Path2D(), DOT_RADIUS_PX * uPlot.pxRatio];
  for (const { x, y } of pointsPxOf(plot, seriesIndex)) {
    fill.moveTo(x + radiusPx, y);
    fill.arc(x, y, radiusPx, 0, 2 * Math.PI);
  }
  return { fill };
}

export function sectionChart(session: LiveSession): HTMLElement {
  const plot = new Plot('Poincaré section: the state once a drive cycle', draw);
  const note = element('p', { class: 'panel-note' });
  const root = card('section-chart', 'Poincaré section', plot.box, note);
  let section = { of: '', lastCycle: -1, points: [] as PendulumState[] };

  function wanted() {
    const { state, selected, editCount } = session;
    const frequency = frequencyOf(session, selected);
    if (!state || !selected || frequency === 0) return undefined;
    const of = [state.simulation, state.timeline, editCount, selected.id, frequency].join();
    return { of, id: selected.id, frequency, state, lastCycle: Math.floor(state.time * frequency) };
  }

  async function fetchNew(): Promise<void> {
    const now = wanted();
    if (!now) return;
    const { of, id, frequency, state, lastCycle } = now;
    // After an edit, the earlier dots would be those of another pendulum.
    const earlier = section.of === of ? section : { lastCycle: session.editedAtSeconds * frequency - 1, points: [] };
    const firstCycle = Math.ceil(
      Math.max(earlier.lastCycle + 1, lastCycle - MOST_POINTS, state.retainedFrom * frequency),
    );
    const span = { fromTime: Math.min(firstCycle / frequency, state.time), toTime: state.time };
    const samples =
      firstCycle > lastCycle
        ? []
        : await session.collect('GetTrajectory', { ...span, rate: frequency, filter: { pendulums: [id] } });
    section = {
      of,
      lastCycle,
      points: [...earlier.points, ...samples.flatMap(({ pendulums }) => pendulums)].slice(-MOST_POINTS),
    };
    draw();
  }

  function draw(): void {
    const id = session.selectedId ?? 0;
    const { points } = section;
    setText(
      note,
      `One dot a drive cycle, for ${counted(points.length, 'cycle')}. A motion that repeats keeps to a few dots.`,
    );
    plot.draw(
      String(id),
      () => phasePlaneOptions([{ fill: lineOf(id, id).stroke, paths: dotPaths }]),
      () => [
        null,
        [
          points.map(({ angle }) => degreesOf(wrappedAngle(angle))),
          points.map((point) => degreesOf(point.angularVelocity)),
        ],
      ],
    );
  }

  const keyOf = () => {
    const now = wanted();
    root.hidden = !now;
    return now && session.isConnected && !document.hidden ? `${now.of} ${now.lastCycle}` : undefined;
  };
  root.hidden = true;
  session.onChange(refresher(keyOf, fetchNew, LEAST_GAP_MS));
  return root;
}
