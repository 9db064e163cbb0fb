// Reading what the master answers in pages.
import type { Collision } from '../model/reports.js';
import type { Obstacle, Scenario } from '../model/scenario.js';
import type { Vector } from '../model/vector.js';
import type { Session } from './session.js';

const COLLISIONS_IN_PAGE = 10_000;

export interface Scenery {
  /** By pendulum id, for each bob that is not a disc. */
  shapes: ReadonlyMap<number, Vector[]>;
  obstacles: readonly Obstacle[];
}

async function readPages<Page extends { nextPageToken?: string }>(
  read: (pageToken?: string) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await read(pages.at(-1)?.nextPageToken));
  while (pages.at(-1)?.nextPageToken);
  return pages;
}

export async function readScenario(session: Session): Promise<Scenario> {
  const pages = await readPages((pageToken) => session.call('GetScenario', { pageToken }));
  return {
    ...pages[0].scenario,
    pendulums: pages.flatMap(({ scenario }) => scenario.pendulums),
    obstacles: pages.flatMap(({ scenario }) => scenario.obstacles),
    events: pages.flatMap(({ scenario }) => scenario.events),
  };
}

export async function readScenery(session: Session): Promise<Scenery> {
  const pages = await readPages((pageToken) => session.call('GetScene', { pageToken }));
  return {
    shapes: new Map(pages.flatMap(({ shapes }) => shapes).map(({ id, vertices }) => [id, vertices])),
    obstacles: pages.flatMap(({ obstacles }) => obstacles),
  };
}

export async function readCollisions(session: Session, simulation: string): Promise<Collision[]> {
  const pages = await readPages((pageToken) =>
    session.call('ListCollisions', { simulation, pageSize: COLLISIONS_IN_PAGE, pageToken }),
  );
  return pages.flatMap(({ collisions }) => collisions);
}
