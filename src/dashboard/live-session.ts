import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../coordinator/api.js';
import { messageOf, type PendulumError } from '../model/errors.js';
import type { Collision, PendulumState, State } from '../model/reports.js';
import { DEFAULT_SIMULATION } from '../model/scenario.js';
import { post, stream } from './gateway-link.js';
import { showNotice } from './notices.js';
import { readScenery, type Scenery } from './paged.js';
import { refresher } from './refresher.js';
import type { Session } from './session.js';
import { stateRateHzFor } from './state-rate.js';

const RECONNECT_MS = 700;
const KEPT_COLLISIONS = 1000;
const NO_SCENERY: Scenery = { shapes: new Map(), obstacles: [], carts: new Map(), springs: [] };

/** Keeps one stream only, because a browser gives all tabs of a site six connections between them. */
export class LiveSession implements Session {
  simulation = DEFAULT_SIMULATION;
  state: State | undefined;
  collisions: readonly Collision[] = [];
  scenery = NO_SCENERY;
  selectedId: number | undefined;
  isConnected = false;
  /** Why the connection was lost, until it is back. */
  outage: string | undefined;

  /** Rises whenever what was read before may no longer hold. */
  #era = 0;
  #stopWatching: (() => void) | undefined;
  readonly #listeners = [
    refresher(
      () => this.#keyOf(this.state?.collisionCount),
      () => this.#refreshCollisions(),
    ),
    refresher(
      () => this.#keyOf(this.state?.sceneRevision),
      () => this.#refreshScenery(),
    ),
  ];

  get selected(): PendulumState | undefined {
    return this.state?.pendulums.find(({ id }) => id === this.selectedId);
  }

  show(simulation: string): void {
    this.simulation = simulation;
    this.state = this.selectedId = undefined;
    this.isConnected = false;
    this.collisions = [];
    this.scenery = NO_SCENERY;
    this.#era++;
    const query = simulation === DEFAULT_SIMULATION ? '' : `?simulation=${encodeURIComponent(simulation)}`;
    history.replaceState(null, '', location.pathname + query);
    this.#watch();
    this.#announce();
  }

  select(id: number | undefined): void {
    this.selectedId = id;
    this.#announce();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  call<Method extends UnaryMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>> {
    return post(method, method === 'ListSimulations' ? request : { simulation: this.simulation, ...request });
  }

  collect<Method extends WatchMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>[]> {
    return new Promise((resolve, reject) => {
      const responses: ResponseOf<Method>[] = [];
      stream(
        method,
        { simulation: this.simulation, ...request },
        (response) => responses.push(response),
        (error) => (error ? reject(error) : resolve(responses)),
      );
    });
  }

  readonly report = (error: unknown): void => showNotice(messageOf(error), 'danger');

  #watch(): void {
    this.#stopWatching?.();
    const rate = stateRateHzFor(this.state?.pendulumCount);
    this.#stopWatching = stream(
      'WatchState',
      { simulation: this.simulation, rate },
      ({ state }) => {
        this.#receive(state);
        if (stateRateHzFor(state.pendulumCount) !== rate) this.#watch();
      },
      (error) => this.#lose(error),
    );
  }

  #receive(state: State): void {
    const before = this.state;
    if (!this.isConnected || state.timeline !== before?.timeline || state.collisionCount < before.collisionCount) {
      this.#era++;
      this.collisions = [];
    }
    this.state = state;
    this.isConnected = true;
    this.outage = undefined;
    const hasSceneChanged = state.sceneRevision !== before?.sceneRevision || state.timeline !== before.timeline;
    if (hasSceneChanged && !this.selected) this.selectedId = state.pendulums.at(0)?.id;
    this.#announce();
  }

  #lose(error: PendulumError | undefined): void {
    const isGone = error?.code === 'NOT_FOUND' || error?.code === 'INVALID_ARGUMENT';
    if (isGone && this.simulation !== DEFAULT_SIMULATION) {
      this.report(error);
      this.show(DEFAULT_SIMULATION);
      return;
    }
    this.isConnected = false;
    this.outage = error?.message ?? 'the master ended the stream';
    const timer = setTimeout(() => this.#watch(), RECONNECT_MS);
    this.#stopWatching = () => clearTimeout(timer);
    this.#announce();
  }

  #keyOf(counter: number | undefined): string | undefined {
    return this.isConnected && counter !== undefined ? `${this.#era} ${counter}` : undefined;
  }

  async #refreshCollisions(): Promise<void> {
    const era = this.#era;
    const count = this.state?.collisionCount ?? 0;
    const after = Math.max(this.collisions.at(-1)?.number ?? 0, count - KEPT_COLLISIONS);
    if (after >= count) return;
    const { collisions } = await this.call('ListCollisions', { pageToken: after > 0 ? String(after) : undefined });
    if (era !== this.#era) return;
    this.collisions = [...this.collisions, ...collisions].slice(-KEPT_COLLISIONS);
    this.#announce();
  }

  async #refreshScenery(): Promise<void> {
    const era = this.#era;
    const scenery = await readScenery(this);
    if (era !== this.#era) return;
    this.scenery = scenery;
    this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}
