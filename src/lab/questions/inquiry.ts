// The formulas that are asked of one run, and what it has answered so far. It is shown each stretch before that is flown.
import { badInput } from '../../core/basics/errors.js';
import { type Instant, secondsOf, secondsOfThirds, THIRDS_PER_TICK, thirdsReaching } from '../../core/basics/time.js';
import type { World } from '../../core/engine/world.js';
import { RiseFinder } from './following/rise-finder.js';
import { RunningTotal } from './following/running-total.js';
import { TurnWatch } from './following/turn-watch.js';
import { type Subject, timeAt, valueAt } from './formula-values.js';
import { END_TIME, type Formula, type MeasureFormula, readFormula, readMeasure } from './read-formulas.js';

export interface Questions {
  /** A formula. The run ends where it rises through 0. */
  until?: string;
  /** A formula. The state is listed wherever it rises through 0. */
  sectionAt?: string;
  /** Formulas of the final state, which may hold `time`, `max(…)`, `min(…)` and `rms(…)`; or of each point of the section. */
  measure?: readonly string[];
  /** s. The section, and `max`, `min` and `rms`, keep to this span. */
  fromTime?: number;
  toTime?: number;
}

/** By formula. One that has no finite value is left out. */
export type Measured = Record<string, number>;

export interface ReadQuestions extends Pick<Questions, 'fromTime' | 'toTime'> {
  until?: Formula;
  sectionAt?: Formula;
  measures: MeasureFormula[];
}

export function readQuestions(
  { until, sectionAt, measure = [], fromTime, toTime }: Questions,
  world: World,
): ReadQuestions {
  const measures = measure.map((text) => readMeasure(text, world));
  const overRun = measures.find(({ totals }) => totals.length > 0);
  if (overRun && sectionAt !== undefined)
    throw badInput(`${overRun.title} is over a whole run, but with --section-at a measure is of each point`);
  return {
    until: until === undefined ? undefined : readFormula('--until', until, world),
    sectionAt: sectionAt === undefined ? undefined : readFormula('--section-at', sectionAt, world),
    measures,
    fromTime,
    toTime,
  };
}

/** The first that is not before so many seconds into the present tick. */
export function instantReaching({ now, atSeconds }: World, seconds: number): Instant {
  if (seconds <= atSeconds) return now;
  const thirds = thirdsReaching(seconds);
  return thirds < THIRDS_PER_TICK ? { tick: now.tick, thirds } : { tick: now.tick + 1, thirds: 0 };
}

export const secondsInto = ({ now }: World, { tick, thirds }: Instant): number =>
  secondsOfThirds(tick > now.tick ? THIRDS_PER_TICK : thirds);

/** Of a time. A root that is this near an end of the span is inside it. */
const TIME_ROUNDING = 8 * Number.EPSILON;

export class Inquiry {
  /** Where `until` rises through 0, once that is known. */
  endAt: Instant | undefined;
  /** The section's points that are known and not yet taken, in order. */
  readonly crossings: Instant[] = [];
  private readonly until: RiseFinder | undefined;
  private readonly section: RiseFinder | undefined;
  private readonly turns: TurnWatch | undefined;
  /** By measure. */
  private readonly totals: RunningTotal[][];
  private readonly allTotals: RunningTotal[];

  constructor(
    private readonly questions: ReadQuestions,
    private readonly subject: Subject,
  ) {
    const { until, sectionAt, measures } = questions;
    this.until = until && new RiseFinder(until, subject);
    this.section = sectionAt && new RiseFinder(sectionAt, subject);
    this.turns = sectionAt && new TurnWatch(sectionAt, subject);
    this.totals = measures.map(({ totals }) => totals.map((total) => new RunningTotal(total, subject)));
    this.allTotals = this.totals.flat();
  }

  /** Else only the end matters. */
  get followsMotion(): boolean {
    return (this.until ?? this.section ?? this.allTotals.at(0)) !== undefined;
  }

  /** Of rises that a reader may expect, and that were not counted. */
  get warnings(): string[] {
    const ofStart = `${String(this.questions.until?.title)} is 0 at the start and rises at once, which does not count; to end at that rise, subtract a little from it`;
    return [...(this.until?.hasRisenFromStart ? [ofStart] : []), ...(this.turns?.warnings ?? [])];
  }

  /** From now to so many seconds into the tick, for which the present legs must hold. */
  lookAhead(toSeconds: number): void {
    const { world } = this.subject;
    const { atSeconds } = world;
    const rises = this.until?.risesIn(atSeconds, toSeconds, 1);
    if (rises) this.endAt = instantReaching(world, rises[0]);
    if (!this.section && this.allTotals.length === 0) return;
    const endSeconds = rises ? rises[0] : toSeconds;
    const { fromTime = 0, toTime = Infinity } = this.questions;
    const [first, last] = [fromTime - timeAt(world, 0), toTime - timeAt(world, 0)];
    const slack = TIME_ROUNDING * timeAt(world, toSeconds);
    if (atSeconds > last + slack) return;

    this.turns?.see(atSeconds);
    this.turns?.see(endSeconds);
    for (const seconds of this.section?.risesIn(atSeconds, toSeconds, Infinity) ?? [])
      if (seconds >= first - slack && seconds <= Math.min(last + slack, endSeconds))
        this.crossings.push(instantReaching(world, seconds));
    if (endSeconds >= first && atSeconds <= last)
      for (const total of this.allTotals) total.see(Math.max(atSeconds, first), Math.min(endSeconds, last));
  }

  /** At an instant of the present legs: the run's end, or a point of its section. */
  measuredAt(instant: Instant): { measured: Measured; warnings: string[] } {
    const { questions, subject } = this;
    const hasTime = this.section !== undefined || !this.until || this.endAt !== undefined;
    const entries: [string, number][] = [];
    const warnings: string[] = [];
    for (const [place, measure] of questions.measures.entries()) {
      const named = { ...subject.world.parameters, [END_TIME]: hasTime ? secondsOf(instant) : NaN };
      for (const { total, value } of this.totals[place]) Object.assign(named, { [total.name]: value });
      const value = valueAt(measure, subject, secondsInto(subject.world, instant), named);
      const lacksTime = !hasTime && measure.steps.some(({ name }) => name === END_TIME);
      if (Number.isFinite(value)) entries.push([measure.text, value]);
      else if (!lacksTime) warnings.push(`${measure.title} has no finite value, so it is left empty`);
    }
    return { measured: Object.fromEntries(entries), warnings };
  }
}
