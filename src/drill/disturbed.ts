import type { DrillClient } from './drill-client.js';
import type { Moment, Round } from './plan.js';
import type { FaultRecord } from './report.js';
import type { ScratchCluster } from './scratch-cluster.js';
import type { UndisturbedRun } from './undisturbed.js';
import { compareEvents, compareStates, type Failure } from './verdicts.js';

export type FaultListener = (fault: FaultRecord, number: number) => void;

/** Sends the commands among the faults, and holds every reply against the undisturbed run's. */
export class DisturbedRun {
  readonly faults: FaultRecord[] = [];
  readonly failures: Failure[] = [];
  commandCount = 0;
  finalHash: string | undefined;

  constructor(
    private readonly cluster: Pick<ScratchCluster, 'victimOf' | 'strike'>,
    private readonly client: DrillClient,
    private readonly expected: UndisturbedRun,
    private readonly signal: AbortSignal,
  ) {}

  /** Ends with the first round that goes wrong, since all that follows would differ too. */
  async run(onFault: FaultListener): Promise<void> {
    for (const round of this.expected.rounds) {
      const fault = await this.play(round);
      onFault(fault, this.faults.push(fault));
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

  private async play({ commands, fault }: Round): Promise<FaultRecord> {
    const { cluster, client, signal } = this;
    const victim = await cluster.victimOf(fault);
    const strike = async (moment: Moment): Promise<FaultRecord> => {
      const { action, role } = fault;
      const recoveryMs = Math.round(await cluster.strike(fault, victim, signal));
      const frozenMs = action === 'freeze' ? fault.frozenMs : undefined;
      return { action, role, appName: victim.daemon.appName, moment, frozenMs, recoveryMs };
    };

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
