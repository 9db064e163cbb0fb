import type { CartState, PendulumState, State } from '../../core/model/state-types.js';
import type { MotionSample } from '../../core/model/swing-types.js';
import { isWheel } from '../../lab/scene/pose.js';
import type { Session } from '../session.js';

const MOST_SERIES = 8;
const SPANS_SECONDS = [0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600];
const SWINGS_IN_SPAN = 7;
const FETCHED_SAMPLES_IN_SPAN = 600;
/** Live states further apart than the span over this would plot a false curve. */
const LEAST_SAMPLES_IN_SPAN = 100;
const MOST_SAMPLES = 3000;
const LEAST_REST_MS = 250;
const RETRY_MS = 2000;

export interface Sample {
  time: number;
  pendulums: readonly PendulumState[];
  carts: readonly CartState[];
}

/** The recent motion of the charted pendulums: live states, and the master's trajectory wherever they leave a gap. */
export class Trace {
  /** Oldest first, with no gaps. */
  samples: Sample[] = [];
  ids: number[] = [];
  /** The selected pendulum, or else the first. */
  focus: PendulumState | undefined;
  spanSeconds = 10;
  /** Live samples that wait for the gap before them to be filled. */
  #waiting: Sample[] = [];
  readonly #session: Session;
  readonly #onChange: () => void;
  #wheelIds: number[] = [];
  #subject = '';
  #timeline = -1;
  #isStale = true;
  #generation = 0;
  #isFilling = false;

  constructor(session: Session, onChange: () => void) {
    this.#session = session;
    this.#onChange = onChange;
    session.onChange(() => this.#follow());
    this.#follow();
  }

  get timeRange(): [fromSeconds: number, toSeconds: number] {
    const fromSeconds = Math.max(this.samples.at(0)?.time ?? 0, (this.samples.at(-1)?.time ?? 0) - this.spanSeconds);
    return [fromSeconds, fromSeconds + this.spanSeconds];
  }

  /** The selected one is drawn last, on top. A wheel's many turns would flatten the rest, so it is drawn only then. */
  get idsInDrawingOrder(): number[] {
    const focusId = this.focus?.id;
    return this.ids
      .filter((id) => id === focusId || !this.#wheelIds.includes(id))
      .toSorted((a, b) => Number(a === focusId) - Number(b === focusId));
  }

  motionsOf(id: number): MotionSample[] {
    return this.samples.flatMap(({ time, pendulums }) => {
      const pendulum = pendulums.find((candidate) => candidate.id === id);
      return pendulum ? [{ time, angle: pendulum.angle, angularVelocity: pendulum.angularVelocity }] : [];
    });
  }

  #follow(): void {
    const { state, selectedId } = this.#session;
    if (!state) return;
    const pendulums = state.pendulums.slice(0, MOST_SERIES);
    this.focus = state.pendulums.find(({ id }) => id === selectedId) ?? pendulums.at(0);
    if (this.focus && !pendulums.includes(this.focus)) pendulums[MOST_SERIES - 1] = this.focus;
    this.ids = pendulums.map(({ id }) => id);
    this.#wheelIds = pendulums.filter(isWheel).map(({ id }) => id);
    this.spanSeconds = spanSecondsFor(this.focus);
    this.#restartIfChanged(state);
    this.#add({ time: state.time, pendulums, carts: state.carts }, state.retainedFrom);
    void this.#fill();
    this.#onChange();
  }

  #restartIfChanged({ simulation, timeline, time }: State): void {
    const subject = JSON.stringify([simulation, this.ids, this.spanSeconds]);
    const hasGoneBack = time < ((this.#waiting.at(-1) ?? this.samples.at(-1))?.time ?? 0);
    if (subject === this.#subject && timeline === this.#timeline && !hasGoneBack) return;
    // What is left stays on show until the true past has come.
    this.samples = subject === this.#subject ? this.samples.filter((sample) => sample.time < time) : [];
    this.#waiting = [];
    this.#subject = subject;
    this.#timeline = timeline;
    this.#isStale = true;
    this.#generation++;
  }

  #add(sample: Sample, retainedFromSeconds: number): void {
    if (this.#isStale && (sample.time <= retainedFromSeconds || this.ids.length === 0)) {
      this.samples = [sample];
      this.#waiting = [];
      this.#isStale = false;
      return;
    }
    const run = this.#isStale || this.#waiting.length > 0 ? this.#waiting : this.samples;
    if (this.#adjoins(run, sample)) this.#extend(run, [sample]);
    else this.#waiting = [sample];
  }

  #adjoins(run: Sample[], { time }: Sample): boolean {
    return time - (run.at(-1)?.time ?? -Infinity) <= this.spanSeconds / LEAST_SAMPLES_IN_SPAN;
  }

  #extend(run: Sample[], samples: Sample[]): void {
    for (const sample of samples) {
      // The newest is always kept, but in slow motion it replaces the one before, so that the history stays bounded.
      const isCrowded = sample.time - (run.at(-2)?.time ?? -Infinity) < (2 * this.spanSeconds) / MOST_SAMPLES;
      if (isCrowded || sample.time <= (run.at(-1)?.time ?? -Infinity)) run.pop();
      run.push(sample);
    }
    const fromSeconds = (run.at(-1)?.time ?? 0) - this.spanSeconds;
    run.splice(0, run.findIndex(({ time }) => time >= fromSeconds) - 1);
  }

  async #fill(): Promise<void> {
    const { state, isConnected } = this.#session;
    if (this.#isFilling || this.#waiting.length === 0 || !state || !isConnected) return;
    this.#isFilling = true;
    const startMs = performance.now();
    // Resting longer than it took leaves most of the master's time to the simulation.
    const restMs = await this.#fetchGap(state.retainedFrom).then(
      () => Math.max(LEAST_REST_MS, 2 * (performance.now() - startMs)),
      () => RETRY_MS,
    );
    this.#onChange();
    setTimeout(() => {
      this.#isFilling = false;
      void this.#fill();
    }, restMs);
  }

  async #fetchGap(retainedFromSeconds: number): Promise<void> {
    const [generation, waiting] = [this.#generation, this.#waiting];
    const toTime = waiting[0].time;
    const knownSeconds = this.#isStale ? -Infinity : (this.samples.at(-1)?.time ?? -Infinity);
    const fromTime = Math.max(knownSeconds, toTime - this.spanSeconds, retainedFromSeconds);
    const rate = FETCHED_SAMPLES_IN_SPAN / this.spanSeconds;
    const fetched =
      fromTime < toTime && this.ids.length > 0
        ? await this.#session.collect('GetTrajectory', { fromTime, toTime, rate, filter: { pendulums: this.ids } })
        : [];
    if (generation !== this.#generation) return;
    if (fromTime > knownSeconds) this.samples = [];
    this.#extend(this.samples, [...fetched.filter(({ time }) => time < toTime), ...waiting]);
    if (this.#waiting === waiting) this.#waiting = [];
    this.#isStale = false;
  }
}

/** Infinite without gravity. */
export function smallSwingSeconds({ length, gravity }: PendulumState): number {
  return 2 * Math.PI * Math.sqrt(length / 100 / gravity);
}

function spanSecondsFor(pendulum: PendulumState | undefined): number {
  const wantedSeconds = pendulum ? SWINGS_IN_SPAN * smallSwingSeconds(pendulum) : Infinity;
  if (!Number.isFinite(wantedSeconds)) return 10;
  return SPANS_SECONDS.find((seconds) => seconds >= wantedSeconds) ?? Math.max(...SPANS_SECONDS);
}
