// Copies every row that is whole out of a store's files, whatever else in them is damaged.
import type { Connection } from '../../sqlite/connection.js';
import type { StoredRow } from '../../sqlite/row-checksums.js';
import { migrate, MIGRATIONS } from '../../sqlite/schema.js';
import { type Layout, layoutOf, type TableLayout } from './file-layout.js';
import type { Pages, Readings } from './raw-pages.js';
import { childrenByMap, type Finding, TableWalk } from './table-walk.js';

/** Rows that could not be taken. */
export interface Gap {
  table: string;
  /** What one of them says, which cannot be trusted. The sum comes last. */
  damaged?: StoredRow;
  /** The first two values of the whole rows on either side, where the table is in their order and has such rows. */
  between?: [before?: StoredRow, after?: StoredRow];
}

export interface Source extends Layout {
  pages: Pages;
  commitCount: number;
}

/**
 * What is left of a WAL that had already been folded in is older than the file, and would only spoil it. A damaged frame
 * is passed only for commits that are known to have been made, since a loss of power leaves such a frame too.
 */
export function newestSource({ fileAlone, upToDamage, pastDamage }: Readings, witnessedCommit: number): Source {
  const newer = (first: Source, second: Source) => (second.commitCount >= first.commitCount ? second : first);
  const sound = newer(sourceOf(fileAlone), sourceOf(upToDamage));
  return sound.commitCount >= witnessedCommit ? sound : newer(sound, sourceOf(pastDamage));
}

function sourceOf(pages: Pages): Source {
  const layout = layoutOf(pages.read(1), (number) => pages.read(number));
  const commits = layout.tables.find(({ name }) => name === 'commits');
  const [found] = commits
    ? [...new TableWalk(pages, commits, new Map()).findings()].filter((each) => 'row' in each)
    : [];
  return { ...layout, pages, commitCount: (found as { row: number[] } | undefined)?.row[1] ?? 0 };
}

/** Into an empty database, which ends at the newest format. Call it in a transaction. */
export function rescueRows({ pages, version, tables }: Source, target: Connection): Gap[] {
  migrate(target, 0, MIGRATIONS.slice(0, version));
  // The map's first page is the second of the file.
  const hasMap = tables.every(({ root }) => root > 2);
  const mapped = hasMap ? childrenByMap(pages) : new Map<number, number[]>();
  const gaps = tables.flatMap((table) => copyTable(new TableWalk(pages, table, mapped).findings(), table, target));
  migrate(target, version);
  return gaps;
}

function copyTable(findings: Iterable<Finding>, { name, columns, isKeyed }: TableLayout, target: Connection): Gap[] {
  const sql = `REPLACE INTO ${name} VALUES (${columns.map(() => '?').join()})`;
  const gaps: Gap[] = [];
  let before: StoredRow | undefined;
  let open: Gap[] = [];
  for (const finding of findings) {
    if ('row' in finding) {
      target.run(sql, ...finding.row.map((value, at) => (columns[at].type === 'TEXT' ? value.toString() : value)));
      before = finding.row.slice(0, 2);
      for (const { between } of open) between?.push(before);
      open = [];
      continue;
    }
    const gap: Gap = { table: name, damaged: 'damaged' in finding ? finding.damaged : undefined };
    if (isKeyed && ('damaged' in finding || finding.isInOrder)) gap.between = [before];
    gaps.push(gap);
    open.push(gap);
  }
  return gaps;
}
