import { PendulumError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';

const KINDS = { watchers: 'watches', pastReaders: 'trajectories, exports and long rewinds' };

export interface OpenStream {
  kind: keyof typeof KINDS;
  /** How many bodies, events and vertices it may keep in memory while its reader is slow. */
  itemCount: number;
}

/** The streams that a master is serving. */
export class OpenStreams {
  private readonly streams = new Set<OpenStream>();

  countOf(wanted: OpenStream['kind']): number {
    return [...this.streams].filter(({ kind }) => kind === wanted).length;
  }

  get itemCount(): number {
    return [...this.streams].reduce((count, { itemCount }) => count + itemCount, 0);
  }

  /** Counts the stream until it ends or the signal aborts. */
  admit<Item>(stream: OpenStream, signal: AbortSignal, open: () => AsyncIterable<Item>): AsyncIterable<Item> {
    const most = LIMITS[stream.kind];
    if (this.countOf(stream.kind) >= most) {
      const message = `${most} ${KINDS[stream.kind]} are already open, which is the most allowed`;
      throw new PendulumError('RESOURCE_EXHAUSTED', message);
    }
    const items = open();
    const release = (): void => {
      signal.removeEventListener('abort', release);
      this.streams.delete(stream);
    };
    if (!signal.aborted) this.streams.add(stream);
    signal.addEventListener('abort', release);
    return (async function* () {
      try {
        yield* items;
      } finally {
        release();
      }
    })();
  }
}
