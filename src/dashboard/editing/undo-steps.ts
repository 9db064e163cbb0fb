// The steps that can be undone and redone. Each swaps the present, scene and run, for one that was kept.
import { hasCode } from '../../core/basics/errors.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { State } from '../../core/model/state-types.js';
import { readScenario } from '../link/read-pages.js';
import { clearNotices, showNotice } from '../notices.js';
import type { Link } from '../session.js';
import { digestOf, type FileMemory } from './file-extras.js';
import { isAtStart, isFollowed, isPlaying, playIfHarmless } from './restarting.js';
import { dropRun, keepRun, type KeptRun, TOO_OLD } from './run-keeper.js';
import type { KeptMemory } from './tab-storage.js';

const MOST_STEPS = 100;

export interface Version {
  scenario: Scenario;
  memory: FileMemory;
}

export interface Present extends Version {
  state: State;
}

/** What to go back to. */
interface Step extends Present {
  run: KeptRun;
  /** Of the scenario that the step left. Any other is somebody else's work, and with none that came too soon to tell. */
  leftDigest: number | undefined;
  /** The user has been told that only the scene can come back. */
  isWarned?: boolean;
  gesture?: unknown;
}

/** Of one simulation. */
export interface Steps {
  done: Step[];
  undone: Step[];
  latest: KeptMemory;
}

export type Verb = 'Undo' | 'Redo';

type Reached = Pick<Present, 'state' | 'scenario'>;

async function presentOf(link: Link, { latest }: Steps): Promise<Present> {
  const [scenario, { state }] = await Promise.all([
    readScenario(link),
    link.call('GetState', { filter: { limit: 0 } }),
  ]);
  return { scenario, state, memory: latest.memory };
}

/** `state` is the answer to a change. */
async function outcomeOf(link: Link, state: State): Promise<Pick<Step, 'scenario' | 'leftDigest'>> {
  const scenario = await readScenario(link);
  const { timeline } = (await link.call('GetState', { filter: { limit: 0 } })).state;
  return { scenario, leftDigest: timeline === state.timeline ? digestOf(scenario) : undefined };
}

/** Keeps the present, and then makes the change. One of the same `gesture` as the last step joins that. */
export async function takeStep(
  link: Link,
  steps: Steps,
  send: (present: Present) => Promise<State>,
  gesture: unknown,
): Promise<Reached & { before: Present }> {
  const before = await presentOf(link, steps);
  const [digest, last] = [digestOf(before.scenario), steps.done.at(-1)];
  const isSameStep = gesture !== undefined && last?.gesture === gesture && last.leftDigest === digest;
  const step = isSameStep ? last : { ...before, run: await keepRun(link), leftDigest: digest, gesture };
  const state = await send(before).catch((error: unknown) => {
    if (!isSameStep) void dropRun(link, step.run);
    throw error;
  });
  const { scenario, leftDigest } = await outcomeOf(link, state);
  step.leftDigest = leftDigest;
  if (!isSameStep) steps.done = [...steps.done, step].slice(-MOST_STEPS);
  for (const { run } of steps.undone.splice(0)) void dropRun(link, run);
  return { before, state, scenario };
}

/** Refuses once if the run is lost, and then gives the scene alone. */
async function bringBack(link: Link, step: Step, verb: Verb): Promise<State> {
  if ('name' in step.run) {
    try {
      return (await link.call('RestoreCheckpoint', step.run)).state;
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND')) throw error;
      step.run = { problem: TOO_OLD };
    }
  }
  if (!isAtStart(step.state) && !step.isWarned) {
    step.isWarned = true;
    throw new Error(`${verb} cannot bring that run back: ${step.run.problem}. ${verb} again for its scene, at time 0.`);
  }
  return (await link.call('LoadScenario', { scenario: step.scenario })).state;
}

/** Resolves to nothing if there is no such step. */
export async function retraceStep(link: Link, steps: Steps, verb: Verb): Promise<Reached | undefined> {
  const [source, target] = verb === 'Undo' ? [steps.done, steps.undone] : [steps.undone, steps.done];
  const step = source.at(-1);
  if (!step) return undefined;
  const present = await presentOf(link, steps);
  if (digestOf(present.scenario) !== step.leftDigest) {
    for (const { run } of source.splice(0)) void dropRun(link, run);
    throw new Error(`The scene has been changed elsewhere since, and ${verb} would overwrite that.`);
  }
  if (isFollowed(present.scenario) && isPlaying(present.state) && !present.state.emergency)
    throw new Error(`Devices or a controller may be following this run, and ${verb} would make it jump. Pause first.`);
  const run = await keepRun(link);
  let state = await bringBack(link, step, verb).catch((error: unknown) => {
    void dropRun(link, run);
    throw error;
  });
  source.pop();
  void dropRun(link, step.run);
  const scenario = 'name' in step.run ? step.scenario : await readScenario(link);
  const leftDigest = digestOf(scenario);
  target.push({ ...present, run, leftDigest });
  steps.latest.keep(step.memory, scenario);
  clearNotices('edit');
  if (state.retainedFrom > step.state.retainedFrom)
    showNotice(`The run is back at ${state.time.toFixed(2)} s, without its earlier past.`, 'warn', 'edit');
  if (isPlaying(present.state)) state = await playIfHarmless(link, state, scenario, present.state.timeScale);
  return { state, scenario };
}
