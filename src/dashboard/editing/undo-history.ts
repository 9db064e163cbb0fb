// Every change that the page makes to a scene goes through here, one at a time, and can be undone.
import type { RequestOf } from '../../cluster/coordinator/api-types.js';
import type { State } from '../../core/model/state-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { ScenarioFile } from '../../core/scenario/file/scenario-file.js';
import { mergeWarnings } from '../../core/scenario/file/merge-warnings.js';
import type { Update } from '../../core/scenario/partial-update.js';
import { readScenario } from '../link/read-pages.js';
import type { LiveSession } from '../live-session.js';
import { clearNotices, showNotice, showWarnings } from '../notices.js';
import type { Session } from '../session.js';
import { FileMemory } from './file-extras.js';
import { differenceOf } from './editable-items.js';
import { KeptMemory } from './tab-storage.js';
import { queue } from './task-queue.js';

const MOST_STEPS = 100;
const RULES = ['onCollision', 'restitution', 'pauseSeconds'] as const;

interface Version {
  scenario: Scenario;
  memory: FileMemory;
}

interface Step {
  before: Version;
  after: Version;
  /** It replaced the scenario, and with that the run. */
  isLoad: boolean;
  gesture?: unknown;
}

/** Of one simulation. */
interface Steps {
  done: Step[];
  undone: Step[];
  latest: KeptMemory;
}

type Link = Pick<Session, 'call'>;
type Remember = (memory: FileMemory, scenario: Scenario) => FileMemory;

const areAlike = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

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

  update(updateOf: (scenario: Scenario) => Update, remember?: Remember): Promise<unknown> {
    return this.#change(
      async (link, scenario) => {
        const reply = await link.call('UpdateScenario', updateOf(scenario));
        clearNotices('edit');
        showWarnings(reply, 'edit');
        return reply;
      },
      { remember },
    );
  }

  /**
   * Changes the scenario and starts the run afresh from time 0, playing if it was. Successive calls with the same
   * `gesture`, such as an object made for one drag, are one step to undo.
   */
  updateAndRestart(updateOf: (scenario: Scenario) => Update, gesture?: unknown): Promise<unknown> {
    return this.#change(
      async (link, scenario) => {
        const { state, warnings } = await link.call('UpdateScenario', updateOf(scenario));
        clearNotices('edit');
        showWarnings({ warnings }, 'edit');
        const reset = await link.call('Reset', {});
        const wasPlaying = state.isRunning && !state.isPaused && state.mode === 'real-time';
        return wasPlaying && !reset.state.emergency ? link.call('Start', { timeScale: state.timeScale }) : reset;
      },
      { gesture },
    );
  }

  setRules(rules: RequestOf<'SetRules'>): Promise<unknown> {
    return this.#change((link) => link.call('SetRules', rules));
  }

  /** Resolves to the warnings. */
  async load(file: ScenarioFile): Promise<string[]> {
    let warnings: string[] = [];
    await this.#change(
      async (link) => {
        const reply = await link.call('LoadScenario', { scenario: file.scenario });
        warnings = mergeWarnings(file.warnings, reply.warnings);
        return reply;
      },
      { remember: (_, scenario) => FileMemory.of(file, scenario), isLoad: true },
    );
    return warnings;
  }

  async rewind(time: number): Promise<void> {
    if (await this.#change((link) => link.call('Rewind', { time })))
      showNotice('The scene is as it was then, without the later edits. Undo brings them back.', 'warn');
  }

  undo(): Promise<void> {
    return this.#edit((link, steps) => this.#move(link, steps, 'done', 'undone'));
  }

  redo(): Promise<void> {
    return this.#edit((link, steps) => this.#move(link, steps, 'undone', 'done'));
  }

  #edit<Result>(work: (link: Link, steps: Steps) => Promise<Result>): Promise<Result> {
    return this.inTurn((link, steps) => this.#session.whileEditing(() => work(link, steps)));
  }

  /** Resolves to whether the scenario changed. */
  #change(
    send: (link: Link, scenario: Scenario) => Promise<{ state: State }>,
    {
      remember = (memory) => memory,
      isLoad = false,
      gesture,
    }: { remember?: Remember; isLoad?: boolean; gesture?: unknown } = {},
  ): Promise<boolean> {
    return this.#edit(async (link, steps) => {
      const before = { scenario: await readScenario(link), memory: steps.latest.memory };
      const { state } = await send(link, before.scenario);
      const scenario = await readScenario(link);
      const after = { scenario, memory: remember(before.memory, scenario) };
      steps.latest.keep(after.memory, scenario);
      const hasChanged = !areAlike(before.scenario, after.scenario);
      const last = steps.done.at(-1);
      if (gesture !== undefined && last?.gesture === gesture) last.after = after;
      else if (hasChanged)
        Object.assign(steps, {
          done: [...steps.done, { before, after, isLoad, gesture }].slice(-MOST_STEPS),
          undone: [],
        });
      this.#session.noteEdit(state, after.scenario);
      return hasChanged;
    });
  }

  /** Only what the step itself changed is changed back, so that others' edits, and the run, stay. */
  async #move(link: Link, steps: Steps, source: 'done' | 'undone', target: 'done' | 'undone'): Promise<void> {
    const step = steps[source].at(-1);
    if (!step) return;
    const [from, to] = source === 'done' ? [step.after, step.before] : [step.before, step.after];
    const { state } = await (step.isLoad
      ? link.call('LoadScenario', { scenario: to.scenario })
      : link.call('UpdateScenario', differenceOf(from.scenario, to.scenario)));
    const rules = step.isLoad ? [] : RULES.filter((name) => from.scenario[name] !== to.scenario[name]);
    if (rules.length > 0)
      await link.call('SetRules', Object.fromEntries(rules.map((name) => [name, to.scenario[name]])));
    steps[source].pop();
    steps[target].push(step);
    const scenario = await readScenario(link);
    steps.latest.keep(to.memory, scenario);
    this.#session.noteEdit(state, scenario);
  }
}
