// As much of WebAssembly's binary format as a program needs: one function, of locals, vectors and a few jumps.
// https://webassembly.github.io/spec/core/binary/

// prettier-ignore
export const OP = {
  block: 0x02, loop: 0x03, end: 0x0b, brIf: 0x0d, localGet: 0x20, localSet: 0x21, localTee: 0x22, i32Const: 0x41,
  i32Eq: 0x46, i32GtS: 0x4a, i32LeS: 0x4c, i32GeS: 0x4e, i32Add: 0x6a, i32Mul: 0x6c, i32Or: 0x72, i32ShrU: 0x76,
  f64FromI32: 0xb7,
} as const;

/** These follow a prefix. All are of f64x2, but for the whole vector's load, store and constant. */
// prettier-ignore
export const VECTOR_OP = {
  load: 0x00, store: 0x0b, constant: 0x0c, splat: 0x14, lessOrEqual: 0x4b, bitmask: 0xc4, abs: 0xec, negate: 0xed,
  sqrt: 0xef, add: 0xf0, subtract: 0xf1, multiply: 0xf2, divide: 0xf3, max: 0xf7,
} as const;

const VECTOR_PREFIX = 0xfd;
const [I32, V128, NO_RESULT] = [0x7f, 0x7b, 0x40];
const VECTOR_ALIGNMENT = 4;

function unsigned(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsigned(value >>> 7)];
}

function signed(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signed(value >> 7)];
}

const sized = (bytes: readonly number[]): number[] => unsigned(bytes.length).concat(bytes);
const name = (text: string): number[] => sized(Array.from(text, (letter) => letter.charCodeAt(0)));
const pair = new DataView(new ArrayBuffer(16));

/** The body of a function whose first local is its one parameter, a whole number. */
export class FunctionCode {
  private readonly bytes: number[] = [];

  op(code: number, immediate?: number): this {
    this.bytes.push(code);
    if (immediate !== undefined) this.bytes.push(...unsigned(immediate));
    return this;
  }

  begin(code: typeof OP.block | typeof OP.loop): this {
    this.bytes.push(code, NO_RESULT);
    return this;
  }

  integer(value: number): this {
    this.bytes.push(OP.i32Const, ...signed(value));
    return this;
  }

  vectorOp(code: number): this {
    return this.op(VECTOR_PREFIX, code);
  }

  /** The same in both lanes. */
  vector(value: number): this {
    pair.setFloat64(0, value, true);
    pair.setFloat64(8, value, true);
    this.vectorOp(VECTOR_OP.constant).bytes.push(...new Uint8Array(pair.buffer));
    return this;
  }

  /** At that offset from the address on the stack. */
  access(code: typeof VECTOR_OP.load | typeof VECTOR_OP.store, offsetBytes: number): this {
    this.vectorOp(code).bytes.push(VECTOR_ALIGNMENT, ...unsigned(offsetBytes));
    return this;
  }

  /** A module that exports it as `run`, and imports a shared `env.memory`. The vectors' locals follow the others. */
  module(integerCount: number, vectorCount: number): Uint8Array<ArrayBuffer> {
    const locals = [2, ...unsigned(integerCount), I32, ...unsigned(vectorCount), V128];
    const sharedMemory = [0x02, 0x03, 1, ...unsigned(1 << 16)];
    const sections: [id: number, content: number[]][] = [
      [1, [1, 0x60, 1, I32, 0]],
      [2, [1, ...name('env'), ...name('memory'), ...sharedMemory]],
      [3, [1, 0]],
      [7, [1, ...name('run'), 0x00, 0]],
      [10, [1].concat(sized(locals.concat(this.bytes, OP.end)))],
    ];
    const header = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
    return new Uint8Array(header.concat(...sections.map(([id, content]) => [id].concat(sized(content)))));
  }
}
