// Writes all the rounds of a tape out one after another. Every order is then a fixed number, and terms go from one round
// to the next without a trip through memory.
import { Tape, type Value } from '../instruction-tape.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../term-counts.js';

/** Only the cells below `outputCellCount` are still written. */
export function unrolled({ first, repeated, valueCount }: Tape, outputCellCount: number): Tape {
  const tape = new Tape();
  const copies = new Array<Value>(valueCount);
  const memory = new Map<number, Value>();
  const read = (cell: number): Value => memory.get(cell) ?? tape.load(cell, false);

  const replay = ({ id, opcode, a, b, number, convolution }: Value, k: number): void => {
    let copy = a ? copies[a.id] : tape.zero;
    if (convolution) {
      const { left, right, ahead } = convolution;
      for (let j = 1; j < k + ahead; j++)
        copy = tape.add(copy, tape.multiply(read(left + j), read(right + k + ahead - j)));
    } else if (opcode === 'store') {
      memory.set(number + k, copy);
      if (number < outputCellCount) tape.store(number + k, false, copy);
    } else if (opcode === 'stop') {
      if (k + TERMS_AHEAD >= LEAST_TERMS) tape.stop(copy, false);
    } else if (opcode === 'load') copy = read(number + k);
    else if (opcode === 'constant' || opcode === 'round') copy = tape.constant(opcode === 'round' ? k : number);
    else if (opcode !== 'convolve') copy = tape.apply(opcode, copy, b && copies[b.id]);
    copies[id] = copy;
  };
  for (const value of first) replay(value, 0);
  for (let k = 1; k + TERMS_AHEAD <= MOST_TERMS; k++) for (const value of repeated) replay(value, k);
  return tape;
}
