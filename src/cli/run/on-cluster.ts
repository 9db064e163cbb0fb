import { runOnMaster } from '../../client/run-on-master.js';
import { runScenario } from '../../library/run-scenario.js';
import type { RunOptions, RunResult } from '../../library/types.js';
import { PendulumError } from '../../model/errors.js';
import type { ExpectationCheck } from '../../scenario/expect/check.js';
import type { ScenarioInput } from '../../scenario/schema.js';
import { remoteMaster } from '../open-master.js';

interface ClusterRunOptions extends RunOptions {
  server: string;
  signal: AbortSignal;
  onLongWait: (waitingFor: string[]) => void;
  check: ExpectationCheck | undefined;
}

/**
 * The result is the cluster's. Measuring takes every tick, which is far more than is worth sending, so this process
 * computes the same run meanwhile. Its swings and samples count only if it ends on the same hash.
 */
export async function runOnCluster(scenario: ScenarioInput, options: ClusterRunOptions): Promise<RunResult> {
  const { server, samplers = [], onLongWait, check } = options;
  const times = { here: 0, there: 0 };
  const progressOf = (place: keyof typeof times) => (time: number, maxTime: number) => {
    times[place] = time;
    options.onProgress?.(Math.min(times.here, times.there), maxTime);
  };
  const master = remoteMaster(server);
  const failure = new AbortController();
  const signal = AbortSignal.any([options.signal, failure.signal]);
  const orAbort = <Result>(run: Promise<Result>) => run.catch((error: unknown) => failure.abort(error));
  try {
    // A cluster that is down must say so before a long computation here has begun.
    await master.call('GetAccess', {}, signal);
    // Both are waited for, so that the cluster's simulation is deleted whichever fails.
    const [remote, local] = await Promise.all([
      orAbort(runOnMaster(master, scenario, signal, onLongWait, check, progressOf('there'))),
      orAbort(runScenario(scenario, { samplers, onProgress: progressOf('here'), signal })),
    ]);
    if (!remote || !local) throw signal.reason;
    if (remote.stateHash === local.stateHash) return { ...remote, pendulums: local.pendulums };
    const difference =
      `the cluster ended on hash ${remote.stateHash} and this process on ${local.stateHash}, ` +
      'so it runs another version or a client changed the run';
    if (samplers.length > 0) throw new PendulumError('FAILED_PRECONDITION', `the files are not valid: ${difference}`);
    const pendulums = remote.pendulums.map((pendulum) => ({ ...pendulum, motion: 'no-whole-swing' as const }));
    return { ...remote, pendulums, warnings: [...remote.warnings, `no swing was measured: ${difference}`] };
  } finally {
    master.close();
  }
}
