// Where the page's states come from. A browser gives all tabs of a site six connections between them, so only the tab
// that was used last keeps a stream open. The others ask, and so does that one whenever its stream is silent. Asking is
// also what tells a quiet simulation from a dead link, and says what is wrong.
import { isDenial, type PendulumError } from '../../core/basics/errors.js';
import type { State } from '../../core/model/state-types.js';
import { pageMode } from '../page-mode.js';
import { post, stream } from './master-link.js';
import { stateRateHzFor } from './state-rate.js';

const ANSWER_TIMEOUT_MS = 4000;
const ASK_AFTER_MS = { silence: 2000, failure: 700, hidden: 3000, standing: 400 };
const MOST_ASKED_HZ = 15;
const LEAST_MS_BETWEEN_STREAMS = 1000;

/** A published page has its master to itself. */
const otherTabs = pageMode.isPublished ? undefined : new BroadcastChannel('pendulum-stream');

export interface FeedListener {
  onState(state: State): void;
  onFailure(error: PendulumError): void;
}

export class StateFeed {
  #simulation: string | undefined;
  #latest: State | undefined;
  #mayStream = false;
  #stream: { close: () => void; rateHz: number } | undefined;
  #streamedAtMs = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Rises with whatever outdates an answer that is still on its way. */
  #turn = 0;
  readonly #listener: FeedListener;

  constructor(listener: FeedListener) {
    this.#listener = listener;
    otherTabs?.addEventListener('message', () => {
      this.#mayStream = false;
      if (this.#stream) this.#askInstead();
    });
    for (const type of ['focus', 'pointerdown', 'keydown']) addEventListener(type, () => this.#claimStream(), true);
    document.addEventListener('visibilitychange', () => (document.hidden ? this.#leaveStream() : this.#claimStream()));
    if (!document.hidden) this.#claimStream();
  }

  /** With none, it is still. */
  follow(simulation: string | undefined): void {
    this.#simulation = simulation;
    this.#latest = undefined;
    this.#streamedAtMs = -Infinity;
    this.#askInstead();
  }

  #claimStream(): void {
    if (this.#mayStream) return;
    this.#mayStream = true;
    otherTabs?.postMessage('taken');
    if (this.#latest) this.#askInstead();
  }

  #leaveStream(): void {
    this.#mayStream = false;
    if (this.#stream) this.#askInstead();
  }

  #askInstead(): void {
    this.#closeStream();
    void this.#ask();
  }

  #closeStream(): void {
    this.#stream?.close();
    this.#stream = undefined;
  }

  async #ask(): Promise<void> {
    const [simulation, turn] = [this.#simulation, ++this.#turn];
    clearTimeout(this.#timer);
    if (simulation === undefined) return;
    const answer = await post('GetState', { simulation }, { timeoutMs: ANSWER_TIMEOUT_MS }).catch(
      (error: unknown) => error as PendulumError,
    );
    if (turn !== this.#turn) return;
    if ('state' in answer) {
      this.#take(answer.state);
      return;
    }
    this.#closeStream();
    this.#latest = undefined;
    if (!isDenial(answer)) this.#askAfter(ASK_AFTER_MS.failure);
    this.#listener.onFailure(answer);
  }

  #take(state: State): void {
    this.#turn++;
    this.#latest = state;
    const rateHz = stateRateHzFor(state.pendulumCount);
    if (this.#stream?.rateHz !== rateHz) this.#closeStream();
    if (this.#mayStream && !this.#stream && performance.now() - this.#streamedAtMs >= LEAST_MS_BETWEEN_STREAMS) {
      this.#streamedAtMs = performance.now();
      const request = { simulation: state.simulation, rate: rateHz };
      this.#stream = {
        rateHz,
        close: stream(
          'WatchState',
          request,
          (next) => this.#take(next.state),
          () => this.#askInstead(),
        ),
      };
    }
    const movingMs = 1000 / Math.min(rateHz, MOST_ASKED_HZ);
    const askedMs = document.hidden
      ? ASK_AFTER_MS.hidden
      : state.isRunning && !state.isPaused
        ? movingMs
        : ASK_AFTER_MS.standing;
    this.#askAfter(this.#stream ? ASK_AFTER_MS.silence : askedMs);
    this.#listener.onState(state);
  }

  #askAfter(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.#ask(), delayMs);
  }
}
