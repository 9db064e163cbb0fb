import type { RequestOf, ResponseOf, UnaryMethod, WatchMethod } from '../cluster/coordinator/api-types.js';
import type { Grant } from '../cluster/common/caller-identity.js';
import { messageOf, PendulumError } from '../core/basics/errors.js';
import type { Collision, PendulumState, State } from '../core/model/state-types.js';
import { DEFAULT_SIMULATION, type Scenario } from '../core/model/scenario.js';
import { type Editable, itemOf, liveItemOf } from './editing/editable-items.js';
import { Freshness } from './link/freshness.js';
import { post, stream } from './link/master-link.js';
import { readScenario, readScenery } from './link/read-pages.js';
import type { Scenery } from '../lab/runs/scenery.js';
import { refresher } from './link/periodic-refresh.js';
import { StateFeed } from './link/state-feed.js';
import { showNotice, showWarnings } from './notices.js';
import { pageMode, withHiddenMasked } from './page-mode.js';
import type { Moment } from '../lab/scene/pose.js';
import type { Session } from './session.js';

const MOST_EDITED_PENDULUMS = 20_000;
const LOOK_GAP_MS = 20;
const KEPT_COLLISIONS = 1000;
const NO_SCENERY: Scenery = { shapes: new Map(), obstacles: [], carts: new Map(), springs: [], pegs: [], forces: [] };

export class LiveSession implements Session {
  /** None until the address has been followed. */
  simulation: string | undefined;
  grant: Grant | undefined;
  state: State | undefined;
  collisions: readonly Collision[] = [];
  scenery = NO_SCENERY;
  /** What the run starts from. */
  scenario: Scenario | undefined;
  /** What the editor shows. */
  subject: Editable | undefined;
  /** The pendulum that was picked last. */
  selectedId: number | undefined;
  isConnected = false;
  /** Why there is no connection, until there is. */
  failure: PendulumError | undefined;
  /** The past time that the user is looking at, and the bodies there once they have come. */
  lookedAtSeconds: number | undefined;
  looked: (Moment & Pick<State, 'energy' | 'parameters'>) | undefined;
  editCount = 0;
  editedAtSeconds = 0;
  /** What a locked page did first to a run alone, since it may not change the scenario. */
  departure: { timeline: number; what: string } | undefined;

