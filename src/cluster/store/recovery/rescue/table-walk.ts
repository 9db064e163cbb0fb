// Reads all that is whole of one table. SQLite gives up on a table at its first fault, and on a file for one in its
// header, and it follows a damaged pointer without a word. Here everything is checked against something else: a row
// against its sum, a page's cells against the room that they must fill, and a page's place against the pointer map.
// Where one flipped bit explains a fault, it is flipped back. Free pages and free room, which hold rows that were
// deleted, are never read.
import type { StoredRow } from '../../sqlite/row-checksums.js';
import { PAGE_BYTES } from '../../store-files.js';
import { type Cell, cellAt, POINTER_BYTES, rowIn } from './btree-cells.js';
import { fitsSum, mendValues, withOneFlip } from './bit-flip-repair.js';
import type { TableLayout } from './file-layout.js';
import type { Pages } from './raw-pages.js';

const PAGE_TYPES = { keyed: { leaf: 10, upper: 2 }, byRowid: { leaf: 13, upper: 5 } };
const [FIRST_FREE_AT, COUNT_AT, CONTENT_AT, FRAGMENTS_AT, LAST_CHILD_AT] = [1, 3, 5, 7, 8];
const [MAP_ENTRY_BYTES, OF_TREE] = [5, 5];
/** A cell's sizes, types, names and numbers lie within its first bytes, and its sum or its overflow in the last. */
const [CELL_HEAD_BYTES, CELL_TAIL_BYTES] = [256, 8];
/** A search is slow, and a table that needs more has damage of another kind. */
const MOST_SEARCHES = 16;

/** In the table's order. A gap stands for any number of rows, and `damaged` for one that can be read but fails its sum. */
export type Finding = { row: StoredRow } | { damaged: StoredRow } | { isGap: true; isInOrder: boolean };

interface Node {
  cells: (Cell | undefined)[];
  lastChild?: number;
  /** The cells and the free blocks fill the page, so none is missing and none is stale. */
  isFilled: boolean;
  /** The offsets of the bytes that this was read from. */
  suspects: () => number[];
}

const range = (start: number, end: number): number[] => Array.from({ length: end - start }, (_, step) => start + step);

/** Each page's children, as the pointer map has them. A file that cannot shrink has no such map. */
export function childrenByMap(pages: Pages): Map<number, number[]> {
  const children = new Map<number, number[]>();
  const entryCount = Math.floor(PAGE_BYTES / MAP_ENTRY_BYTES);
  for (let first = 2; first <= pages.count; first += entryCount + 1) {
    const map = pages.read(first);
    for (let index = 0; index < entryCount; index++) {
      if (map[index * MAP_ENTRY_BYTES] !== OF_TREE) continue;
      const parent = map.readUInt32BE(index * MAP_ENTRY_BYTES + 1);
      (children.get(parent) ?? children.set(parent, []).get(parent))?.push(first + 1 + index);
    }
  }
  return children;
}

export class TableWalk {
  private readonly visited = new Set<number>();
  private readonly hasSums: boolean;
  private searchCount = 0;

  constructor(
    private readonly pages: Pages,
    private readonly table: TableLayout,
    private readonly mapped: ReadonlyMap<number, number[]>,
  ) {
    this.hasSums = table.columns.at(-1)?.name === 'sum';
  }

  *findings(number = this.table.root): Iterable<Finding> {
    const page = this.pages.read(number);
    const node = this.visited.has(number) ? undefined : this.mendedNode(page);
    const mapped = this.visited.has(number) ? [] : (this.mapped.get(number) ?? []);
    this.visited.add(number);
    if (!node?.isFilled) {
      yield { isGap: true, isInOrder: mapped.length === 0 };
      if (!node || mapped.length > 0) {
        for (const child of mapped) yield* this.findings(child);
        return;
      }
    }
    const pointers = [...node.cells.map((cell) => cell?.child), node.lastChild];
    // A flip in the map changes how many children it gives a page, and one in a pointer does not.
    const strays = mapped.length === pointers.length ? mapped.filter((child) => !pointers.includes(child)) : [];
    const children = strays.length === 1 ? this.withStray(pointers, mapped, strays[0]) : pointers;
    for (const [index, child] of children.entries()) {
      if (child !== undefined) yield* this.findings(child);
      if (index === node.cells.length) break;
      const cell = node.cells[index];
      if (!cell) yield { isGap: true, isInOrder: true };
      else if (cell.record) yield this.findingIn(page, cell);
    }
    if (!node.isFilled) yield { isGap: true, isInOrder: true };
  }

