// A graph, ready to run. It is interpreted at first, and compiled once it has run often enough to repay that: to
// straight-line code if it is small, and else to a loop over the rounds. All three give the same bits.
import { lower, type Graph } from '../graph-to-tape.js';
import type { Tape } from '../instruction-tape.js';
import { Compiled, MOST_COMPILED_CELLS } from './wasm-compiler.js';
import { Interpreter } from './interpreter.js';
import { unrolled } from './unroll.js';
import type { Workspace } from './program-memory.js';

export type Form = 'interpreted' | 'loop' | 'straight-line';

const RUNS_BEFORE_COMPILING = 400;
/** Instructions in a round. Straight-line code for more would take long to optimise, and miss the processor's cache. */
const MOST_UNROLLED = 320;
const MOST_COMPILED = 40_000;

export class Program {
  /** Its instructions. */
  readonly size: number;
  /** Only while it is yet to be compiled. */
  private tape: Tape | undefined;
  private present: Workspace;
  private readonly outputCellCount: number;
  private runsLeft = RUNS_BEFORE_COMPILING;

  constructor(graph: Graph) {
    const { tape, cellCount } = lower(graph);
    this.size = tape.valueCount;
    this.outputCellCount = graph.cellCount;
    this.present = new Interpreter(tape, cellCount);
    if (this.size <= MOST_COMPILED && cellCount <= MOST_COMPILED_CELLS) this.tape = tape;
  }

  /** For about so many runs. What is in it holds until any program's is next asked for. */
  workspace(runCount: number): Workspace {
    const { tape } = this;
    if (tape && (this.runsLeft -= runCount) < 0)
      this.take(tape.repeated.length <= MOST_UNROLLED ? 'straight-line' : 'loop');
    return this.present;
  }

  /** Settles its form for good. */
  take(form: Form): void {
    const { tape } = this;
    if (!tape) throw new Error('the form of this program is settled');
    this.tape = undefined;
    if (form !== 'interpreted')
      this.present = new Compiled(form === 'loop' ? tape : unrolled(tape, this.outputCellCount));
  }
}
