// Runs a tape as a loop over its instructions. It is ready at once, and takes a tape of any size.
//
// Instructions are sorted by how many others they wait for, and then by kind. A large mechanism has many alike at each
// such depth, and a run of them is one tight loop.
import type { Opcode, Tape, Value } from '../tape.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../terms.js';
import { hasEffect, liveIn, Registers } from './schedule.js';
import type { Workspace } from './workspace.js';

// prettier-ignore
const enum Kind {
  Load, Multiply, AddProduct, SubtractProduct, Add, Subtract, Divide, Negate, Abs, Sqrt, Max, Round, Store, Stop, Convolve,
}
/** A convolution's kind counts how far ahead it is. */
const KIND_COUNT = Kind.Convolve + TERMS_AHEAD + 2;

const KINDS: Record<Exclude<Opcode, 'constant'>, Kind> = {
  add: Kind.Add,
  subtract: Kind.Subtract,
  multiply: Kind.Multiply,
  divide: Kind.Divide,
  max: Kind.Max,
  negate: Kind.Negate,
  abs: Kind.Abs,
  sqrt: Kind.Sqrt,
  round: Kind.Round,
  load: Kind.Load,
  store: Kind.Store,
  stop: Kind.Stop,
  convolve: Kind.Convolve,
};

/** An instruction is the cell of its result, and three operands. */
const WIDTH = 4;

interface Round {
  code: Int32Array;
  /** Of each run: its kind, and where it ends in the code. */
  runs: Int32Array;
}

export class Interpreter implements Workspace {
  readonly laneCount = 1;
  readonly values: Float64Array;
  private readonly first: Round;
  private readonly repeated: Round;

  constructor(tape: Tape, cellCount: number) {
    const { first, repeated, useCounts } = liveIn(tape);
    const constants = first.filter(({ opcode }) => opcode === 'constant');
    const encoder = new Encoder(useCounts, cellCount + constants.length);
    constants.forEach(({ id }, index) => (encoder.cells[id] = cellCount + index));
    // An input is read where it lies.
    for (const { id, opcode, number } of first) if (opcode === 'load') encoder.cells[id] = number;
    this.first = encoder.encode(first.filter(({ opcode }) => opcode !== 'constant' && opcode !== 'load'));
    this.repeated = encoder.encode(repeated);
    this.values = new Float64Array(encoder.cellCount);
    for (const { id, number } of constants) this.values[encoder.cells[id]] = number;
  }

  run(): void {
    const { values, repeated } = this;
    runRound(this.first, values, 0);
    if (repeated.code.length === 0) return;
    for (let k = 1; k + TERMS_AHEAD <= MOST_TERMS; k++)
      if (runRound(repeated, values, k) && k + TERMS_AHEAD >= LEAST_TERMS) return;
  }
}

class Encoder {
  /** By id. */
  readonly cells: Int32Array;
  private readonly registers: Registers;

  constructor(
    private readonly useCounts: Int32Array,
    private readonly firstRegisterCell: number,
  ) {
    this.cells = new Int32Array(useCounts.length);
    this.registers = new Registers(useCounts);
  }

  get cellCount(): number {
    return this.firstRegisterCell + this.registers.count;
  }

  encode(values: readonly Value[]): Round {
    const { registers, cells } = this;
    const runs: number[] = [];
    const code = new Int32Array(WIDTH * values.length);
    let at = 0;
    for (const value of this.sorted(values)) {
      const product = this.productIn(value);
      const kind = kindOf(value, product);
      const operands = product ? [product === value.a ? value.b : value.a, product.a, product.b] : [value.a, value.b];
      operands.forEach((operand, place) => {
        if (operand) code[at + 1 + place] = cells[operand.id];
        registers.read(operand, value);
      });
      if (value.convolution) code.set([value.convolution.left, value.convolution.right], at + 2);
      else if (kind === Kind.Load) code[at + 1] = value.number;
      code[at] = hasEffect(value) ? value.number : (cells[value.id] = this.firstRegisterCell + registers.write(value));
      at += WIDTH;
      if (runs.at(-2) === kind) runs[runs.length - 1] = at;
      else runs.push(kind, at);
    }
    return { code: code.slice(0, at), runs: Int32Array.from(runs) };
  }

