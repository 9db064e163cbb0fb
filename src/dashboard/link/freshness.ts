// The state, the scenery and the scenario come one by one. Each part has a key, which changes when it must be read again.
import type { Scenario } from '../../core/model/scenario.js';
import type { State } from '../../core/model/state-types.js';

interface Known {
  readonly state: State | undefined;
  readonly scenario: Scenario | undefined;
  readonly isConnected: boolean;
  readonly editCount: number;
}

export class Freshness {
  /** Rises whenever what was read before may no longer hold. */
  era = 0;
  /** An edit reads the scenario itself, so nothing else does meanwhile. */
  isEditing = false;
  /** The keys for which they were last read. */
  readonly readFor: { scenery?: string; scenario?: string } = {};
  /** The scenario was last read after an edit that led to this. */
  #edited: { era: number; timeline: number; sceneRevision: number } | undefined;
  readonly #known: Known;

  constructor(known: Known) {
    this.#known = known;
  }

  /** The parts do not yet tell of one scene. */
  get isCatchingUp(): boolean {
    const [{ state }, edited, { readFor }] = [this.#known, this.#edited, this];
    if (!state || this.isEditing || (edited?.era === this.era && edited.timeline > state.timeline)) return true;
    return (
      (this.sceneryKey ?? readFor.scenery) !== readFor.scenery ||
      (this.scenarioKey ?? readFor.scenario) !== readFor.scenario
    );
  }

  get sceneryKey(): string | undefined {
    const { state, editCount } = this.#known;
    return this.keyOf(state && `${state.sceneRevision} ${editCount}`);
  }

  get scenarioKey(): string | undefined {
    return this.#hasScenarioFromEdit ? undefined : this.keyOf(this.#known.state?.sceneRevision);
  }

  /** None while there is nothing to read, or no connection. */
  keyOf(part: number | string | undefined): string | undefined {
    return this.#known.isConnected && part !== undefined ? `${this.era} ${part}` : undefined;
  }

  noteEdit({ timeline, sceneRevision }: State): void {
    this.#edited = { era: this.era, timeline, sceneRevision };
  }

  /** Or is about to. */
  get #hasScenarioFromEdit(): boolean {
    const [{ state, scenario }, edited] = [this.#known, this.#edited];
    if (this.isEditing && scenario) return true;
    return (
      edited?.era === this.era && edited.timeline === state?.timeline && edited.sceneRevision >= state.sceneRevision
    );
  }
}
