import { readScenario } from '../../cluster/client/read-master-pages.js';
import type { MasterApi } from '../../cluster/coordinator/api-types.js';
import { LIMITS } from '../../core/basics/limits.js';
import type { EventRecord, State } from '../../core/model/state-types.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { DrillClient } from './drill-client.js';
import { planDrill, type Round } from './seeded-plan.js';
import type { Mark } from './compare-runs.js';

export interface UndisturbedRun {
  rounds: Round[];
  /** After each command. */
  marks: Mark[];
  state: State;
  events: EventRecord[];
}

/** Plans a drill and runs its commands with no faults, flat out and without pauses. */
export async function runUndisturbed(
  master: MasterApi,
  { scenario, faultCount, seed }: { scenario: ScenarioInput; faultCount: number; seed: number },
  signal: AbortSignal,
): Promise<UndisturbedRun> {
  await master.call('LoadScenario', { scenario: { ...scenario, pauseSeconds: 0 } });
  const rounds = planDrill(await readScenario(master, undefined), faultCount, seed);
  const client = new DrillClient(master, LIMITS.timeScale, signal);
  const marks: Mark[] = [];
  for (const command of rounds.flatMap(({ commands }) => commands)) {
    const { time, stateHash } = await client.send(command);
    marks.push({ time, stateHash });
  }
  return { rounds, marks, state: await client.state(), events: await client.events() };
}
