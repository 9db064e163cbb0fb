// Reading what the master answers in pages.
import { readList, readPages, scenarioOfPages } from '../../cluster/common/read-all-pages.js';
import type { Collision } from '../../core/model/state-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { Link, Session } from '../session.js';
import type { Scenery } from '../../lab/runs/scenery.js';

const COLLISIONS_IN_PAGE = 10_000;

export async function readScenario(session: Link): Promise<Scenario> {
  return scenarioOfPages(await readPages((pageToken) => session.call('GetScenario', { pageToken })));
}

export async function readScenery(session: Session): Promise<Scenery> {
  const pages = await readPages((pageToken) => session.call('GetScene', { pageToken }));
  return {
    shapes: new Map(pages.flatMap(({ shapes }) => shapes).map(({ id, vertices }) => [id, vertices])),
    obstacles: pages.flatMap(({ obstacles }) => obstacles),
    carts: new Map(pages.flatMap(({ carts }) => carts).map((cart) => [cart.id, cart])),
    springs: pages.flatMap(({ springs }) => springs),
    pegs: pages.flatMap(({ pegs = [] }) => pegs),
    forces: pages.flatMap(({ forces = [] }) => forces),
  };
}

export function readCollisions(session: Session, simulation: string): Promise<Collision[]> {
  return readList('collisions', (pageToken) =>
    session.call('ListCollisions', { simulation, pageSize: COLLISIONS_IN_PAGE, pageToken }),
  );
}
