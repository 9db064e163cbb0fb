import { Simulation } from '../../../core/engine/simulation.js';
import { badInput, refusal } from '../../../core/basics/errors.js';
import type { State } from '../../../core/model/state-types.js';
import { DEFAULT_SIMULATION, emptyScenario } from '../../../core/model/scenario.js';
import { requestId } from '../calls/shared-request-fields.js';
import { reusedRequestId } from '../history/request-id-receipts.js';
import type { StoreAdmin } from '../history/store-interface.js';
import type { Entry } from './simulation-entry.js';
import { defineRegistryCall, type MasterParts, type RegistryContext } from './define-main-thread-call.js';

/** Of a name that no worker has: empty, and with no hash. */
function emptyStateOf(simulation: string): State {
  return {
    ...Simulation.load(emptyScenario()).state(),
    simulation,
    stateHash: '',
    timeline: 0,
    phase: 'idle',
    waitingFor: [],
    collisionDetected: false,
    pauseRemainingSeconds: 0,
    achievedTimeScale: 0,
    isBehind: false,
    isDurable: true,
    retainedFrom: 0,
    problems: [],
  };
}

function stateOfUnusable(simulation: string, reason: string): State {
  return { ...emptyStateOf(simulation), phase: 'paused', isPaused: true, pauseReason: reason, problems: [reason] };
}

/** Answers Start or Resume for a name of which only a hold is left. Undefined for any other. */
export function startOfGone({ holds }: MasterParts, name: string): { state: State } | undefined {
  if (!holds.holdOf(name)?.isGone) return undefined;
  const reason = holds.restart(name);
  if (reason !== undefined) throw refusal(`simulation "${name}" is gone, and ${reason}`);
  return { state: emptyStateOf(name) };
}

function listedStateOf({ name, failure, summary }: Entry, askedAtMs: number, problems: string[]): State[] {
  if (failure) return [stateOfUnusable(name, failure.message)];
  if (!summary) return [];
  const { state, atMs } = summary;
  const staleness = `its worker is busy, so this is how it stood ${Math.ceil((askedAtMs - atMs) / 1000)} s ago`;
  return [{ ...state, warnings: [], problems: atMs < askedAtMs ? [...problems, staleness] : problems }];
}

async function listSimulations({ registry, workers, clock, health }: RegistryContext): Promise<State[]> {
  // Nothing at all is known yet of those that a new master is taking up.
  for (const entry of registry.all()) while (entry.stage === 'adopting' && !entry.summary) await entry.nextChange();
  const askedAtMs = clock.monotonicMs();
  const moving = registry.all().filter(({ stage }) => ['leaving', 'draining', 'adopting'].includes(stage));
  await workers.gatherReports(
    'states',
    moving.map((entry) => entry.nextChange()),
  );
  const { problems } = health.view();
  const states = registry.all().flatMap((entry) => listedStateOf(entry, askedAtMs, problems));
  return states.sort((p, q) => (p.simulation < q.simulation ? -1 : 1));
}

/** The receipt is written with the deletion, among those of the simulation that always exists. */
async function deleteSimulation({ name, registry, store, scratchStore }: RegistryContext, id: string): Promise<void> {
  if (name === DEFAULT_SIMULATION)
    throw badInput(`simulation is "${name}", which always exists; it must be another, or Clear this one`);
  const receipt = id === '' ? undefined : { requestId: id, method: `DeleteSimulation "${name}"`, result: {} };
  // A retry may come while the first is under way.
  for (;;) {
    const earlierMethod = receipt && (await store.methodOfReceipt(DEFAULT_SIMULATION, id));
    if (earlierMethod !== undefined && earlierMethod === receipt?.method) return;
    if (earlierMethod !== undefined) throw reusedRequestId(id, earlierMethod);
    const entry = registry.get(name);
    if (entry.isSteady) {
      const isDurable = entry.summary?.state.isDurable ?? true;
      await registry.delete(entry, async () => {
        if (isDurable || receipt) await store.delete(name, { receipt });
        if (!isDurable) await scratchStore.delete(name);
      });
      return;
    }
    await entry.nextChange();
  }
}

/** A piece is read only once the one before has been sent, so everything else goes on in between. */
async function* backupPieces(store: StoreAdmin): AsyncIterable<{ data: Uint8Array }> {
  const backupId = await store.beginBackup();
  try {
    for (let data; (data = await store.nextBackupPiece(backupId));) yield { data };
  } finally {
    await store.endBackup(backupId);
  }
}

export const CLUSTER_CALLS = {
  ListSimulations: defineRegistryCall('token', {}, async (_, context) => ({
    simulations: await listSimulations(context),
    holds: context.holds.all(),
  })),

  DeleteSimulation: defineRegistryCall('cluster', { requestId }, async (request, context) => {
    await deleteSimulation(context, request.requestId ?? '');
    const hold = context.holds.holdOf(context.name);
    return { ...(hold && { hold }) };
  }),

  GetMetrics: defineRegistryCall('cluster', {}, async (_, context) => ({ text: await context.metricsText() })),
};

export const CLUSTER_STREAMS = {
  Backup: defineRegistryCall('cluster', {}, (_, { store }) => backupPieces(store)),
};
