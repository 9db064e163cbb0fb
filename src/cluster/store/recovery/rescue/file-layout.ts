// Which format a file has, and where its tables begin. No sum covers the first page, so it only votes among the few
// layouts that this program ever makes.
import { Connection } from '../../sqlite/connection.js';
import { migrate, MIGRATIONS } from '../../sqlite/schema.js';
import { IN_MEMORY } from '../../store-files.js';

const [LAST_ROOT_AT, VERSION_AT] = [52, 60];

export interface TableLayout {
  name: string;
  root: number;
  /** Without a rowid, its rows are kept in the order of their key. */
  isKeyed: boolean;
  /** Each has the type that it was declared with, or ROWID if it is another name for that. */
  columns: { name: string; type: string }[];
}

export interface Layout {
  version: number;
  /** What the header says, which may be damaged, or a newer release's. */
  statedVersion: number;
  /** Every table is defined just as in that version. */
  isExact: boolean;
  tables: TableLayout[];
}

interface Model {
  version: number;
  lastRoot: number;
  tables: (TableLayout & { sql: string })[];
}

let models: Model[] | undefined;

export function layoutOf(firstPage: Buffer, readPage: (number: number) => Buffer): Layout {
  const statedVersion = firstPage.readUInt32BE(VERSION_AT);
  const definitions = Buffer.concat([firstPage, ...childrenOf(firstPage).map(readPage)]);
  // A table's root is the byte before its definition.
  const statedRoot = (sql: string): number | undefined => definitions[definitions.indexOf(sql) - 1];
  const votesFor = ({ version, lastRoot, tables }: Model): number =>
    tables.filter(({ sql }) => statedRoot(sql) !== undefined).length +
    tables.filter(({ sql, root }) => statedRoot(sql) === root).length / 100 +
    Number(version === statedVersion) +
    1.5 * Number(lastRoot > 0 && lastRoot === firstPage.readUInt32BE(LAST_ROOT_AT));
  const { version, tables } = (models ??= allModels()).reduce((best, each) =>
    votesFor(each) > votesFor(best) ? each : best,
  );
  // One root that differs is damaged. More have been moved, as by a user's own table.
  const areMoved = tables.filter(({ sql, root }) => (statedRoot(sql) ?? root) !== root).length > 1;
  return {
    version,
    statedVersion,
    isExact: tables.every(({ sql }) => statedRoot(sql) !== undefined),
    tables: tables.map(({ sql, ...table }) => ({ ...table, root: (areMoved && statedRoot(sql)) || table.root })),
  };
}

/** Definitions that outgrow the first page move to pages below it. */
function childrenOf(firstPage: Buffer): number[] {
  const [INTERIOR, AT, MOST] = [5, 100, 16];
  if (firstPage[AT] !== INTERIOR) return [];
  const cells = Array.from({ length: Math.min(MOST, firstPage.readUInt16BE(AT + 3)) }, (_, index) =>
    Math.min(firstPage.readUInt16BE(AT + 12 + 2 * index), firstPage.length - 4),
  );
  return [...cells, AT + 8].map((at) => firstPage.readUInt32BE(at));
}

/** The likeliest come first. A VACUUM moves the roots, and a file has had one at some version, or none. */
function allModels(): Model[] {
  const versions = MIGRATIONS.map((_, index) => MIGRATIONS.length - index);
  return versions.flatMap((version) =>
    [...versions.filter((each) => each <= version), 0, undefined].map((vacuumedAt) => modelOf(version, vacuumedAt)),
  );
}

function modelOf(version: number, vacuumedAt: number | undefined): Model {
  const model = new Connection(IN_MEMORY);
  if (vacuumedAt !== undefined) {
    model.exec('PRAGMA auto_vacuum = INCREMENTAL');
    migrate(model, 0, MIGRATIONS.slice(0, vacuumedAt));
    model.exec('VACUUM');
  }
  migrate(model, vacuumedAt ?? 0, MIGRATIONS.slice(0, version));
  const tables = model
    .rows<[string, number, string]>("SELECT name, rootpage, sql FROM sqlite_schema WHERE type = 'table'")
    .map(([name, root, sql]) => {
      const isKeyed = sql.endsWith('WITHOUT ROWID');
      const columns = model
        .rows<[string, string]>('SELECT name, type FROM pragma_table_info(?)', name)
        .map(([column, type]) => ({
          name: column,
          type: sql.includes(`(${column} INTEGER PRIMARY KEY`) ? 'ROWID' : type,
        }));
      return { name, root, sql, isKeyed, columns };
    });
  const lastRoot = vacuumedAt === undefined ? 0 : model.numberOf('SELECT max(rootpage) FROM sqlite_schema');
  model.close();
  return { version, lastRoot, tables };
}
