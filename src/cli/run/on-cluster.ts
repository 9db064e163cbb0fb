import { type FinishedRun, type MasterRunOptions, runOnMaster } from '../../cluster/client/run-on-master.js';
import type { MasterApi } from '../../cluster/coordinator/api-types.js';
import type { JournalEntry } from '../../core/engine/replay.js';
import { journalDriver } from '../../lab/runs/command-sources.js';
import { runChecked } from '../../lab/runs/run-scenario.js';
import type { RunOptions, RunResult } from '../../lab/runs/types.js';
import { refusal } from '../../core/basics/errors.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';

type ClusterRunOptions = MasterRunOptions & Pick<RunOptions, 'samplers' | 'everySwing'>;

/**
 * The result is the cluster's. Measuring takes every tick, which is far more than is worth sending, so this process
 * computes the same run too. Its swings, samples and verdicts count only if it ends on the same hash.
 */
export async function runOnCluster(
  master: MasterApi,
  scenario: ScenarioInput,
  options: ClusterRunOptions,
): Promise<RunResult> {
  const { samplers = [], check, signal } = options;
  // A cluster that is down must say so before a long computation here has begun.
  await master.call('GetAccess', {}, signal);
  const [remote, local] = await (scenario.control ? runThenReplay : runSideBySide)(master, scenario, options);
  if (remote.stateHash === local.stateHash) return { ...remote, pendulums: local.pendulums };
  const difference =
    `the cluster ended on hash ${remote.stateHash} and this process on ${local.stateHash}, ` +
    'so it runs another version or a client changed the run';
  if (samplers.length > 0) throw refusal(`the files are not valid: ${difference}`);
  if (check?.needsMotion) throw refusal(`the expectations cannot be checked: ${difference}`);
  const pendulums = remote.pendulums.map((pendulum) => ({ ...pendulum, motion: 'no-whole-swing' as const }));
  return { ...remote, pendulums, warnings: [...remote.warnings, `no swing was measured: ${difference}`] };
}

/** Only the cluster knows which commands came, and when. */
async function runThenReplay(
  master: MasterApi,
  scenario: ScenarioInput,
  options: ClusterRunOptions,
): Promise<[FinishedRun, RunResult]> {
  let journal: JournalEntry[] = [];
  const remote = await runOnMaster(master, scenario, { ...options, onJournal: (entries) => (journal = entries) });
  return [remote, await runChecked(scenario, options, options.check, journalDriver(journal))];
}

async function runSideBySide(
  master: MasterApi,
  scenario: ScenarioInput,
  options: ClusterRunOptions,
): Promise<[FinishedRun, RunResult]> {
  const times = { here: 0, there: 0 };
  const failure = new AbortController();
  const signal = AbortSignal.any([...(options.signal ? [options.signal] : []), failure.signal]);
  const optionsOf = (place: keyof typeof times) => ({
    ...options,
    signal,
    onProgress(time: number, maxTime: number) {
      times[place] = time;
      options.onProgress?.(Math.min(times.here, times.there), maxTime);
    },
  });
  const orAbort = <Result>(run: Promise<Result>) => run.catch((error: unknown) => failure.abort(error));
  // No file is written to before the cluster has taken the scenario.
  let here = undefined as ReturnType<typeof orAbort<RunResult>> | undefined;
  const onLoaded = () => void (here = orAbort(runChecked(scenario, optionsOf('here'), options.check)));
  // Both are waited for, so that the cluster's simulation is cleared away whichever fails.
  const remote = await orAbort(runOnMaster(master, scenario, { ...optionsOf('there'), onLoaded }));
  const local = await here;
  if (!remote || !local) throw signal.reason;
  return [remote, local];
}
