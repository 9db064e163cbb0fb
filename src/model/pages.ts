// Reading what the master answers in pages.
import type { Scenario } from './scenario.js';

export async function readPages<Page extends { nextPageToken?: string }>(
  read: (pageToken: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  do pages.push(await read(pages.at(-1)?.nextPageToken));
  while (pages.at(-1)?.nextPageToken);
  return pages;
}

export function scenarioOfPages(pages: readonly { scenario: Scenario }[]): Scenario {
  return {
    ...pages[0].scenario,
    pendulums: pages.flatMap(({ scenario }) => scenario.pendulums),
    obstacles: pages.flatMap(({ scenario }) => scenario.obstacles),
    events: pages.flatMap(({ scenario }) => scenario.events),
  };
}
