/** All that happened in a run, in order, and how often each kind of fault did. */
export class Trace {
  readonly counts = {};
  private readonly entries = [];

  constructor(private readonly clock) {}

  note(what, detail?) {
    this.entries.push([this.clock.nowMs, what, detail]);
  }

  count(kind, detail?) {
    this.counts[kind] = (this.counts[kind] ?? 0) + 1;
    this.note(kind, detail);
  }

  lines() {
    return this.entries.map(([atMs, what, detail]) => `${atMs.toFixed(3)} ${what} ${JSON.stringify(detail) ?? ''}`);
  }
}
