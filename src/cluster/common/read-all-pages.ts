// Reading what the master answers in pages.
import type { PendulumState, State } from '../../core/model/state-types.js';
import { withoutEmptyParts, type Scenario } from '../../core/model/scenario.js';

export async function readPages<Page extends { nextPageToken?: string }>(
  read: (pageToken: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await read(pages.at(-1)?.nextPageToken));
  while (pages.at(-1)?.nextPageToken);
  return pages;
}

/** The list of that name, from every page. */
export async function readList<Name extends string, Page extends Record<Name, unknown[]> & { nextPageToken?: string }>(
  name: Name,
  read: (pageToken: string | undefined) => Promise<Page>,
): Promise<Page[Name][number][]> {
  return (await readPages(read)).flatMap((page) => page[name]);
}

/** Those of `first` and of the pages after it, which may be from later times. */
export async function allPendulums(
  first: State,
  readFrom: (fromId: number) => Promise<State>,
): Promise<PendulumState[]> {
  if (first.nextId === undefined) return first.pendulums;
  return first.pendulums.concat(await allPendulums(await readFrom(first.nextId), readFrom));
}

export function scenarioOfPages(pages: readonly { scenario: Scenario }[]): Scenario {
  return withoutEmptyParts({
    ...pages[0].scenario,
    pendulums: pages.flatMap(({ scenario }) => scenario.pendulums),
    carts: pages.flatMap(({ scenario }) => scenario.carts),
    springs: pages.flatMap(({ scenario }) => scenario.springs),
    obstacles: pages.flatMap(({ scenario }) => scenario.obstacles),
    events: pages.flatMap(({ scenario }) => scenario.events),
    pegs: pages.flatMap(({ scenario }) => scenario.pegs ?? []),
    forces: pages.flatMap(({ scenario }) => scenario.forces ?? []),
  });
}
