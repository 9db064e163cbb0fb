// The stretch of the run that the charts show: live states, and the master's trajectory wherever they leave a gap.
import type { State } from '../../../core/model/state-types.js';
import { isWheel } from '../../../lab/scene/pose.js';
import { changeGuard } from '../../dom.js';
import type { LiveSession } from '../../live-session.js';
import { type Sample, SampleStore, type TimeRange } from './sample-store.js';
import { type FullMoment, shownMomentOf } from '../shown-moment.js';
import { stepSecondsFor, usualSpanSecondsFor } from './time-scales.js';

const MOST_PENDULUMS = 12;
const MOST_CARTS = 8;
const SAMPLES_IN_FETCH = 1000;
const MOST_RATE_HZ = 1e6;
const UNKNOWN_SCENE_SPAN_SECONDS = 10;
const LEAST_REST_MS = 100;
const RETRY_MS = 2000;

export type SpanChoice = 'usual' | 'whole' | number;

export class Trace {
  store = new SampleStore();
  /** The charted pendulums. */
  ids: number[] = [];
  wheelIds: number[] = [];
  spanChoice: SpanChoice = 'usual';
  /** That of a recording, which the usual span then shows from its start. */
  recordedSeconds: number | undefined;
  /** The times that the cursor has marked. The charts stand still while there are any. */
  markedSeconds: number[] = [];
  #heldRange: TimeRange | undefined;
  #sceneSpanSeconds = UNKNOWN_SCENE_SPAN_SECONDS;
  #subject = '';
  #state: State | undefined;
  #isFilling = false;
  readonly #whenScenarioChanges = changeGuard();
  readonly #session: LiveSession;
  readonly #onChange: () => void;

  constructor(session: LiveSession, onChange: () => void) {
    this.#session = session;
    this.#onChange = onChange;
    session.onChange(() => this.#follow());
    this.#follow();
  }

  get usualSpanSeconds(): number {
    return this.recordedSeconds ?? this.#sceneSpanSeconds;
  }

  get timeRange(): TimeRange {
    if (this.#heldRange) return this.#heldRange;
    const [{ spanChoice }, startSeconds] = [this, this.#session.state?.retainedFrom ?? 0];
    if (spanChoice === 'whole') return [startSeconds, Math.max(this.#shownSeconds, startSeconds + 1)];
    if (spanChoice === 'usual' && this.recordedSeconds) return [0, this.recordedSeconds];
    const spanSeconds = spanChoice === 'usual' ? this.#sceneSpanSeconds : spanChoice;
    const fromSeconds = Math.max(startSeconds, this.#shownSeconds - spanSeconds);
    return [fromSeconds, fromSeconds + spanSeconds];
  }

  /** In the range, and up to the moment shown. */
  get samples(): Sample[] {
    return this.store.unbrokenWithin(this.#pastRange, this.#spanSeconds);
  }

  /** How much of the range is yet to be fetched. */
  get missingSeconds(): number {
    const [fromSeconds, toSeconds] = this.#missing?.range ?? [0, 0];
    return toSeconds - fromSeconds;
  }

  chooseSpan(choice: SpanChoice): void {
    this.spanChoice = choice;
    this.mark([]);
  }

  showRecording(seconds: number | undefined): void {
    this.recordedSeconds = seconds;
    this.chooseSpan('usual');
  }

  mark(seconds: number[]): void {
    this.#heldRange = seconds.length > 0 ? this.timeRange : undefined;
    this.markedSeconds = seconds;
    void this.#fill();
    this.#onChange();
  }

  get #shownSeconds(): number {
    return shownMomentOf(this.#session)?.time ?? 0;
  }

  get #spanSeconds(): number {
    const [fromSeconds, toSeconds] = this.timeRange;
    return toSeconds - fromSeconds;
  }

  get #pastRange(): TimeRange {
    const [fromSeconds, toSeconds] = this.timeRange;
    return [Math.max(fromSeconds, this.#session.state?.retainedFrom ?? 0), Math.min(toSeconds, this.#shownSeconds)];
  }

  get #missing() {
    return this.store.missingIn(this.#pastRange, this.#spanSeconds);
  }

  #follow(): void {
    const { state, selected, scenario, lookedAtSeconds } = this.#session;
    if (!state) return;
    this.#whenScenarioChanges(scenario, () => {
      this.#sceneSpanSeconds = scenario ? usualSpanSecondsFor(scenario) : UNKNOWN_SCENE_SPAN_SECONDS;
    });
    const pendulums = state.pendulums.slice(0, MOST_PENDULUMS);
    if (selected && !pendulums.includes(selected)) pendulums[MOST_PENDULUMS - 1] = selected;
    this.ids = pendulums.map(({ id }) => id);
    this.wheelIds = pendulums.filter(isWheel).map(({ id }) => id);
    const { forces, carts } = this.#session.scenery;
    const subject = JSON.stringify([state.simulation, state.timeline, this.ids, forces, carts.size]);
    const isNew = subject !== this.#subject || state.time < (this.#state?.time ?? 0);
    if (isNew) this.store = new SampleStore();
    const leavesMarks = lookedAtSeconds !== undefined && lookedAtSeconds < Math.max(...this.markedSeconds);
    if (isNew || leavesMarks) [this.markedSeconds, this.#heldRange] = [[], undefined];
    if (isNew || state !== this.#state) this.store.append(this.#sampleOf({ ...state, pendulums }));
    [this.#subject, this.#state] = [subject, state];
    this.store.makeRoom(this.#pastRange, this.#spanSeconds);
    void this.#fill();
    this.#onChange();
  }

  #sampleOf(moment: FullMoment): Sample {
    const { scenery } = this.#session;
    const charted = { ...moment, carts: moment.carts.slice(0, MOST_CARTS) };
    return this.store.sampleOf(charted, scenery, stepSecondsFor(moment.pendulums, scenery));
  }

  async #fill(): Promise<void> {
    if (this.#isFilling || !this.#session.isConnected) return;
    const missing = this.#missing;
    if (!missing) return;
    this.#isFilling = true;
    const startMs = performance.now();
    // A rest in proportion leaves the master time for the simulation.
    const restMs = await this.#fetchEndOf(missing.range, missing.stepSeconds).then(
      () => Math.max(LEAST_REST_MS, (performance.now() - startMs) / 2),
      () => RETRY_MS,
    );
    this.#onChange();
    setTimeout(() => {
      this.#isFilling = false;
      void this.#fill();
    }, restMs);
  }

  async #fetchEndOf([fromSeconds, toTime]: TimeRange, stepSeconds: number): Promise<void> {
    const { store } = this;
    const fromTime = Math.max(fromSeconds, toTime - SAMPLES_IN_FETCH * stepSeconds);
    const stepCount = Math.ceil((toTime - fromTime) / stepSeconds);
    const filter = this.ids.length > 0 ? { pendulums: this.ids } : undefined;
    // A shade fast, so that rounding does not leave out the last.
    const rate = Math.min(MOST_RATE_HZ, ((1 + 1e-10) * stepCount) / (toTime - fromTime));
    const moments = await this.#session.collect('GetTrajectory', { fromTime, toTime, rate, filter });
    if (store !== this.store || moments.length === 0) return;
    const run = moments.map((moment) => this.#sampleOf(moment));
    store.insert(run, [fromTime, toTime]);
    store.makeRoom(this.#pastRange, this.#spanSeconds);
  }
}
