// Puts questions to a run. It looks along the planned legs before they are flown, and has the run halt where a formula
// rises through 0. A halt cuts no leg, so no bit of the run changes.
import { badInput } from '../../core/basics/errors.js';
import { compareInstants, earlierOf, type Instant, NEVER, secondsOf, TIME_ZERO } from '../../core/basics/time.js';
import type { LocalEngine } from '../runs/in-process-engine.js';
import { sampleOf } from '../runs/run-samplers.js';
import type { Answers, SectionPoint } from '../runs/types.js';
import { Inquiry, type Questions, type ReadQuestions, readQuestions, secondsInto } from './inquiry.js';

export const MOST_SECTION_ROWS = 1_000_000;

export class QuestionedRun {
  private readonly questions: ReadQuestions;
  private readonly inquiry: Inquiry;
  private readonly section: SectionPoint[] = [];
  private readonly warnings = new Set<string>();
  private seenTo = TIME_ZERO;
  private hasSeenEnd = false;

  constructor(
    private readonly local: LocalEngine,
    private readonly asked: Questions,
  ) {
    const { world } = local.simulation;
    this.questions = readQuestions(asked, world);
    this.inquiry = new Inquiry(this.questions, { world, idShift: 0 });
  }

  /**
   * Call before every move and at the end, with the instant of the next command. Returns how far the run may go. That
   * is the present if it has just been ended.
   */
  nextHalt(commandAt: Instant): Instant {
    const { inquiry, local } = this;
    const { control, world, now } = local.simulation;
    if (!inquiry.followsMotion || control.isReturnDue) return NEVER;
    const isDue = (at: Instant | undefined) => at !== undefined && compareInstants(at, now) <= 0;
    if (!inquiry.endAt && !this.hasSeenEnd && isDue(this.seenTo)) {
      // An event at the very end has no flight after it.
      this.hasSeenEnd = control.isFinished;
      this.seenTo = control.isFinished ? now : local.endOfPlannedFlight(commandAt);
      inquiry.lookAhead(secondsInto(world, this.seenTo));
    }
    for (; isDue(inquiry.crossings.at(0)); inquiry.crossings.shift()) this.takePoint();
    if (isDue(inquiry.endAt)) Object.assign(control, { isRunning: false, isFinished: true, pauseReason: undefined });
    return earlierOf(inquiry.crossings.at(0) ?? NEVER, inquiry.endAt ?? this.seenTo);
  }

  /** At the end. */
  answers(): Answers & { warnings: string[] } {
    const { until, sectionAt, measure } = this.asked;
    const { section, warnings, inquiry } = this;
    const measures = measure && sectionAt === undefined ? this.measured() : undefined;
    if (sectionAt !== undefined && section.length === 0)
      warnings.add(
        `${String(this.questions.sectionAt?.title)} never rises through 0 in that span of time, so the section is empty`,
      );
    return {
      ...(until !== undefined && { until: { formula: until, isReached: inquiry.endAt !== undefined } }),
      ...(sectionAt !== undefined && { section }),
      ...(measures && { measures }),
      warnings: [...new Set([...warnings, ...inquiry.warnings])],
    };
  }

  private measured() {
    const { measured, warnings } = this.inquiry.measuredAt(this.local.simulation.now);
    for (const warning of warnings) this.warnings.add(warning);
    return measured;
  }

  private takePoint(): void {
    const { world } = this.local.simulation;
    const point = { ...sampleOf(world, undefined), ...(this.asked.measure && { measures: this.measured() }) };
    if (this.section.push(point) * (point.pendulums.length + point.carts.length) > MOST_SECTION_ROWS)
      throw badInput(
        `by ${secondsOf(world.now)} s the section has ${MOST_SECTION_ROWS} rows, which is the most for one run; narrow it with --from or --to`,
      );
  }
}

/** For a single run. A sweep with a `time` for each run counts them instead. */
export const warningsOfNoRise = ({ until, time }: Answers & { time: number }): string[] =>
  until?.isReached === false
    ? [`--until ${JSON.stringify(until.formula)} never rose through 0, so the run went on to its end at ${time} s`]
    : [];
