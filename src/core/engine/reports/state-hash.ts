const bits = new DataView(new ArrayBuffer(8));

/** 64 bits over a sequence of doubles, in two multiply-and-shift halves. It detects differences, not forgery. */
export class StateHash {
  private left = 0x243f6a88;
  private right = 0x13198a2e;

  add(value: number): void {
    // Adding 0 turns −0 into 0.
    bits.setFloat64(0, value + 0);
    this.mix(bits.getInt32(0));
    this.mix(bits.getInt32(4));
  }

  toString(): string {
    return [this.left, this.right].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
  }

  /** One-to-one in the halves for any word, so that no difference is ever lost by later, equal words. */
  private mix(word: number): void {
    const left = Math.imul(this.left ^ word, 0x9e3779b1);
    const right = Math.imul(this.right + (left ^ (left >>> 15)), 0x85ebca77);
    this.right = right ^ (right >>> 13);
    this.left = (left ^ (left >>> 16)) + this.right;
  }
}
