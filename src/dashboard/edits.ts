// Changes to one pendulum.
import { allPendulums } from '../model/pages.js';
import { pendulumWith, type PendulumFields } from '../model/pendulum-fields.js';
import type { PendulumState } from '../model/reports.js';
import { withoutUnitWarnings } from '../scenario/unit-warnings.js';
import type { LiveSession } from './live-session.js';
import { showWarnings } from './notices.js';
import { queue } from './queue.js';
import { reportedPivotOf } from './scene/pose.js';

const NEW_PENDULUM_GAP_CM = 20;

/** An edit replaces the pendulum whole, so it must start from what the edit before it left. */
const inTurn = queue();

export function changePendulum(
  session: LiveSession,
  id: number,
  changeOf: (now: PendulumState) => PendulumFields,
): Promise<unknown> {
  return inTurn(async () => {
    const now = (await session.call('GetState', { filter: { pendulums: [id] } })).state.pendulums.at(0);
    if (!now) throw new Error(`pendulum ${id} has been removed`);
    const pendulum = pendulumWith(id, { ...now, vertices: session.scenery.shapes.get(id), ...changeOf(now) });
    showWarnings(withoutUnitWarnings(await session.call('ConfigurePendulum', { pendulum })));
  });
}

export function addPendulum(session: LiveSession): Promise<unknown> {
  return inTurn(async () => {
    const readFrom = async (fromId?: number) => (await session.call('GetState', { filter: { fromId } })).state;
    const pendulums = await allPendulums(await readFrom(), readFrom);
    const taken = new Set(pendulums.map(({ id }) => id));
    let id = 0;
    while (taken.has(id)) id++;
    // A link's own pivotX and pivotY say nothing of where it is.
    const places = pendulums
      .filter(({ parent }) => parent === undefined)
      .map((pendulum) => {
        const { cart, pivotX, pivotY, length } = pendulum;
        const xCm = cart === undefined ? pivotX : Math.round(reportedPivotOf(pendulum).x);
        return { pivotX: xCm + NEW_PENDULUM_GAP_CM, pivotY, length };
      });
    const place = places.sort((p, q) => p.pivotX - q.pivotX).at(-1);
    showWarnings(withoutUnitWarnings(await session.call('ConfigurePendulum', { pendulum: { id, ...place } })));
    session.select(id);
  });
}
