import { subjectOf, vertexCountOf, type Event } from '../../../core/model/event-kinds.js';
import type { Force } from '../../../core/model/force.js';
import { flattened, hasPartFields, PART_FIELDS } from '../../../core/model/part-fields.js';
import { LISTED } from '../../../core/basics/limits.js';
import type { Recent } from '../../../core/basics/containers/recent-items.js';
import { textMatching, wholeNumberIn } from '../../../core/scenario/input-checks.js';

export const pageSize = wholeNumberIn(0, LISTED.page).optional();

/** 0 is what a client that sets every field sends for "no wish". */
export function pageSizeOf(asked: number | undefined): number {
  return asked === undefined || asked === 0 ? LISTED.defaultPage : asked;
}

export function pageTokenLike(pattern: RegExp) {
  return textMatching(pattern, 'the nextPageToken of the page before').optional();
}

export const RECENT_PAGE_FIELDS = { pageSize, pageToken: pageTokenLike(/^\d{0,15}$/) };

/** A full page's parts come to under 2 MiB, which leaves as much for its items' plain fields. */
const TEXT_BYTES_PER_PART = 64;
const UTF8 = new TextEncoder();

/** Names may have four bytes to a character. */
export function partsOfText(text = ''): number {
  return text === '' ? 0 : UTF8.encode(text).length / TEXT_BYTES_PER_PART;
}

/** Takes items until the page is full, by count or by `partsOf`: the vertices, acks or text that make an item large. */
export function takePage<Item>(
  items: Iterable<Item>,
  size: number,
  partsOf: (item: Item) => number,
): { items: Item[]; next?: Item } {
  const page: Item[] = [];
  let partCount = 0;
  for (const item of items) {
    if (page.length === size || partCount > LISTED.pageParts) return { items: page, next: item };
    page.push(item);
    partCount += partsOf(item);
  }
  return { items: page };
}

/** Pages several lists as one, given the parts of each of their items. `cut` gives the page's share of a list. */
export function pageOfLists(
  pageToken: string | undefined,
  partCounts: readonly number[][],
): { cut: <Item>(list: readonly Item[], listIndex: number) => Item[]; nextPageToken?: string } {
  const all = ([] as number[]).concat(...partCounts);
  const from = Number(pageToken ?? 0);
  const to = from + takePage(all.slice(from), LISTED.page, (count) => count).items.length;
  return {
    cut(list, listIndex) {
      const offset = partCounts.slice(0, listIndex).reduce((sum, { length }) => sum + length, 0);
      return list.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    },
    nextPageToken: to < all.length ? String(to) : undefined,
  };
}

/** Of a number on the wire, with its tag. */
const NUMBER_BYTES = 10;

/** The fields that not every pendulum or cart has. */
export function partsOfBody(body: object): number {
  return hasPartFields(body)
    ? (Object.keys(flattened(body, PART_FIELDS)).length * NUMBER_BYTES) / TEXT_BYTES_PER_PART
    : 0;
}

export const partsOfForce = (force: Force): number => partsOfText(Object.values(force).join(''));

export function partsOfEvent(event: Event): number {
  if (event.addForce) return partsOfForce(event.addForce);
  const id = subjectOf(event)?.id;
  const cart = event.addPendulum?.cart ?? event.set?.cart;
  const body = event.addPendulum ?? event.set ?? event.addCart ?? event.setCart ?? {};
  return partsOfBody(body) + vertexCountOf(event) + partsOfText(typeof id === 'string' ? id : cart);
}

/** A token is the place in the whole list at which to go on. */
export function pageOfRecent<Item>(
  recent: Pick<Recent<Item>, 'start' | 'end' | 'slice' | 'at'>,
  request: { pageSize?: number; pageToken?: string },
  { partsOf }: { partsOf: (item: Item) => number },
): { items: Item[]; nextPageToken?: string } {
  function* places(): Generator<number> {
    for (let place = Math.max(recent.start, Number(request.pageToken ?? 0)); place < recent.end; place++) yield place;
  }
  const { items, next } = takePage(places(), pageSizeOf(request.pageSize), (place) => partsOf(recent.at(place)));
  return { items: items.map((place) => recent.at(place)), nextPageToken: next?.toString() };
}
