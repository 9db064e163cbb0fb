import type { Collision, State } from '../../../core/model/state-types.js';
import { readCollisions } from '../../link/read-pages.js';
import type { LiveSession } from '../../live-session.js';
import { hidesAnyOf, IMPACT_FIELDS, PLACE_FIELDS, WEIGHT_FIELDS } from '../hidden-fields.js';
import { collisionsCsv, trajectoryCsv } from './csv.js';
import { element, saveFile, setText } from '../../dom.js';
import { pageMode } from '../../page-mode.js';
import { card } from '../card-elements.js';

const FULL_RATE_HZ = 60;
/** A file must fit in the page's memory, and in a spreadsheet. */
const MOST_ROWS = 200_000;

function rateHzFor({ time, retainedFrom, pendulumCount, carts }: State): number {
  const affordableHz = MOST_ROWS / (Math.max(1, pendulumCount + carts.length) * (time - retainedFrom));
  if (affordableHz >= 1) return Math.min(FULL_RATE_HZ, Math.floor(affordableHz));
  return Math.max(1e-6, Number(affordableHz.toPrecision(1)));
}

/** Those from which a hidden value could be read. */
const hiddenColumns = (): string[] => [
  ...(hidesAnyOf(PLACE_FIELDS) ? ['x_cm', 'y_cm', 'length_cm'] : []),
  ...(hidesAnyOf(WEIGHT_FIELDS) ? ['tension_n'] : []),
  ...(hidesAnyOf(IMPACT_FIELDS) ? ['impulse_n_s', 'energy_lost_j'] : []),
  ...(hidesAnyOf(['hoistSpeed']) ? ['hoist_speed_cm_per_s'] : []),
];

export function downloadCard(session: LiveSession) {
  function offer(kind: string, title: string, csvOf: (state: State) => Promise<string>) {
    const label = `Download ${kind} as CSV`;
    const button = element('button', { id: `download-${kind}`, type: 'button', 'aria-label': label }, 'CSV');
    const note = element('small');
    button.addEventListener('click', () => {
      const { state, isConnected } = session;
      if (!state || !isConnected || button.ariaBusy === 'true') return;
      button.ariaBusy = 'true';
      csvOf(state)
        .then((csv) => saveFile(`${pageMode.fileStemOf(state.simulation)}-${kind}.csv`, 'text/csv;charset=utf-8', csv))
        .catch((error: unknown) => session.report(error))
        .finally(() => (button.ariaBusy = 'false'));
    });
    return { button, note, row: element('div', { class: 'download-row' }, element('div', {}, title, note), button) };
  }

  const untilShown = (all: readonly Collision[]) =>
    all.filter(({ time }) => time <= (session.looked?.time ?? Infinity));
  const trajectory = offer('trajectory', 'Trajectory', async (state) =>
    trajectoryCsv(
      await session.collect('GetTrajectory', { rate: rateHzFor(state), toTime: session.looked?.time }),
      hiddenColumns(),
    ),
  );
  const collisions = offer('collisions', 'Collisions', async ({ simulation }) =>
    collisionsCsv(untilShown(await readCollisions(session, simulation)), hiddenColumns()),
  );

  function update(): void {
    const { state, isConnected } = session;
    trajectory.button.disabled = collisions.button.disabled = !state || !isConnected;
    if (!state) return;
    setText(
      trajectory.note,
      `${state.retainedFrom.toFixed(1)} to ${(session.looked ?? state).time.toFixed(1)} s, at ${rateHzFor(state)} Hz`,
    );
    setText(
      collisions.note,
      session.looked ? `Until ${session.looked.time.toFixed(1)} s` : `${state.collisionCount} so far`,
    );
  }

  return { card: card('downloads', 'Download', trajectory.row, collisions.row), update };
}
