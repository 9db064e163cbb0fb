// Every change that the page makes to a scene goes through here, one at a time, and becomes a step to undo.
import type { RequestOf } from '../../cluster/coordinator/api-types.js';
import type { State } from '../../core/model/state-types.js';
import type { Action, Scenario } from '../../core/model/scenario.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';
import type { Update } from '../../core/scenario/partial-update.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { readScenario } from '../link/read-pages.js';
import type { LiveSession } from '../live-session.js';
import { clearNotices, showNotice, showWarnings } from '../notices.js';
import type { Link } from '../session.js';
import { withoutDerived } from './derived-fields.js';
import { digestOf, FileMemory } from './file-extras.js';
import { isFollowed, isPlaying, playIfHarmless } from './restarting.js';
import { KeptMemory } from './tab-storage.js';
import { queue } from './task-queue.js';
import { type Present, retraceStep, type Steps, takeStep, type Verb, type Version } from './undo-steps.js';

type Remember = (memory: FileMemory, scenario: Scenario) => FileMemory;

interface ChangeOptions {
  remember?: Remember;
  gesture?: unknown;
  /** False where the scenario stays as it is, and only the run is kept for Undo. */
  isEdit?: boolean;
}

async function sendUpdate(link: Link, update: Update): Promise<State> {
  const reply = await link.call('UpdateScenario', update);
  clearNotices('edit');
  showWarnings(reply, 'edit');
  return reply.state;
}

async function restart(link: Link, { state, scenario }: Present): Promise<State> {
  const { state: fresh } = await link.call('Reset', {});
  return isPlaying(state) ? playIfHarmless(link, fresh, scenario, state.timeScale) : fresh;
}

export class SceneHistory {
  readonly #session: LiveSession;
  readonly #inTurn = queue();
  readonly #bySimulation = new Map<string | undefined, Steps>();

  constructor(session: LiveSession) {
    this.#session = session;
  }

  get steps(): Steps {
    const { simulation } = this.#session;
    const steps = this.#bySimulation.get(simulation) ?? { done: [], undone: [], latest: new KeptMemory(simulation) };
    this.#bySimulation.set(simulation, steps);
    return steps;
  }

