// A section's points. They come from the run's own past, and so are the same for every viewer.
import { messageOf } from '../../../core/basics/errors.js';
import { BackgroundThread } from '../../background/background-thread.js';
import { refresher } from '../../link/periodic-refresh.js';
import type { LiveSession } from '../../live-session.js';
import { focusOf, type FullMoment, shownMomentOf } from '../shown-moment.js';
import { drivenMechanismOf, forecastOf, type Mechanism, settingsOf } from './driven-mechanism.js';
import type { SectionPoint } from './section-points.js';

const MOST_CYCLES = 3000;
const LEAST_GAP_MS = 300;

interface Cycle extends SectionPoint {
  number: number;
  settings: string;
}

interface Subject {
  mechanism: Mechanism;
  moment: FullMoment;
  /** Equal for as long as the cycles that were fetched stay true. */
  run: string;
  settings: string;
  lastCycle: number;
}

export class SectionHistory {
  /** Nothing while the picked pendulum is not driven. */
  subject: Subject | undefined;
  #past = { run: '', cycles: [] as Cycle[] };
  #forecast = { of: '', cycle: [] as SectionPoint[], problem: '' };
  readonly #session: LiveSession;
  readonly #thread = new BackgroundThread();
  readonly #onChange: () => void;
  /** To be called when the card comes into view. */
  readonly refresh: () => void;

  constructor(session: LiveSession, isOnShow: () => boolean, onChange: () => void) {
    [this.#session, this.#onChange] = [session, onChange];
    const keyOf = () => {
      const { subject } = this;
      if (!subject || !session.isConnected || document.hidden || !isOnShow()) return undefined;
      return [subject.run, subject.settings, subject.lastCycle, this.#forecastKey].join();
    };
    this.refresh = refresher(keyOf, () => this.#fetch(), LEAST_GAP_MS);
    session.onChange(() => {
      this.subject = this.#subjectNow();
      this.refresh();
      onChange();
    });
  }

  /** Since the mechanism or its drive was last changed, up to the moment shown. */
  get points(): SectionPoint[] {
    const { subject } = this;
    if (subject?.run !== this.#past.run) return [];
    const cycles = this.#past.cycles.filter(({ number }) => number <= subject.lastCycle);
    return cycles.slice(cycles.findLastIndex(({ settings }) => settings !== subject.settings) + 1);
  }

  /** What it will settle to if it is left alone. It is empty if that is unknown, or no cycle. */
  get forecast(): SectionPoint[] {
    return this.#forecast.of === this.#forecastKey ? this.#forecast.cycle : [];
  }

  get problem(): string {
    return this.#forecast.problem;
  }

  get #forecastKey(): string {
    const [{ subject }, { state, scenery }] = [this, this.#session];
    const { springs, obstacles, forces, pegs } = scenery;
    const surroundings = [springs.length, obstacles.length, forces.length, pegs.length, state?.collisionCount === 0];
    return [subject?.run, subject?.settings, subject?.moment.energy.eventWork, surroundings].join();
  }

  #subjectNow(): Subject | undefined {
    const { state, scenery } = this.#session;
    const [moment, focus] = [shownMomentOf(this.#session), focusOf(this.#session)];
    const mechanism = moment && focus && drivenMechanismOf(focus.id, moment, scenery);
    if (!state || !mechanism) return undefined;
    const run = [state.simulation, state.timeline, mechanism.hertz, ...mechanism.members].join();
    const lastCycle = Math.floor(moment.time * mechanism.hertz);
    return { mechanism, moment, run, settings: settingsOf(mechanism, moment), lastCycle };
  }

  async #fetch(): Promise<void> {
    const [{ subject }, { state }] = [this, this.#session];
    if (!subject || !state) return;
    this.#lookAhead(subject, state.collisionCount);
    const { mechanism, moment, run, lastCycle } = subject;
    const { id, hertz, members } = mechanism;
    const oldest = Math.ceil(Math.max(lastCycle - MOST_CYCLES, state.retainedFrom * hertz));
    const { cycles } = this.#past;
    const isKept = this.#past.run === run && (cycles.at(0)?.number ?? Infinity) <= oldest;
    const kept = isKept ? cycles.filter(({ number }) => number >= oldest && number <= lastCycle) : [];
    // The last is fetched again, since an edit may have come at its very instant.
    const first = kept.pop()?.number ?? oldest;
    const filter = { pendulums: [...members].filter((member) => typeof member === 'number') };
    const span = { fromTime: Math.min(first / hertz, moment.time), toTime: moment.time };
    const moments =
      first > lastCycle ? [] : await this.#session.collect('GetTrajectory', { ...span, rate: hertz, filter });
    const fetched = moments.flatMap((each) =>
      each.pendulums
        .filter((pendulum) => pendulum.id === id)
        .map(({ angle, angularVelocity }) => ({
          number: Math.round(each.time * hertz),
          settings: settingsOf(mechanism, each),
          angle,
          angularVelocity,
        })),
    );
    this.#past = { run, cycles: [...kept, ...fetched] };
    this.#onChange();
  }

  #lookAhead({ mechanism, moment }: Subject, collisionCount: number): void {
    const of = this.#forecastKey;
    if (of === this.#forecast.of) return;
    const forecast = (this.#forecast = { of, cycle: [] as SectionPoint[], problem: '' });
    const request = collisionCount === 0 && forecastOf(mechanism, moment, this.#session.scenery);
    if (!request) {
      this.#thread.stop();
      return;
    }
    this.#thread.run('settledCycleOf', request).then(
      (cycle = []) => {
        forecast.cycle = cycle;
        this.#onChange();
      },
      (error: unknown) => {
        forecast.problem = `It could not be run ahead: ${messageOf(error)}`;
        this.#onChange();
      },
    );
  }
}
