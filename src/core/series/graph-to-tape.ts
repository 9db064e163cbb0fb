// From a graph to a tape. Only the terms that are asked for are worked out, each once.
//
// A series' lead is how far ahead of the round its terms are needed. Round 0 works out its terms up to the lead, and
// round k term k + lead. An earlier one is read from memory, where a series is kept only if something reads it so.
import type { Sequence, Term } from './series.js';
import { Tape, type Value } from './instruction-tape.js';
import { SERIES_CELLS } from './term-counts.js';

/** The lead of an output that takes one cell, for its first term. */
export const FIRST_ONLY = -1;

/** A series for the caller to read. After round k it has its terms up to k + `lead`. */
export interface Output {
  series: Sequence;
  lead: number;
  /** Of its term 0. */
  cell: number;
}

export interface Graph {
  outputs: readonly Output[];
  /** The cells that the inputs and the outputs take. */
  cellCount: number;
  /** One of the outputs; see `Tape.stop`. Without it there is only round 0. */
  excess?: Sequence;
}

/** Recurrences reach at most so far ahead, and back. */
const MOST_LEAD = 2;
const REPEATED = 2 * MOST_LEAD + 1;

class Node {
  lead = -1;
  /** Of its term 0, once it is kept. */
  cell = -1;
  /** Those of round 0 by their order, and from REPEATED on those of the others by their order less k. */
  readonly terms = new Array<Value | undefined>(REPEATED + MOST_LEAD + 1);
  /** The one term of a round that waits for the unknowns, without them. */
  firstProvisional: Value | undefined;
  repeatedProvisional: Value | undefined;
}

export function lower(graph: Graph): { tape: Tape; cellCount: number } {
  const lowering = new Lowering(graph);
  return { tape: lowering.tape, cellCount: lowering.cellCount };
}

class Lowering {
  readonly tape = new Tape();
  cellCount: number;
  private readonly nodes = new Map<Sequence, Node>();
  private readonly kept: Output[] = [];

  constructor({ outputs, cellCount, excess }: Graph) {
    this.cellCount = cellCount;
    this.spreadLeads(outputs.filter(({ lead }) => lead !== FIRST_ONLY));
    for (const output of outputs) {
      const node = this.nodeOf(output.series);
      if (node.cell < 0 && output.lead !== FIRST_ONLY) node.cell = output.cell;
      this.kept.push(output.lead === FIRST_ONLY ? output : { ...output, lead: node.lead });
    }
    const stop = excess && this.termOf(excess, 0, true, false);
    // The list lengthens while it is walked.
    for (const { series, lead, cell } of this.kept) {
      if (lead !== FIRST_ONLY) this.tape.store(cell + lead, true, this.termOf(series, lead, true, false));
      for (let order = 0; order <= Math.max(lead, 0); order++)
        this.tape.store(cell + order, false, this.termOf(series, order, false, false));
    }
    if (stop) this.tape.stop(stop, true);
  }

  termOf(series: Sequence, order: number, isRepeated: boolean, isProvisional: boolean): Value {
    if (series.isConstant && (isRepeated || order > 0)) return this.tape.zero;
    const node = this.nodeOf(series);
    if (isProvisional && order > series.known) {
      if (isRepeated) return (node.repeatedProvisional ??= series.term(new LoweredTerm(this, order, true, true)));
      return (node.firstProvisional ??= series.term(new LoweredTerm(this, order, false, true)));
    }
    if (!isRepeated) return (node.terms[order] ??= series.term(new LoweredTerm(this, order, false, false)));
    return (node.terms[REPEATED + order] ??=
      order < node.lead
        ? this.tape.load(this.cellOf(series) + order, true)
        : series.term(new LoweredTerm(this, order, true, false)));
  }

  /** Has the series kept in memory. */
  cellOf(series: Sequence): number {
    const node = this.nodeOf(series);
    if (node.cell < 0) {
      node.cell = this.cellCount;
      this.cellCount += SERIES_CELLS;
      this.kept.push({ series, lead: node.lead, cell: node.cell });
    }
    return node.cell;
  }

  private nodeOf(series: Sequence): Node {
    let node = this.nodes.get(series);
    if (!node) this.nodes.set(series, (node = new Node()));
    return node;
  }

  private spreadLeads(needs: { series: Sequence; lead: number }[]): void {
    for (let need; (need = needs.pop());) {
      const { series } = need;
      const node = this.nodeOf(series);
      const lead = Math.max(need.lead, series.leastLead, 0);
      if (lead <= node.lead) continue;
      node.lead = lead;
      if (series.isConstant) continue;
      if (lead > series.known + 1) throw new Error('a term is asked for before the accelerations that it depends on');
      if (lead > MOST_LEAD) throw new Error('a term is asked for further ahead than a series has room');
      for (const operand of series.operands)
        if (!operand.isConstant) needs.push({ series: operand, lead: lead + series.reach });
    }
  }
}

class LoweredTerm implements Term {
  readonly tape: Tape;

  constructor(
    private readonly lowering: Lowering,
    /** In the repeated part, n less k. */
    private readonly n: number,
    private readonly isRepeated: boolean,
    readonly isProvisional: boolean,
  ) {
    this.tape = lowering.tape;
  }

  is(order: number): boolean {
    return !this.isRepeated && this.n === order;
  }

  order(ahead = 0): Value {
    return this.isRepeated ? this.tape.round(this.n + ahead) : this.tape.constant(this.n + ahead);
  }

  of(series: Sequence, ahead = 0): Value {
    return this.lowering.termOf(series, this.n + ahead, this.isRepeated, this.isProvisional);
  }

  first(series: Sequence): Value {
    return this.lowering.termOf(series, 0, false, this.isProvisional && !this.isRepeated);
  }

  provisional(series: Sequence): Value {
    return this.lowering.termOf(series, this.n, this.isRepeated, true);
  }

  convolve(start: Value, a: Sequence, b: Sequence, ahead = 0): Value {
    const { lowering, tape } = this;
    const order = this.n + ahead;
    if (this.isRepeated)
      return tape.convolve(start, { left: lowering.cellOf(a), right: lowering.cellOf(b), ahead: order });
    let total = start;
    for (let j = 1; j < order; j++)
      total = tape.add(total, tape.multiply(this.of(a, j - this.n), this.of(b, ahead - j)));
    return total;
  }
}
