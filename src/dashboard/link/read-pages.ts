// Reading what the master answers in pages.
import { readList, readPages, scenarioOfPages } from '../../cluster/common/read-all-pages.js';
import type { Collision } from '../../core/model/state-types.js';
import type { Cart, Force, Obstacle, Peg, Scenario, Spring } from '../../core/model/scenario.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Session } from '../session.js';

const COLLISIONS_IN_PAGE = 10_000;

export interface Scenery {
  /** By pendulum id, for each bob that is not a disc. */
  shapes: ReadonlyMap<number, Vector[]>;
  obstacles: readonly Obstacle[];
  carts: ReadonlyMap<string, Cart>;
  springs: readonly Spring[];
  pegs: readonly Peg[];
  forces: readonly Force[];
}

export async function readScenario(session: Pick<Session, 'call'>): Promise<Scenario> {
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