  /** The product that it alone adds or subtracts, which is then no instruction of its own. */
  private productIn({ opcode, a, b, isRepeated }: Value): Value | undefined {
    const fits = (value?: Value): boolean =>
      value?.opcode === 'multiply' && value.isRepeated === isRepeated && this.useCounts[value.id] === 1;
    if (opcode !== 'add' && opcode !== 'subtract') return undefined;
    return fits(b) ? b : opcode === 'add' && fits(a) ? a : undefined;
  }

  private sorted(values: readonly Value[]): Value[] {
    const depths = new Int32Array(this.cells.length);
    const depthOf = (value?: Value): number => (value ? depths[value.id] : 0);
    const fused = new Uint8Array(depths.length);
    const keys = values.map((value) => {
      const product = this.productIn(value);
      if (product) {
        fused[product.id] = 1;
        depths[product.id]--;
      }
      depths[value.id] = 1 + Math.max(depthOf(value.a), depthOf(value.b));
      return KIND_COUNT * depths[value.id] + kindOf(value, product);
    });
    const byKey = new Map<number, Value[]>();
    values.forEach((value, at) => {
      if (fused[value.id]) return;
      const alike = byKey.get(keys[at]);
      if (alike) alike.push(value);
      else byKey.set(keys[at], [value]);
    });
    return [...byKey].sort(([p], [q]) => p - q).flatMap(([, alike]) => alike);
  }
}

function kindOf({ opcode, convolution }: Value, product: Value | undefined): Kind {
  if (product) return opcode === 'add' ? Kind.AddProduct : Kind.SubtractProduct;
  return KINDS[opcode as keyof typeof KINDS] + (convolution?.ahead ?? 0);
}

/** Returns whether the terms are enough. */
// prettier-ignore
function runRound({ code, runs }: Round, cells: Float64Array, k: number): boolean {
  let isEnough = false;
  for (let run = 0, at = 0; run < runs.length; run += 2) {
    const end = runs[run + 1];
    switch (runs[run] as Kind) {
      case Kind.Load: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1] + k]; break;
      case Kind.Multiply: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] * cells[code[at + 2]]; break;
      case Kind.AddProduct: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] + cells[code[at + 2]] * cells[code[at + 3]]; break;
      case Kind.SubtractProduct: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] - cells[code[at + 2]] * cells[code[at + 3]]; break;
      case Kind.Add: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] + cells[code[at + 2]]; break;
      case Kind.Subtract: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] - cells[code[at + 2]]; break;
      case Kind.Divide: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] / cells[code[at + 2]]; break;
      case Kind.Negate: for (; at < end; at += WIDTH) cells[code[at]] = -cells[code[at + 1]]; break;
      case Kind.Abs: for (; at < end; at += WIDTH) cells[code[at]] = Math.abs(cells[code[at + 1]]); break;
      case Kind.Sqrt: for (; at < end; at += WIDTH) cells[code[at]] = Math.sqrt(cells[code[at + 1]]); break;
      case Kind.Max: for (; at < end; at += WIDTH) cells[code[at]] = larger(cells[code[at + 1]], cells[code[at + 2]]); break;
      case Kind.Round: for (; at < end; at += WIDTH) cells[code[at]] = k; break;
      case Kind.Store: for (; at < end; at += WIDTH) cells[code[at] + k] = cells[code[at + 1]]; break;
      case Kind.Stop: for (; at < end; at += WIDTH) isEnough = cells[code[at + 1]] <= 0; break;
      default: convolve(code, at, (at = end), cells, k + runs[run] - Kind.Convolve);
    }
  }
  return isEnough;
}

const larger = (a: number, b: number): number => (b > a ? b : a);

/** Each sum waits for its own last addition, so two are made side by side, unless one starts from the other. */
function convolve(code: Int32Array, from: number, to: number, cells: Float64Array, order: number): void {
  for (let at = from, otherAt: number; at < to; at = otherAt + WIDTH) {
    otherAt = at + WIDTH < to && code[at + WIDTH + 1] !== code[at] ? at + WIDTH : at;
    let total = cells[code[at + 1]];
    let otherTotal = cells[code[otherAt + 1]];
    const left = code[at + 2];
    const right = (code[at + 3] + order) | 0;
    const otherLeft = code[otherAt + 2];
    const otherRight = (code[otherAt + 3] + order) | 0;
    for (let j = 1; j < order; j++) {
      total += cells[(left + j) | 0] * cells[(right - j) | 0];
      otherTotal += cells[(otherLeft + j) | 0] * cells[(otherRight - j) | 0];
    }
    cells[code[at]] = total;
    cells[code[otherAt]] = otherTotal;
  }
}