  /** Runs once the changes asked for so far are made, on the simulation that is shown now. */
  inTurn<Result>(work: (link: Link, steps: Steps) => Promise<Result>): Promise<Result> {
    const [{ simulation }, { steps }] = [this.#session, this];
    const link: Link = { call: (method, request) => this.#session.call(method, { simulation, ...request }) };
    return this.#inTurn(() => work(link, steps));
  }

  /** `isOwn` is false once somebody else has changed it, so that the page's memory of its file may not fit. */
  read(): Promise<Version & { isOwn: boolean }> {
    return this.inTurn(async (link, { latest }) => {
      const scenario = await readScenario(link);
      return {
        scenario,
        memory: latest.memory,
        isOwn: latest.fits(scenario),
      };
    });
  }

  async update(updateOf: (scenario: Scenario) => Update, remember?: Remember): Promise<unknown> {
    requirePresent(this.#session.lookedAtSeconds);
    return this.#change((link, { scenario }) => sendUpdate(link, updateOf(scenario)), { remember });
  }

  /**
   * Changes the scenario and starts the run afresh from time 0, playing if it was. Successive calls with the same
   * `gesture`, such as an object made for one drag, are one step to undo. A run that devices or a controller follow only
   * takes the change, and the page offers the rest.
   */
  updateAndRestart(updateOf: (scenario: Scenario) => Update, gesture?: unknown): Promise<unknown> {
    const { lookedAtSeconds } = this.#session;
    return this.#change(
      async (link, present) => {
        const update = updateOf(present.scenario);
        if (isFollowed(present.scenario) && present.state.isRunning) {
          requirePresent(lookedAtSeconds);
          return sendUpdate(link, update);
        }
        // What the scenario refuses must leave the run alone. What only the run refuses can follow the reset.
        try {
          await sendUpdate(link, update);
        } catch (error) {
          if (!(error instanceof Error && /Reset (it |the run )?first$/.test(error.message))) throw error;
          await link.call('Reset', {});
          await sendUpdate(link, update);
        }
        return restart(link, present);
      },
      { gesture },
    );
  }

  /** The same for a change to any number at all, even one that no update can name. */
  reload(changed: (scenario: ScenarioInput) => ScenarioInput, gesture: unknown): Promise<unknown> {
    return this.#change(
      async (link, { scenario, state, memory }) => {
        const reply = await link.call('LoadScenario', { scenario: changed(withoutDerived(scenario, memory.derived)) });
        clearNotices('edit');
        showWarnings(reply, 'edit');
        return isPlaying(state) ? playIfHarmless(link, reply.state, scenario, state.timeScale) : reply.state;
      },
      { gesture },
    );
  }

  /** From time 0, playing if it was. */
  restart(): Promise<unknown> {
    return this.#change(restart);
  }

  /** Makes the present a step to come back to, before the run is wiped. Resolves to its time, if it was kept. */
  async keepRun(): Promise<number | undefined> {
    const { state, mayControl } = this.#session;
    if (!state || state.time === 0 || !mayControl) return undefined;
    const { steps } = this;
    await this.#change((_, present) => Promise.resolve(present.state), { isEdit: false });
    const step = steps.done.at(-1);
    return step && 'name' in step.run ? step.state.time : undefined;
  }

  /** Events for the run alone, such as a push. `eventsOf` runs just before they are sent. */
  addEvents(eventsOf: (link: Link) => Promise<Action[]>): Promise<unknown> {
    return this.#change(async (link) => (await link.call('AddEvents', { events: await eventsOf(link) })).state, {
      isEdit: false,
    });
  }

  async setRules(rules: RequestOf<'SetRules'>): Promise<unknown> {
    requirePresent(this.#session.lookedAtSeconds);
    return this.#change(async (link) => (await link.call('SetRules', rules)).state);
  }

  /** Resolves to the warnings. */
  async load(file: ScenarioFile): Promise<string[]> {
    let warnings: string[] = [];
    await this.#change(
      async (link) => {
        const reply = await link.call('LoadScenario', { scenario: file.scenario });
        warnings = mergeWarnings(file.warnings, reply.warnings);
        return reply.state;
      },
      { remember: (_, scenario) => FileMemory.of(file, scenario) },
    );
    return warnings;
  }

  /** It waits there, paused. */
  async rewind(time: number): Promise<void> {
    const hasChanged = await this.#change(async (link, { state }) => {
      if (isPlaying(state)) await link.call('Pause', {});
      return (await link.call('Rewind', { time })).state;
    });
    if (hasChanged) showNotice('The scene is as it was then, without the later edits. Undo brings them back.', 'warn');
  }

  undo(): Promise<void> {
    return this.#move('Undo');
  }

  redo(): Promise<void> {
    return this.#move('Redo');
  }

  #edit<Result>(work: (link: Link, steps: Steps) => Promise<Result>): Promise<Result> {
    return this.inTurn((link, steps) => this.#session.whileEditing(() => work(link, steps)));
  }

  /** Resolves to whether the scenario changed. */
  #change(
    send: (link: Link, present: Present) => Promise<State>,
    { remember = (memory) => memory, gesture, isEdit = true }: ChangeOptions = {},
  ): Promise<boolean> {
    return this.#edit(async (link, steps) => {
      const { before, state, scenario } = await takeStep(link, steps, (present) => send(link, present), gesture);
      if (!isEdit) return false;
      steps.latest.keep(remember(before.memory, scenario), scenario);
      this.#session.noteEdit(state, scenario);
      return digestOf(scenario) !== digestOf(before.scenario);
    });
  }

  #move(verb: Verb): Promise<void> {
    return this.#edit(async (link, steps) => {
      const moved = await retraceStep(link, steps, verb);
      if (moved) this.#session.noteEdit(moved.state, moved.scenario);
    });
  }
}

function requirePresent(lookedAtSeconds: number | undefined): void {
  if (lookedAtSeconds === undefined) return;
  throw new Error(
    `You are looking at ${lookedAtSeconds.toFixed(2)} s. To edit, first press “Go back to here” or “Back to now”.`,
  );
}
