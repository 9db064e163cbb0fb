// Tells a simulation that is stuck, as in a step that waits on the interlock, from a slow machine or a slow network.
import type { Link } from '../session.js';

/** More than the calls that keeping a run takes, one after another. */
const PROBE_COUNT = 10;
const PROBE_GAP_MS = 200;

/** Calls `onHeldUp` once the master has had time to answer many calls that wait for nothing. Returns what calls it off. */
export function whenHeldUp(link: Link, onHeldUp: () => void): () => void {
  const calledOff = new AbortController();
  async function watch(): Promise<void> {
    for (let count = 0; count < PROBE_COUNT; count++) {
      await new Promise((wake) => setTimeout(wake, PROBE_GAP_MS));
      if (calledOff.signal.aborted) return;
      await link.call('GetState', { filter: { limit: 0 } }).catch(() => undefined);
    }
    if (!calledOff.signal.aborted) onHeldUp();
  }
  void watch();
  return () => calledOff.abort();
}
