import type { EventRecord } from '../../model/reports.js';
import type { Session } from '../session.js';
import { throttled } from './throttle.js';

const REFETCH_INTERVAL_MS = 500;
const MOST_EVENTS = 2000;

/** Calls back with the simulation's events whenever they may have changed. */
export function watchEvents(session: Session, onEvents: (events: EventRecord[]) => void): void {
  let fetchedKey = '';
  let isFetching = false;

  const refetch = throttled(REFETCH_INTERVAL_MS, () => {
    const { state, isConnected } = session;
    if (!state || !isConnected || isFetching) return;
    const { simulation, timeline, pendingEventCount, nextEvent, energy, retainedFrom } = state;
    // A live change is never pending; it shows in the ledger or the scene.
    const key = [simulation, timeline, pendingEventCount, nextEvent?.id, energy.eventWork, state.sceneRevision].join();
    if (key === fetchedKey) return;
    isFetching = true;
    session
      .call('ListEvents', { fromTime: retainedFrom, pageSize: MOST_EVENTS })
      .then(({ events }) => {
        fetchedKey = key;
        onEvents(events);
      })
      // The marks are an aid: it tries again, and the page shows a lost connection elsewhere.
      .catch(() => undefined)
      .finally(() => {
        isFetching = false;
        refetch();
      });
  });

  session.onChange(refetch);
  refetch();
}