  readonly #freshness = new Freshness(this);
  readonly #feed = new StateFeed({ onState: (state) => this.#receive(state), onFailure: (error) => this.fail(error) });
  readonly #listeners = [
    refresher(
      () => this.#freshness.keyOf(this.state?.collisionCount),
      () => this.#refreshCollisions(),
    ),
    refresher(
      () => this.#freshness.sceneryKey,
      () => this.#refreshScenery(),
    ),
    refresher(
      () => this.#freshness.scenarioKey,
      () => this.#refreshScenario(),
    ),
    refresher(
      () => this.#freshness.keyOf(this.lookedAtSeconds),
      () => this.#refreshLook(),
      LOOK_GAP_MS,
    ),
  ];

  get mayControl(): boolean {
    return (
      this.state !== undefined &&
      this.grant?.access !== 'read' &&
      (this.isConnected || this.failure?.code === 'UNAVAILABLE')
    );
  }

  get isCatchingUp(): boolean {
    return this.#freshness.isCatchingUp;
  }

  get isTooLargeToEdit(): boolean {
    return (this.state?.pendulumCount ?? 0) > MOST_EDITED_PENDULUMS;
  }

  get isFromClassLink(): boolean {
    return location.hash.startsWith('#class=');
  }

  get selected(): PendulumState | undefined {
    return this.state?.pendulums.find(({ id }) => id === this.selectedId);
  }

  show(simulation: string | undefined, { keepsLink = false } = {}): void {
    this.simulation = simulation;
    this.state = this.scenario = this.subject = this.selectedId = this.failure = undefined;
    this.isConnected = false;
    this.collisions = [];
    this.scenery = NO_SCENERY;
    this.#freshness.era++;
    if (simulation !== undefined && !pageMode.isPublished) {
      const query = simulation === DEFAULT_SIMULATION ? '' : `?simulation=${encodeURIComponent(simulation)}`;
      history.replaceState(null, '', location.pathname + query + (keepsLink ? location.hash : ''));
    }
    this.#feed.follow(simulation);
    this.lookAt(undefined);
  }

  fail(failure: PendulumError): void {
    this.isConnected = false;
    this.failure = failure;
    this.#announce();
  }

  select(id: number): void {
    this.pick({ noun: 'pendulum', id });
  }

  pick(subject: Editable | undefined): void {
    this.subject = subject;
    if (subject?.noun === 'pendulum') this.selectedId = subject.id;
    this.#announce();
  }

  /** With no time, it looks at the present again. */
  lookAt(seconds: number | undefined): void {
    this.lookedAtSeconds = seconds;
    if (seconds === undefined) this.looked = undefined;
    this.#announce();
  }

  /** One at a time. */
  async whileEditing<Result>(edit: () => Promise<Result>): Promise<Result> {
    this.#freshness.isEditing = true;
    this.#announce();
    try {
      return await edit();
    } finally {
      this.#freshness.isEditing = false;
      this.#announce();
    }
  }

  /** The page has changed the scene. The state is the answer to that, and the scenario has been read since. */
  noteEdit(answer: State, scenario: Scenario): void {
    const { simulation, timeline, pendulumCount } = answer;
    if (simulation !== this.simulation) return;
    this.editCount++;
    this.editedAtSeconds = this.state?.time ?? 0;
    this.scenario = pendulumCount > MOST_EDITED_PENDULUMS ? undefined : scenario;
    this.#freshness.noteEdit(answer);
    this.#keepSubjectReal();
    this.lookAt(timeline === this.state?.timeline ? this.lookedAtSeconds : undefined);
  }

  noteDeparture({ timeline }: State, what: string): void {
    if (this.departure?.timeline !== timeline) this.departure = { timeline, what };
    this.#announce();
  }

  onChange(listener: () => void): void {
    this.#listeners.push(listener);
  }

  async call<Method extends UnaryMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>> {
    const addressed = method === 'ListSimulations' ? request : { simulation: this.simulation, ...request };
    // The master would take that for the default simulation.
    if ('simulation' in addressed && addressed.simulation === undefined) throw new Error('No simulation is open.');
    try {
      return await post(method, addressed);
    } catch (error) {
      throw inPagesWords(error as PendulumError, this.grant);
    }
  }

  collect<Method extends WatchMethod>(method: Method, request: RequestOf<Method>): Promise<ResponseOf<Method>[]> {
    return new Promise((resolve, reject) => {
      const responses: ResponseOf<Method>[] = [];
      stream(
        method,
        { simulation: this.simulation, ...request },
        (response) => {
          responses.push(response);
          showWarnings({ warnings: (response as { warnings?: string[] }).warnings ?? [] });
        },
        (error) => (error ? reject(error) : resolve(responses)),
      );
    });
  }

  readonly report = (error: unknown): void => showNotice(withHiddenMasked(messageOf(error)), 'danger');

  #receive(state: State): void {
    const before = this.state;
    if (!this.isConnected || state.timeline !== before?.timeline || state.collisionCount < before.collisionCount) {
      this.#freshness.era++;
      this.collisions = [];
      this.lookedAtSeconds = this.looked = undefined;
      this.editedAtSeconds = 0;
    }
    this.state = state;
    this.isConnected = true;
    this.failure = undefined;
    if (this.selectedId === undefined) this.#keepSubjectReal();
    this.#announce();
  }

  /** What is gone gives way to the first pendulum. */
  #keepSubjectReal(): void {
    const { scenario, state, subject } = this;
    const pendulums = [...(scenario?.pendulums ?? []), ...(state?.pendulums ?? [])];
    if (!pendulums.some(({ id }) => id === this.selectedId)) this.selectedId = pendulums.at(0)?.id;
    if (subject && (itemOf(scenario, subject) ?? liveItemOf(this, subject))) return;
    this.subject = this.selectedId === undefined ? undefined : { noun: 'pendulum', id: this.selectedId };
  }

  async #refreshCollisions(): Promise<void> {
    const era = this.#freshness.era;
    const count = this.state?.collisionCount ?? 0;
    const after = Math.max(this.collisions.at(-1)?.number ?? 0, count - KEPT_COLLISIONS);
    if (after >= count) return;
    const { collisions } = await this.call('ListCollisions', { pageToken: after > 0 ? String(after) : undefined });
    if (era !== this.#freshness.era) return;
    this.collisions = [...this.collisions, ...collisions].slice(-KEPT_COLLISIONS);
    this.#announce();
  }

  #refreshScenery(): Promise<void> {
    const key = this.#freshness.sceneryKey;
    return this.#takeUnlessOutdated(readScenery(this), (scenery) => {
      [this.scenery, this.#freshness.readFor.scenery] = [scenery, key];
    });
  }

  #refreshScenario(): Promise<void> {
    const reading = this.isTooLargeToEdit ? Promise.resolve(undefined) : readScenario(this);
    const key = this.#freshness.scenarioKey;
    return this.#takeUnlessOutdated(reading, (scenario) => {
      this.#freshness.readFor.scenario = key;
      // Another object would rebuild buttons under the pointer, and take a slider's refusal away.
      if (JSON.stringify(scenario) !== JSON.stringify(this.scenario)) this.scenario = scenario;
    });
  }

  async #takeUnlessOutdated<Part>(reading: Promise<Part>, take: (part: Part) => void): Promise<void> {
    const [era, editCount] = [this.#freshness.era, this.editCount];
    const part = await reading;
    if (era !== this.#freshness.era || editCount !== this.editCount) return;
    take(part);
    this.#keepSubjectReal();
    this.#announce();
  }

  async #refreshLook(): Promise<void> {
    const [era, time] = [this.#freshness.era, this.lookedAtSeconds];
    const filter = { limit: this.state?.pendulums.length };
    const samples = await this.collect('GetTrajectory', { fromTime: time, toTime: time, filter });
    if (era !== this.#freshness.era || this.lookedAtSeconds === undefined) return;
    this.looked = samples.at(0);
    this.#announce();
  }

  #announce(): void {
    for (const listener of this.#listeners) listener();
  }
}

/** The master's messages name its calls. */
function inPagesWords({ code, message }: PendulumError, grant: Grant | undefined): PendulumError {
  if (code !== 'PERMISSION_DENIED' || !grant || grant.access === 'cluster')
    return new PendulumError(code, withHiddenMasked(message).replace(/\bcall (?=Start|Reset)/, 'press '));
  return new PendulumError(
    code,
    grant.access === 'read'
      ? 'This page is read-only: your token can watch, but not change anything.'
      : 'Your token is for this simulation alone.',
  );
}
