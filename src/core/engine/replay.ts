import { LOCAL_FLIGHTS } from '../dynamics/begin-and-finish-tick.js';
import { PendulumError } from '../basics/errors.js';
import { compareInstants, earlierOf, secondsOf, type Instant, type Target } from '../basics/time.js';
import { applyCommand, type Command } from './commands.js';
import type { Simulation } from './simulation.js';
import type { News } from './reports/pending-news.js';

/** A moment of a run. A stop-and-reset has two at one instant: at the contact, and after the return. */
export interface Position extends Target {
  isReturnDue?: boolean;
}

/** A command, or a mark: the note that the run got this far, with this hash. */
export interface JournalEntry {
  at: Position;
  command?: Command;
  stateHash?: string;
}

export function positionOf({ now, control }: Simulation): Position {
  return control.isReturnDue ? { ...now, isReturnDue: true } : now;
}

export interface ReplayListener {
  onNews?(news: News): void;
  /** The entry has been reached, and its command applied. */
  onEntry?(index: number, simulation: Simulation): void;
}

/** Computes a run again, from a state and the journal entries that followed it. */
export class Replay {
  /** How many of the entries are behind it. */
  entryCount = 0;

  constructor(
    public simulation: Simulation,
    private readonly entries: readonly JournalEntry[],
    private readonly listener: ReplayListener = {},
  ) {}

  /** Does a tick's or an entry's work toward `target`, whose own entries count. Returns false once it is there. */
  step(target: Position): boolean {
    const entry = this.entries.at(this.entryCount);
    const isEntryDue = entry !== undefined && compareInstants(entry.at, target) <= 0;
    if (this.moveToward(isEntryDue ? { ...entry.at, seconds: target.seconds } : target)) return true;
    if (!isEntryDue) return false;
    if (entry.command) this.simulation = applyCommand(this.simulation, entry.command);
    this.passOnNews();
    this.listener.onEntry?.(this.entryCount, this.simulation);
    this.entryCount++;
    return true;
  }

  /** The same toward a time that a user gave, in a run that has got as far as `end`. */
  stepToGiven(target: Target, end: Instant): boolean {
    const entry = this.entries.at(this.entryCount);
    if (entry && target.seconds !== undefined && secondsOf(entry.at) <= target.seconds) return this.step(entry.at);
    return this.step({ ...earlierOf(this.simulation.aim(target), end), seconds: target.seconds });
  }

  runTo(target: Position): Simulation {
    while (this.step(target));
    return this.simulation;
  }

  private moveToward(position: Position): boolean {
    const { simulation } = this;
    const { control, now } = simulation;
    const isThere = compareInstants(now, position) >= 0;
    if (isThere && (position.isReturnDue === true || !control.isReturnDue)) return false;
    if (!control.isRunning) {
      throw new PendulumError(
        'INTERNAL',
        `the journal goes on to ${secondsOf(position)} s, but the run stands still at ${secondsOf(now)} s`,
      );
    }
    simulation.tick(position, LOCAL_FLIGHTS);
    this.passOnNews();
    return true;
  }

  private passOnNews(): void {
    const news = this.simulation.takeNews();
    if (news) this.listener.onNews?.(news);
  }
}
