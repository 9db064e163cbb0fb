import { LISTED } from '../../model/limits.js';
import type { Recent } from '../../model/recent.js';
import { textMatching, wholeNumberIn } from '../../scenario/fields.js';

export const pageSize = wholeNumberIn(0, LISTED.page).optional();

/** 0 is what a client that sets every field sends for "no wish". */
export function pageSizeOf(asked: number | undefined): number {
  return asked === undefined || asked === 0 ? LISTED.defaultPage : asked;
}

export function pageTokenLike(pattern: RegExp) {
  return textMatching(pattern, 'the nextPageToken of the page before').optional();
}

export const RECENT_PAGE_FIELDS = { pageSize, pageToken: pageTokenLike(/^\d{0,15}$/) };

/** A token is the place in the whole list at which to go on. */
export function pageOfRecent<Item>(
  recent: Recent<Item>,
  request: { pageSize?: number; pageToken?: string },
  isWanted: (item: Item) => boolean = () => true,
): { items: Item[]; nextPageToken?: string } {
  const items: Item[] = [];
  for (let place = Math.max(recent.start, Number(request.pageToken ?? 0)); place < recent.end; place++) {
    if (!isWanted(recent.at(place))) continue;
    if (items.length === pageSizeOf(request.pageSize)) return { items, nextPageToken: String(place) };
    items.push(recent.at(place));
  }
  return { items };
}
