// Turns a tape into WebAssembly, in which every number is a vector of two lanes. The code is made of the tape's opcodes
// and cells alone. All such programs share one workspace, in the kernel's memory, so it stays in the processor's cache.
import { LANE_COUNT, PAIR_CELL, PROGRAM_ADDRESS, PROGRAM_BYTES } from '../../kernel/memory-layout.js';
import { memory } from '../../kernel/kernel.js';
import type { Convolution, Tape, Value } from '../instruction-tape.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../term-counts.js';
import { hasEffect, liveIn, Registers } from './liveness-and-registers.js';
import { FunctionCode, OP, VECTOR_OP } from './wasm-encoder.js';
import type { Workspace } from './program-memory.js';

const CELL_SHIFT = 4;
const CELL_BYTES = 1 << CELL_SHIFT;
export const MOST_COMPILED_CELLS = PAIR_CELL;
const ALL_LANES = (1 << LANE_COUNT) - 1;

/** The locals that are whole numbers: a bit for each lane that has enough terms, k in bytes, and a convolution's places. */
const [DONE, ROUND_BYTES, LEFT_BYTES, RIGHT_BYTES, FIRST_REGISTER] = [0, 1, 2, 3, 4];

const values = new Float64Array(memory.buffer, PROGRAM_ADDRESS, PROGRAM_BYTES / 8);

const addressOf = (cell: number): number => PROGRAM_ADDRESS + CELL_BYTES * cell;

export class Compiled implements Workspace {
  readonly laneCount = LANE_COUNT;
  readonly values = values;
  private readonly runLanes: (doneLanes: number) => void;

  constructor(tape: Tape) {
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(moduleOf(tape)), { env: { memory } });
    this.runLanes = exports.run as Compiled['runLanes'];
  }

  run(usedLanes: number): void {
    this.runLanes(ALL_LANES & ~usedLanes);
  }
}

function moduleOf(tape: Tape): Uint8Array<ArrayBuffer> {
  const { first, repeated, useCounts } = liveIn(tape);
  const registers = new Registers(useCounts);
  const code = new FunctionCode();
  const localOf = ({ id }: Value): number => FIRST_REGISTER + registers.of[id];
  const get = (value?: Value): void => {
    if (value?.opcode === 'constant') code.vector(value.number);
    else if (value) code.op(OP.localGet, localOf(value));
  };
  const write = (value: Value): void => {
    const { opcode, a, b, number, convolution, isRepeated } = value;
    if (opcode === 'constant') return;
    if (opcode === 'load' || opcode === 'store') {
      if (isRepeated) code.op(OP.localGet, ROUND_BYTES);
      else code.integer(0);
    }
    get(a);
    get(b);
    registers.read(a, value);
    registers.read(b, value);
    if (opcode === 'load' || opcode === 'store') code.access(VECTOR_OP[opcode], addressOf(number));
    else if (opcode === 'round') writeRound(code);
    else if (opcode === 'stop') writeStop(code, isRepeated);
    else if (opcode !== 'convolve') code.vectorOp(VECTOR_OP[opcode]);
    if (!hasEffect(value)) code.op(OP.localSet, FIRST_REGISTER + registers.write(value));
    if (convolution) writeConvolution(code, convolution, localOf(value));
  };

  first.forEach(write);
  if (repeated.length > 0) {
    code.begin(OP.loop).op(OP.localGet, ROUND_BYTES).integer(CELL_BYTES).op(OP.i32Add).op(OP.localSet, ROUND_BYTES);
    repeated.forEach(write);
    const lastButOneRound = MOST_TERMS - TERMS_AHEAD - 1;
    code
      .op(OP.localGet, ROUND_BYTES)
      .integer(CELL_BYTES * lastButOneRound)
      .op(OP.i32LeS)
      .op(OP.brIf, 0)
      .op(OP.end);
  }
  return code.module(FIRST_REGISTER - 1, registers.count);
}

function writeRound(code: FunctionCode): void {
  code.op(OP.localGet, ROUND_BYTES).integer(CELL_SHIFT).op(OP.i32ShrU);
  code.op(OP.f64FromI32).vectorOp(VECTOR_OP.splat);
}

/** The excess is on the stack. */
function writeStop(code: FunctionCode, isInLoop: boolean): void {
  code.vector(0).vectorOp(VECTOR_OP.lessOrEqual).vectorOp(VECTOR_OP.bitmask);
  const leastRound = LEAST_TERMS - TERMS_AHEAD;
  if (isInLoop)
    code
      .op(OP.localGet, ROUND_BYTES)
      .integer(CELL_BYTES * leastRound)
      .op(OP.i32GeS)
      .op(OP.i32Mul);
  code.op(OP.localGet, DONE).op(OP.i32Or).op(OP.localTee, DONE).integer(ALL_LANES).op(OP.i32Eq);
  code.op(OP.brIf, Number(isInLoop));
}

function writeConvolution(code: FunctionCode, { left, right, ahead }: Convolution, total: number): void {
  code.begin(OP.block).integer(CELL_BYTES).op(OP.localSet, LEFT_BYTES);
  code
    .op(OP.localGet, ROUND_BYTES)
    .integer(CELL_BYTES * (ahead - 1))
    .op(OP.i32Add)
    .op(OP.localTee, RIGHT_BYTES);
  code.integer(0).op(OP.i32LeS).op(OP.brIf, 0);
  code.begin(OP.loop).op(OP.localGet, total);
  code.op(OP.localGet, LEFT_BYTES).access(VECTOR_OP.load, addressOf(left));
  code.op(OP.localGet, RIGHT_BYTES).access(VECTOR_OP.load, addressOf(right));
  code.vectorOp(VECTOR_OP.multiply).vectorOp(VECTOR_OP.add).op(OP.localSet, total);
  code.op(OP.localGet, LEFT_BYTES).integer(CELL_BYTES).op(OP.i32Add).op(OP.localSet, LEFT_BYTES);
  code.op(OP.localGet, RIGHT_BYTES).integer(-CELL_BYTES).op(OP.i32Add).op(OP.localTee, RIGHT_BYTES);
  code.integer(0).op(OP.i32GtS).op(OP.brIf, 0).op(OP.end).op(OP.end);
}