  /** In place of the pointer that the map does not know, or else of one that repeats another. */
  private withStray(pointers: (number | undefined)[], mapped: number[], stray: number): (number | undefined)[] {
    const unknown = pointers.findIndex((child) => child === undefined || !mapped.includes(child));
    const repeated = pointers.findIndex((child, index) => pointers.indexOf(child) < index);
    return pointers.with(unknown >= 0 ? unknown : repeated, stray);
  }

  private mendedNode(page: Buffer): Node | undefined {
    const node = this.nodeIn(page);
    if (node?.isFilled || !this.maySearch()) return node;
    const mended = withOneFlip(page, node?.suspects() ?? [0], () => {
      const tried = this.nodeIn(page);
      return tried?.isFilled && tried.cells.every((cell) => !cell?.record || this.wholeRowIn(page, cell))
        ? tried
        : undefined;
    });
    return mended ?? node;
  }

  private nodeIn(page: Buffer): Node | undefined {
    const types = PAGE_TYPES[this.table.isKeyed ? 'keyed' : 'byRowid'];
    const isLeaf = page[0] === types.leaf;
    if (!isLeaf && page[0] !== types.upper) return undefined;
    const pointersAt = isLeaf ? LAST_CHILD_AT : LAST_CHILD_AT + POINTER_BYTES;
    const count = Math.min(page.readUInt16BE(COUNT_AT), (PAGE_BYTES - pointersAt) / 2);
    const starts = range(0, count).map((index) => page.readUInt16BE(pointersAt + 2 * index));
    const cells = starts.map((start) => cellAt(page, start, isLeaf, this.table));
    const free: Cell[] = [];
    let next = page.readUInt16BE(FIRST_FREE_AT);
    for (; next > (free.at(-1)?.start ?? 0) && next <= PAGE_BYTES - 4; next = page.readUInt16BE(next))
      free.push({ start: next, end: next + page.readUInt16BE(next + 2) });
    const spans = [...cells.filter((cell) => cell !== undefined), ...free].sort((p, q) => p.start - q.start);
    const ends = [page.readUInt16BE(CONTENT_AT), ...spans.map(({ end }) => end)];
    const gaps = ends.map((end, index) => (spans.at(index)?.start ?? PAGE_BYTES) - end);
    return {
      cells,
      lastChild: isLeaf ? undefined : page.readUInt32BE(LAST_CHILD_AT),
      isFilled:
        next === 0 &&
        !cells.includes(undefined) &&
        gaps.every((gap) => gap >= 0) &&
        gaps.reduce((sum, gap) => sum + gap) === page[FRAGMENTS_AT],
      suspects: () =>
        [
          ...[COUNT_AT, COUNT_AT + 1, ...range(0, pointersAt + 2 * count)],
          ...[...starts, ...free.map(({ start }) => start)].flatMap((start) => range(start, start + 7)),
        ].filter((offset) => offset < PAGE_BYTES),
    };
  }

  private findingIn(page: Buffer, cell: Cell): Finding {
    const row = rowIn(page, cell, this.table, this.pages);
    if (row && (!this.hasSums || fitsSum(row) || mendValues(row))) return { row };
    const { start, end } = cell;
    const suspects = range(start, end).filter((at) => at < start + CELL_HEAD_BYTES || at >= end - CELL_TAIL_BYTES);
    const mended =
      this.hasSums &&
      this.maySearch() &&
      withOneFlip(page, suspects, () => {
        const tried = cellAt(page, start, cell.child === undefined, this.table);
        return tried?.end === end ? this.wholeRowIn(page, tried) : undefined;
      });
    if (mended) return { row: mended };
    return row ? { damaged: row } : { isGap: true, isInOrder: true };
  }

  private wholeRowIn(page: Buffer, cell: Cell): StoredRow | undefined {
    const row = rowIn(page, cell, this.table, this.pages);
    return row && (!this.hasSums || fitsSum(row)) ? row : undefined;
  }

  private maySearch(): boolean {
    return this.searchCount++ < MOST_SEARCHES;
  }
}
