import type { EventRecord } from '../../../core/model/state-types.js';
import { refresher } from '../../link/periodic-refresh.js';
import type { Session } from '../../session.js';

const REFETCH_INTERVAL_MS = 500;
const MOST_EVENTS = 2000;

/** Calls back with the simulation's events whenever they may have changed. */
export function watchEvents(session: Session, onEvents: (events: EventRecord[]) => void): void {
  function keyOf(): string | undefined {
    const { state, isConnected } = session;
    if (!state || !isConnected) return undefined;
    const { simulation, timeline, pendingEventCount, nextEvent, energy, sceneRevision, parameters } = state;
    // A live change is never pending; it shows in the ledger, the scene or the parameters.
    return [
      simulation,
      timeline,
      pendingEventCount,
      nextEvent?.id,
      energy.eventWork,
      sceneRevision,
      JSON.stringify(parameters),
    ].join();
  }
  async function refetch(): Promise<void> {
    const fromTime = session.state?.retainedFrom;
    onEvents((await session.call('ListEvents', { fromTime, pageSize: MOST_EVENTS })).events);
  }
  session.onChange(refresher(keyOf, refetch, REFETCH_INTERVAL_MS));
}
