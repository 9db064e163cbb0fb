// Plain arithmetic on single numbers, in the order written. It drops only what is exact to drop, a term that is 0 or a
// factor that is 1 by construction, and never reassociates. So all ways of running a tape give the same bits.
//
// A tape has two parts: round 0, and one that is repeated for each round k from 1 on. Memory is a row of cells, and the
// repeated part counts its cells from k.

export type Arithmetic = 'add' | 'subtract' | 'multiply' | 'divide' | 'max' | 'negate' | 'abs' | 'sqrt';
export type Opcode = Arithmetic | 'constant' | 'round' | 'load' | 'store' | 'convolve' | 'stop';

/** An instruction, which also stands for its result. */
export interface Value {
  readonly id: number;
  readonly opcode: Opcode;
  readonly isRepeated: boolean;
  /** It follows from k alone, if from anything. */
  readonly isOfRound: boolean;
  readonly a: Value | undefined;
  readonly b: Value | undefined;
  /** A constant's value, or a cell. */
  readonly number: number;
  readonly convolution: Convolution | undefined;
}

/** Σ leftⱼ·rightₙ₋ⱼ for j from 1 up to n − 1, where n is k + `ahead`. The two are the cells of terms 0. */
export interface Convolution {
  readonly left: number;
  readonly right: number;
  readonly ahead: number;
}

const FOLDED: Record<Arithmetic, (a: number, b: number) => number> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  max: (a, b) => (b > a ? b : a),
  negate: (a) => -a,
  abs: Math.abs,
  sqrt: Math.sqrt,
};

export class Tape {
  readonly first: Value[] = [];
  readonly repeated: Value[] = [];
  valueCount = 0;
  private readonly constants = new Map<number, Value>();
  readonly zero = this.constant(0);
  readonly one = this.constant(1);
  /** The numbers that follow from k alone, which are worked out once a round however often they are asked for. */
  private readonly ofRound = new Map<string, Value>();
  private readonly rounds = new Map<number, Value>();

  constant(number: number): Value {
    let value = this.constants.get(number);
    if (!value) this.constants.set(number, (value = this.append('constant', false, undefined, undefined, number)));
    return value;
  }

  /** k + `ahead`. */
  round(ahead: number): Value {
    let value = this.rounds.get(ahead);
    value ??= ahead === 0 ? this.append('round', true) : this.add(this.round(0), this.constant(ahead));
    this.rounds.set(ahead, value);
    return value;
  }

  load(cell: number, isRepeated: boolean): Value {
    return this.append('load', isRepeated, undefined, undefined, cell);
  }

  store(cell: number, isRepeated: boolean, value: Value): void {
    this.append('store', isRepeated, value, undefined, cell);
  }

  /** Adds to `start`, a product at a time. */
  convolve(start: Value, convolution: Convolution): Value {
    return this.append('convolve', true, start, undefined, 0, convolution);
  }

  /** Once the speeds have LEAST_TERMS, the run ends with the round in which this is at most 0. */
  stop(excess: Value, isRepeated: boolean): void {
    this.append('stop', isRepeated, excess);
  }

  add(a: Value, b: Value): Value {
    return this.apply('add', a, b);
  }

  subtract(a: Value, b: Value): Value {
    return this.apply('subtract', a, b);
  }

  multiply(a: Value, b: Value): Value {
    return this.apply('multiply', a, b);
  }

  divide(a: Value, b: Value): Value {
    return this.apply('divide', a, b);
  }

  /** `max` gives `a` if either is NaN. */
  apply(opcode: Arithmetic, a: Value, b?: Value): Value {
    const simpler = b && this.simplified(opcode, a, b);
    if (simpler) return simpler;
    if (a.opcode === 'constant' && (!b || b.opcode === 'constant'))
      return this.constant(FOLDED[opcode](a.number, b?.number ?? 0));
    const isRepeated = a.isRepeated || (b?.isRepeated ?? false);
    if (!a.isOfRound || b?.isOfRound === false) return this.append(opcode, isRepeated, a, b);
    const key = `${opcode} ${a.id} ${b?.id ?? ''}`;
    let value = this.ofRound.get(key);
    if (!value) this.ofRound.set(key, (value = this.append(opcode, isRepeated, a, b)));
    return value;
  }

  private simplified(opcode: Arithmetic, a: Value, b: Value): Value | undefined {
    const { zero, one } = this;
    switch (opcode) {
      case 'add':
        if (a === zero || b === zero) return a === zero ? b : a;
        if (b.opcode === 'negate' && b.a) return this.subtract(a, b.a);
        return a.opcode === 'negate' && a.a ? this.subtract(b, a.a) : undefined;
      case 'subtract':
        return b === zero ? a : a === zero ? this.apply('negate', b) : undefined;
      case 'multiply':
        return a === zero || b === one ? a : b === zero || a === one ? b : undefined;
      case 'divide':
        return a === zero || b === one ? a : undefined;
      default:
        return undefined;
    }
  }

  private append(
    opcode: Opcode,
    isRepeated: boolean,
    a?: Value,
    b?: Value,
    number = 0,
    convolution?: Convolution,
  ): Value {
    const isOfRound =
      opcode === 'constant' || opcode === 'round' || (!convolution && a?.isOfRound === true && b?.isOfRound !== false);
    const value = { id: this.valueCount++, opcode, isRepeated, isOfRound, a, b, number, convolution };
    (isRepeated ? this.repeated : this.first).push(value);
    return value;
  }
}
