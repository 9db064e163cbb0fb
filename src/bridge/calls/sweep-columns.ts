// A sweep's rows as columns, for NumPy.
import { badInput } from '../../core/basics/errors.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import { cellOf, type Row, runColumnsOf } from '../../lab/sweeps/result-rows.js';
import type { Sweep } from '../../lab/sweeps/sweep.js';
import { MOST_ROWS } from '../../library/sweep.js';

type Cell = ReturnType<typeof cellOf>;

const TEXTS = ['direction', 'cart', 'motion', 'stateHash', 'failure'];
const COUNTS = ['run', 'id', 'swing', 'collisionCount', 'seed'];

export class SweepColumns {
  private readonly headings: string[];
  private readonly cells: Map<string, Cell[]>;
  private readonly runStarts: number[] = [];
  private rowCount = 0;

  constructor(
    private readonly runs: Sweep,
    /** Of the varied fields. */
    names: string[],
    private readonly columns: string[],
  ) {
    this.headings = names.map((name) => (columns.includes(name) ? `start.${name}` : name));
    this.cells = new Map([...this.headings, ...columns].map((name) => [name, []]));
  }

  add(point: GridPoint, rows: Row[]): void {
    if (rows.length > 0) this.runStarts.push(this.rowCount);
    if ((this.rowCount += rows.length) > MOST_ROWS)
      throw badInput(`the sweep has more than ${MOST_ROWS} rows; run it in several parts`);
    for (const row of rows) {
      this.headings.forEach((name, axis) => this.cells.get(name)?.push(point[axis]));
      for (const name of this.columns) this.cells.get(name)?.push(cellOf(row, name));
    }
  }

  result() {
    const { axes, plan, points } = this.runs;
    const packed = (name: string, cells: Cell[]) => {
      if (TEXTS.includes(name)) return cells.map((cell) => cell ?? '');
      if (name === 'passed' && plan.options.check) return cells;
      return Float64Array.from(cells, (cell) => Number(cell ?? NaN));
    };
    const ofRun = [...runColumnsOf(axes, plan.options), 'direction', 'stateHash'];
    return {
      columns: Object.fromEntries([...this.cells].map(([name, cells]) => [name, packed(name, cells)])),
      wholeColumns: COUNTS.filter((name) => this.cells.get(name)?.every(Number.isInteger)),
      runColumns: [...this.headings, ...ofRun.filter((name) => this.cells.has(name))],
      runStarts: Float64Array.from(this.runStarts),
      runCount: points.length,
    };
  }
}
