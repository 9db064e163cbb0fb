// Reading what the master answers in pages.
import type { MasterApi } from '../coordinator/api-types.js';
import { readPages, scenarioOfPages } from '../common/read-all-pages.js';
import type { State } from '../../core/model/state-types.js';
import type { Scenario } from '../../core/model/scenario.js';

export async function readScenario(master: MasterApi, simulation: string | undefined): Promise<Scenario> {
  return scenarioOfPages(await readPages((pageToken) => master.call('GetScenario', { simulation, pageToken })));
}

/** With every pendulum, or all of those asked for. If time moves between pages, a warning says so. */
export async function readState(
  master: MasterApi,
  { simulation, pendulums }: { simulation?: string; pendulums?: number[] },
  signal?: AbortSignal,
): Promise<State> {
  const { nextId, ...state } = (await master.call('GetState', { simulation, filter: { pendulums } }, signal)).state;
  for (let fromId = nextId; fromId !== undefined;) {
    const firstId = fromId;
    const { state: page } = await master.call('GetState', { simulation, filter: { pendulums, fromId } }, signal);
    // A contact with a pendulum of an earlier page was listed there.
    const newContacts = page.restingContacts.filter(({ pendulum = -1 }) => pendulum >= firstId);
    state.pendulums = state.pendulums.concat(page.pendulums);
    state.restingContacts = state.restingContacts.concat(newContacts);
    if (page.time !== state.time) {
      state.warnings.push(`pendulums from ${firstId} on were read at ${page.time} s; pause to read all at one time`);
    }
    fromId = page.nextId;
  }
  return state;
}

/** The file that `pendulum export` writes. It is cut short if the signal aborts. */
export async function readExport(
  master: MasterApi,
  simulation: string | undefined,
  signal: AbortSignal = new AbortController().signal,
): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const { data } of master.watch('ExportRun', { simulation }, signal)) pieces.push(data);
  return Buffer.concat(pieces);
}
