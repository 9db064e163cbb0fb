// A replay of a journal that another physics version may have recorded.
//
// No old physics is kept, so the past is always computed with today's. A new version only corrects what was wrong, and
// nearly every past comes out as it was. The marks' hashes tell whether this one does.
//
// A stretch runs from one checkpoint to the next, and has the version of the first: whoever takes up another version's
// run makes a checkpoint before anything else. In a stretch of another version, a hash that does not hold is a
// difference, and no fault. The checkpoint that ends the stretch is what really was, so the replay goes on from that,
// and a difference never outlasts its stretch. In today's stretches nothing is forgiven, and nothing needs putting right.
import { PHYSICS_VERSION } from '../../../core/dynamics/physics-version.js';
import { Replay, type JournalEntry, type Position, type ReplayListener } from '../../../core/engine/replay.js';
import type { RunWarning } from '../../../core/engine/reports/run-warnings.js';
import { Simulation } from '../../../core/engine/simulation.js';
import type { StoredSnapshot } from '../../../core/engine/snapshot/format.js';
import { hashOf } from '../../../core/engine/report-world-state.js';
import { FromNewerRelease, PendulumError } from '../../../core/basics/errors.js';
import { secondsOf, type Instant } from '../../../core/basics/time.js';
import { withinAllowance, withinBudget } from '../../../core/basics/work-budget.js';
import { withBudgetOf } from './physics-1-impact-budget.js';

export interface StretchStart {
  physicsVersion: number;
  /** Absent if the replay is known to come to that very state. */
  snapshot?: StoredSnapshot;
}

export interface Recording {
  origin: Required<StretchStart>;
  entries: readonly JournalEntry[];
  /** By the index of their marks. Each is read only when it is reached. */
  checkpoints: ReadonlyMap<number, () => StretchStart>;
}

export interface Difference {
  /** Of the entry at which it showed. */
  index: number;
  /** That recorded it. */
  physicsVersion: number;
  /** In s: the last time that is known to be as recorded, and the first that is known not to be. */
  sameAt: number;
  differsAt: number;
  /** Why today's physics could not get there at all. */
  failure?: string;
}

export function differenceWarning({ physicsVersion, sameAt, differsAt, failure }: Difference): RunWarning {
  const kind = `differs from what physics version ${physicsVersion} recorded`;
  const from = sameAt === differsAt ? `${sameAt} s` : `between ${sameAt} s and ${differsAt} s`;
  const today = failure === undefined ? 'computes it anew' : `cannot compute that part (${failure})`;
  return { kind, subject: kind, text: `from ${from}, the run ${kind}; version ${PHYSICS_VERSION} ${today}` };
}

export interface RetraceListener extends ReplayListener {
  /** A stretch of another version has ended at that entry. The snapshot is given if the replay had to be put right. */
  onStretch?(index: number, start: StretchStart): void;
}

export class Retrace extends Replay {
  firstDifference: Difference | undefined;
  /** The latest checkpoint to which it has had to skip. */
  skippedTo: Instant | undefined;
  private physicsVersion: number;
  private sameAt: Instant;

  constructor(
    private readonly recording: Recording,
    private readonly hearer: RetraceListener = {},
  ) {
    super(Simulation.restore(recording.origin.snapshot), recording.entries, hearer);
    this.physicsVersion = recording.origin.physicsVersion;
    this.sameAt = this.simulation.now;
  }

  get isInOtherPhysics(): boolean {
    return this.physicsVersion !== PHYSICS_VERSION;
  }

  /** Where today's physics cannot follow another's, it skips to the next checkpoint, which may be past the target. */
  override step(target: Position): boolean {
    if (!this.isInOtherPhysics) return super.step(target);
    const index = this.entryCount;
    const step = () => withBudgetOf(this.physicsVersion, this, () => super.step(target));
    try {
      // Today's work on this tick has not been let through before.
      if (!withinAllowance(Infinity, () => withinBudget(step))) return false;
    } catch (error) {
      if (!(error instanceof PendulumError) || error instanceof FromNewerRelease || error.code === 'INTERNAL')
        throw error;
      this.skipStretch(error.message, target);
      return true;
    }
    if (this.entryCount > index) {
      this.compare(index);
      this.enterStretchAt(index);
    }
    return true;
  }

  private compare(index: number): void {
    const { stateHash, at } = this.recording.entries[index];
    if (stateHash === undefined || this.firstDifference) return;
    if (stateHash === hashOf(this.simulation.world)) this.sameAt = at;
    else this.firstDifference = this.differenceBy(index, at);
  }

  private differenceBy(index: number, at: Instant): Difference {
    return { index, physicsVersion: this.physicsVersion, sameAt: secondsOf(this.sameAt), differsAt: secondsOf(at) };
  }

  private skipStretch(failure: string, target: Position): void {
    const { entries, checkpoints } = this.recording;
    const index = this.entryCount;
    const difference = { ...this.differenceBy(index, entries.at(index)?.at ?? target), failure };
    const [next] = [...checkpoints].find(([each, read]) => each >= index && read().snapshot) ?? [];
    if (next === undefined) throw new Unfollowable(difference);
    this.firstDifference ??= difference;
    this.entryCount = next + 1;
    this.enterStretchAt(next, true);
    this.skippedTo = this.simulation.now;
  }

  private enterStretchAt(index: number, isLost = false): void {
    const { physicsVersion, snapshot } = this.recording.checkpoints.get(index)?.() ?? {};
    if (physicsVersion === undefined) return;
    const stored = snapshot && Simulation.restore(snapshot);
    const isPutRight = stored !== undefined && (isLost || textOf(stored) !== textOf(this.simulation));
    if (isPutRight) this.simulation = stored;
    this.physicsVersion = physicsVersion;
    this.sameAt = this.simulation.now;
    this.hearer.onStretch?.(index, { physicsVersion, ...(isPutRight && { snapshot }) });
  }
}

/** Today's physics cannot compute a stretch, and no checkpoint lies ahead. */
export class Unfollowable extends PendulumError {
  constructor(readonly difference: Difference) {
    super('FAILED_PRECONDITION', differenceWarning(difference).text);
  }
}

/** The hash leaves out what only shows later, such as a shake's phase or a command on its way. */
const textOf = (simulation: Simulation): string => JSON.stringify(simulation.snapshot());
