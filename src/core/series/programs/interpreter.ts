// Runs a tape as a loop over its instructions. It is ready at once, and takes a tape of any size.
//
// Instructions are sorted by how many others they wait for, and then by kind. A large mechanism has many alike at each
// such depth, and a run of them is one tight loop.
import type { Opcode, Tape, Value } from '../instruction-tape.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../term-counts.js';
import { hasEffect, liveIn, Registers } from './liveness-and-registers.js';
import type { Workspace } from './program-memory.js';

// prettier-ignore
const KIND = {
  load: 0, multiply: 1, addProduct: 2, subtractProduct: 3, add: 4, subtract: 5, divide: 6, negate: 7, abs: 8, sqrt: 9,
  max: 10, round: 11, store: 12, stop: 13, convolve: 14,
} as const;
/** A convolution's kind counts how far ahead it is. */
const KIND_COUNT = KIND.convolve + TERMS_AHEAD + 2;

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
    const sorted = this.sorted(values);
    const runs: number[] = [];
    const code = new Int32Array(WIDTH * sorted.length);
    let at = 0;
    for (const value of sorted) {
      const { a, b, convolution } = value;
      const product = this.productIn(value);
      const kind = kindOf(value, product);
      code[at + 1] = kind === KIND.load ? value.number : this.read(product && product === a ? b : a, value);
      code[at + 2] = convolution ? convolution.left : this.read(product ? product.a : b, value);
      code[at + 3] = convolution ? convolution.right : this.read(product?.b, value);
      code[at] = hasEffect(value) ? value.number : (cells[value.id] = this.firstRegisterCell + registers.write(value));
      at += WIDTH;
      if (runs.at(-2) === kind) runs[runs.length - 1] = at;
      else runs.push(kind, at);
    }
    return { code, runs: Int32Array.from(runs) };
  }

  private read(operand: Value | undefined, reader: Value): number {
    this.registers.read(operand, reader);
    return operand ? this.cells[operand.id] : 0;
  }

  /** The product that it alone adds or subtracts, which is then no instruction of its own. */
  private productIn(value: Value): Value | undefined {
    const { opcode, a, b } = value;
    if (opcode !== 'add' && opcode !== 'subtract') return undefined;
    return this.isOwnProduct(b, value) ? b : opcode === 'add' && this.isOwnProduct(a, value) ? a : undefined;
  }

  private isOwnProduct(operand: Value | undefined, { isRepeated }: Value): boolean {
    return operand?.opcode === 'multiply' && operand.isRepeated === isRepeated && this.useCounts[operand.id] === 1;
  }

  private sorted(values: readonly Value[]): Value[] {
    /** By id: its depth times KIND_COUNT, plus its kind; negative for a product that is no instruction. */
    const keys = new Int32Array(this.cells.length);
    const depths = new Int32Array(keys.length);
    for (const value of values) {
      const { id, a, b } = value;
      const product = this.productIn(value);
      if (product) {
        keys[product.id] = -1;
        depths[product.id]--;
      }
      depths[id] = 1 + Math.max(a ? depths[a.id] : 0, b ? depths[b.id] : 0);
      keys[id] = KIND_COUNT * depths[id] + kindOf(value, product);
    }
    const byKey = new Map<number, Value[]>();
    for (const value of values) {
      const key = keys[value.id];
      const alike = byKey.get(key);
      if (alike) alike.push(value);
      else if (key >= 0) byKey.set(key, [value]);
    }
    const sorted: Value[] = [];
    for (const key of Int32Array.from(byKey.keys()).sort())
      for (const value of byKey.get(key) ?? []) sorted.push(value);
    return sorted;
  }
}

function kindOf({ opcode, convolution }: Value, product: Value | undefined): number {
  if (product) return opcode === 'add' ? KIND.addProduct : KIND.subtractProduct;
  return KIND[opcode as Exclude<Opcode, 'constant'>] + (convolution?.ahead ?? 0);
}

/** Returns whether the terms are enough. */
// prettier-ignore
function runRound({ code, runs }: Round, cells: Float64Array, k: number): boolean {
  let isEnough = false;
  for (let run = 0, at = 0; run < runs.length; run += 2) {
    const end = runs[run + 1];
    switch (runs[run]) {
      case KIND.load: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1] + k]; break;
      case KIND.multiply: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] * cells[code[at + 2]]; break;
      case KIND.addProduct: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] + cells[code[at + 2]] * cells[code[at + 3]]; break;
      case KIND.subtractProduct: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] - cells[code[at + 2]] * cells[code[at + 3]]; break;
      case KIND.add: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] + cells[code[at + 2]]; break;
      case KIND.subtract: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] - cells[code[at + 2]]; break;
      case KIND.divide: for (; at < end; at += WIDTH) cells[code[at]] = cells[code[at + 1]] / cells[code[at + 2]]; break;
      case KIND.negate: for (; at < end; at += WIDTH) cells[code[at]] = -cells[code[at + 1]]; break;
      case KIND.abs: for (; at < end; at += WIDTH) cells[code[at]] = Math.abs(cells[code[at + 1]]); break;
      case KIND.sqrt: for (; at < end; at += WIDTH) cells[code[at]] = Math.sqrt(cells[code[at + 1]]); break;
      case KIND.max: for (; at < end; at += WIDTH) cells[code[at]] = larger(cells[code[at + 1]], cells[code[at + 2]]); break;
      case KIND.round: for (; at < end; at += WIDTH) cells[code[at]] = k; break;
      case KIND.store: for (; at < end; at += WIDTH) cells[code[at] + k] = cells[code[at + 1]]; break;
      case KIND.stop: for (; at < end; at += WIDTH) isEnough = cells[code[at + 1]] <= 0; break;
      default: convolve(code, at, (at = end), cells, k + runs[run] - KIND.convolve);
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
