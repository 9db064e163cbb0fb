// Which of a tape's instructions matter, and a register for each result.
import type { Tape, Value } from '../instruction-tape.js';

export const hasEffect = ({ opcode }: Value): boolean => opcode === 'store' || opcode === 'stop';

/** `useCounts` are by id. */
export function liveIn(tape: Tape): { first: Value[]; repeated: Value[]; useCounts: Int32Array } {
  const useCounts = new Int32Array(tape.valueCount);
  const live = (values: readonly Value[]): Value[] => {
    const kept: Value[] = [];
    for (let at = values.length - 1; at >= 0; at--) {
      const value = values[at];
      if (useCounts[value.id] === 0 && !hasEffect(value)) continue;
      if (value.a) useCounts[value.a.id]++;
      if (value.b) useCounts[value.b.id]++;
      kept.push(value);
    }
    return kept.reverse();
  };
  const repeated = live(tape.repeated);
  return { first: live(tape.first), repeated, useCounts };
}

/** Is told the instructions in the order in which they run. */
export class Registers {
  /** By id. */
  readonly of: Int32Array;
  count = 0;
  private readonly usesLeft: Int32Array;
  private readonly free: number[] = [];

  constructor(useCounts: Int32Array) {
    this.usesLeft = useCounts.slice();
    this.of = new Int32Array(useCounts.length).fill(-1);
  }

  read(operand: Value | undefined, reader: Value): void {
    // What a later round reads from round 0 is never given up.
    if (operand?.isRepeated !== reader.isRepeated || --this.usesLeft[operand.id] > 0) return;
    if (this.of[operand.id] >= 0) this.free.push(this.of[operand.id]);
  }

  /** After its operands have been read. */
  write({ id }: Value): number {
    return (this.of[id] = this.free.pop() ?? this.count++);
  }
}
