import { setTimeout as delay } from 'node:timers/promises';
import type { DrillClient } from './drill-client.js';
import type { Blow, Moment, Round } from './seeded-plan.js';
import type { BlowRecord, FaultRecord } from './report.js';
import type { ScratchCluster, Victim } from './scratch-cluster.js';
import type { StopTrials } from './stop-trials.js';
import type { UndisturbedRun } from './run-without-faults.js';
import { compareEvents, compareStates, type Failure } from './compare-runs.js';

export type FaultListener = (fault: FaultRecord, number: number) => void;

function recordOf({ action, role, frozenMs }: Blow, { daemon }: Victim): BlowRecord {
  return { action, role, appName: daemon.appName, frozenMs: action === 'freeze' ? frozenMs : undefined };
}

/** Sends the commands among the faults, and holds every reply against the undisturbed run's. */
export class DisturbedRun {
  readonly faults: FaultRecord[] = [];
  readonly failures: Failure[] = [];
  commandCount = 0;
  finalHash: string | undefined;

  constructor(
    private readonly cluster: Pick<ScratchCluster, 'victimOf' | 'strike' | 'recoverFrom'>,
    private readonly client: DrillClient,
    private readonly trials: Pick<StopTrials, 'press' | 'prepareToAbandon'>,
    private readonly expected: UndisturbedRun,
    private readonly signal: AbortSignal,
  ) {}

  /** Ends with the first round that goes wrong, since all that follows would differ too. */
  async run(onFault: FaultListener): Promise<void> {
    for (const round of this.expected.rounds) {
      const fault = await this.play(round);
      onFault(fault, this.faults.push(fault));
      for (const message of this.client.restarts.violations) this.failures.push({ kind: 'restart', message });
      if (this.failures.length === 0) {
        const acknowledged = this.expected.marks[this.commandCount - 1];
        this.failures.push(
          ...compareStates(await this.client.state(), acknowledged, `after fault ${this.faults.length}`),
        );
      }
      if (this.failures.length > 0) return;
    }
    this.failures.push(...compareEvents(await this.client.events(), this.expected.events));
    this.finalHash = (await this.client.state()).stateHash;
  }

  /** Resolves to what strikes, waits for the recovery, and judges the stops that were sent meanwhile. */
  private async prepare(fault: Round['fault']): Promise<(moment: Moment) => Promise<FaultRecord>> {
    const { cluster, trials, signal } = this;
    const { overlap, press, abandonment } = fault;
    const abandon = abandonment && (await trials.prepareToAbandon(abandonment));
    const victim = await cluster.victimOf(fault);
    const second = overlap && { blow: overlap, victim: await cluster.victimOf(overlap) };
    return async (moment) => {
      const struckAtMs = performance.now();
      const blows = [cluster.strike(fault, victim, signal)];
      if (second) blows.push(delay(second.blow.afterMs).then(() => cluster.strike(second.blow, second.victim, signal)));
      const begun = Promise.all([press && trials.press(press), abandon?.()]);
      // It is awaited after the recovery, and may fail before.
      begun.catch(() => undefined);
      await Promise.allSettled(blows);
      await Promise.all(blows);
      const sinceMs = fault.action === 'restart' ? struckAtMs : performance.now();
      await cluster.recoverFrom(fault, victim, signal);
      if (second) await cluster.recoverFrom(second.blow, second.victim, signal);
      const recoveryMs = Math.round(performance.now() - sinceMs);
      for (const verdict of await begun) this.failures.push(...((await verdict?.()) ?? []));
      return {
        ...recordOf(fault, victim),
        overlap: second && recordOf(second.blow, second.victim),
        moment,
        recoveryMs,
      };
    };
  }

  private async play({ commands, fault }: Round): Promise<FaultRecord> {
    const { client } = this;
    const strike = await this.prepare(fault);
    let struck: Promise<FaultRecord> | undefined;
    let cueCount = 0;
    client.onCue = (moment) => {
      if (moment !== fault.moment || cueCount++ !== fault.skippedCueCount) return;
      struck = strike(moment);
      // It is awaited after the commands, and may fail before.
      struck.catch(() => undefined);
    };
    try {
      for (const command of commands) {
        const reply = await client.send(command);
        const expected = this.expected.marks[this.commandCount++];
        this.failures.push(...compareStates(reply, expected, `after command ${this.commandCount} (${command.type})`));
        if (this.failures.length > 0) break;
      }
    } finally {
      client.onCue = () => undefined;
      // Nothing may stay frozen.
      await Promise.allSettled([struck]);
    }
    return struck ?? strike('between-calls');
  }
}
