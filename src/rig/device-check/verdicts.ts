// What a device must do, and what has been found of each.

/** Each comment says what is tried, for docs/reference/checks.md. */
export const REQUIREMENTS = {
  /** Counters that gain a digit, a new epoch, and an emergency stop during a stop. Each stop's packet has 256 bytes. */
  acks: "Ack a stop and a restart in time, under its own name, and with no stopId but the command's",
  /** A stop and a restart that come again after their acks. */
  repeats: 'Ack a repeated command again',
  /** Silence, another device's acks, another simulation's commands, and messages with no `stopId`. */
  unasked: 'Ack nothing that was not asked, apart from the status that it reads on connecting',
  /** The last restart, counter 9 during 10, a higher counter of an older epoch, and the stop's own restart, retained. */
  staleAck: 'Not ack a restart older than its stop, or a retained one',
  /** Broken JSON, nothing, `null`, wrong types, bytes that are not UTF-8, and 500 kB (120 kB with `--broker`). */
  malformed: 'Go on working after malformed messages',
  /** Every stop, among them the long one, which is sent twice at once. */
  staysStopped: 'Have stopped before it says so, and stay stopped until the restart',
  /** The restarts of `staleAck`. */
  staleMove: 'Not move on an older or a retained restart',
  /** Stops that it missed, in the phases `"stopping"` and `"stopped"`, and a cut in mid-stop. */
  connectsStopped: 'Stand still if it connects during a stop',
};

export type CheckId = keyof typeof REQUIREMENTS;

export const CHECK_IDS = Object.keys(REQUIREMENTS) as CheckId[];
export const NEED_STATE: CheckId[] = ['staysStopped', 'staleMove', 'connectsStopped'];

export interface TranscriptLine {
  /** Since the check began. */
  seconds: number;
  direction: 'sent' | 'received' | 'event';
  topic?: string;
  /** The start of the payload, or what happened. */
  text: string;
  retained?: boolean;
}

export interface Verdict {
  id: CheckId;
  requirement: string;
  outcome: 'passed' | 'failed' | 'not-checked';
  /** Absent if it passed. */
  reason?: string;
  /** Those that show a failure. */
  messages: TranscriptLine[];
}

/** A check that is to fail, and why. */
export interface Blame {
  id: CheckId;
  reason: string;
}

/** A check passes only if it was seen through, with no failure and no part left out. */
export class Verdicts {
  private readonly failures = new Map<CheckId, Pick<Verdict, 'reason' | 'messages'>>();
  private readonly omissions = new Map<CheckId, string>();
  private readonly completed = new Set<CheckId>();

  /** The first failure stands: later ones tend to follow from it. So does one of a check that has been given up. */
  fail({ id, reason }: Blame, messages: TranscriptLine[]): void {
    if (!this.hasFailed(id) && !this.omissions.has(id)) this.failures.set(id, { reason, messages });
  }

  hasFailed(...ids: CheckId[]): boolean {
    return ids.some((id) => this.failures.has(id));
  }

  omit(ids: CheckId[], reason: string): void {
    for (const id of ids) if (!this.omissions.has(id)) this.omissions.set(id, reason);
  }

  complete(...ids: CheckId[]): void {
    for (const id of ids) this.completed.add(id);
  }

  list(): Verdict[] {
    return CHECK_IDS.map((id) => {
      const heading = { id, requirement: REQUIREMENTS[id] };
      const failure = this.failures.get(id);
      if (failure) return { ...heading, outcome: 'failed', ...failure };
      const unfinished = this.completed.has(id)
        ? undefined
        : 'The check ended early: it cannot go on without acks in time.';
      const reason = this.omissions.get(id) ?? unfinished;
      return { ...heading, outcome: reason === undefined ? 'passed' : 'not-checked', reason, messages: [] };
    });
  }
}
