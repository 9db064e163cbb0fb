// The arrows of the moment that the page shows, without those that what the page knows cannot give exactly.
import type { BodyId } from '../../../core/model/control-loop-types.js';
import type { State } from '../../../core/model/state-types.js';
import { Equations, type Rates } from '../../../lab/free-body/accelerations.js';
import { type Arrow, arrowsOf } from '../../../lab/free-body/arrows.js';
import { scenarioOfMoment } from '../../../lab/free-body/scenario-of-moment.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import { type Moment, poseOf } from '../../../lab/scene/pose.js';
import { isStanding } from '../../editing/restarting.js';
import { refresher } from '../../link/periodic-refresh.js';
import { readScenery } from '../../link/read-pages.js';
import type { LiveSession } from '../../live-session.js';

const READ_GAP_MS = 30;

const revisionOf = ({ simulation, timeline, sceneRevision }: State) => `${simulation} ${timeline} ${sceneRevision}`;
/** Its carts' forces can change with no new revision. */
const isCommanded = ({ carts, sample, mode }: State) => carts.length > 0 && (sample !== undefined || mode === 'manual');

export class LiveArrows {
  readonly #equations = new Equations();
  /** The session's own may be of an earlier scene than its state. */
  #read: { scenery: Scenery; revision: string; stateHash: string | undefined } | undefined;
  #latest: { moment: Moment; arrows: Arrow[] } | undefined;
  readonly refresh: () => void;

  constructor(
    private readonly session: LiveSession,
    isWanted: () => boolean,
    redraw: () => void,
  ) {
    const keyOf = ({ state } = session) =>
      state && isWanted()
        ? `${revisionOf(state)} ${isCommanded(state) && isStanding(state) && state.stateHash}`
        : undefined;
    const read = async () => {
      const before = session.state;
      const scenery = await readScenery(session);
      const { state } = await session.call('GetState', { filter: { limit: 0 } });
      if (!before || revisionOf(before) !== revisionOf(state)) return;
      const stateHash = before.stateHash === state.stateHash ? state.stateHash : undefined;
      [this.#read, this.#latest] = [{ scenery, revision: revisionOf(state), stateHash }, undefined];
      redraw();
    };
    this.refresh = refresher(keyOf, read, READ_GAP_MS);
    session.onChange(this.refresh);
  }

  /** Nothing, until the scene has been read. */
  get arrows(): Arrow[] | undefined {
    const { state, looked } = this.session;
    if (!state || this.#read?.revision !== revisionOf(state)) return undefined;
    const [moment, { scenery, stateHash }] = [looked ?? state, this.#read];
    if (this.#latest?.moment === moment) return this.#latest.arrows;
    const pose = poseOf(moment, scenery);
    const unknown = new Set<BodyId | undefined>(
      state.restingContacts.flatMap(({ pendulum, otherPendulum, cart }) => [pendulum, otherPendulum, cart]),
    );
    if (isCommanded(state) && (looked || stateHash !== state.stateHash))
      for (const { id } of moment.carts) unknown.add(id);
    if (looked && this.#mayHaveChangedSince(looked, scenery)) return [];
    // The past comes without its resting contacts.
    const mayHaveRested = looked && state.onCollision !== 'pass-through' && state.collisionCount > 0;
    const rates: Rates = mayHaveRested
      ? new Map<never, never>()
      : this.#equations.ratesAt(scenarioOfMoment(pose, scenery, state.parameters), moment, unknown);
    this.#latest = { moment, arrows: arrowsOf(moment, pose, scenery, rates) };
    return this.#latest.arrows;
  }

  /** The past comes without its carts' fields, its springs and its formulas. */
  #mayHaveChangedSince({ time, carts: cartsThen }: Moment, { carts, springs, forces }: Scenery): boolean {
    const { scenario, editedAtSeconds } = this.session;
    const hasScenery = cartsThen.length + carts.size + springs.length + forces.length > 0;
    const hasSceneryEvents = scenario?.events.some(({ push, pause, set }) => !(push ?? pause ?? set)) ?? true;
    return hasSceneryEvents || (hasScenery && time < editedAtSeconds);
  }
}
