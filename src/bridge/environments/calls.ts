// What pendulum_cluster/envs calls, besides the packed step, which has no JSON.
import { Simulation, type SimulationSnapshot } from '../../core/engine/simulation.js';
import type { Inputs } from '../../core/model/control-loop-types.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import type { Camera } from '../../lab/scene/camera.js';
import { withOptionNames } from '../../library/flags-to-option-names.js';
import { scenarioIn, type Source, warningsOf } from '../calls/scenario-source.js';
import { heldBy, hold } from '../held.js';
import { describeEnvironment } from './describe.js';
import { HeldEnvironment } from './held-environment.js';

interface Held {
  handle: number;
}

const environmentOf = ({ handle }: Held) => heldBy(handle) as HeldEnvironment;
const cameras = new WeakMap<HeldEnvironment, Camera>();

export const ENVIRONMENT_CALLS = {
  describeEnvironment({ source, inputs, isEndless }: { source: Source; inputs: string[] | null; isEndless: boolean }) {
    return withOptionNames(() => {
      const file = scenarioIn(source);
      const description = describeEnvironment(
        { ...file.scenario, ...(isEndless && { maxTime: 0 }) },
        inputs ?? undefined,
      );
      return Promise.resolve({ ...description, warnings: warningsOf(file, description) });
    });
  },

  openEnvironment: ({ scenario }: { scenario: ScenarioInput }) => hold(new HeldEnvironment(new LocalEngine(scenario))),

  /** As text, which Python only keeps. */
  saveEnvironment: (request: Held) => JSON.stringify(environmentOf(request).simulation.snapshot()),

  restoreEnvironment: ({ saved }: { saved: string }) =>
    hold(new HeldEnvironment(new LocalEngine(Simulation.restore(JSON.parse(saved) as SimulationSnapshot)))),

  /** What a benchmark adds to Python's own. */
  processorSeconds() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  },

  loadEnvironment: (request: Held & { scenario: ScenarioInput }) =>
    environmentOf(request).load(new LocalEngine(request.scenario)),

  stepEnvironment: (request: Held & { inputs: Partial<Inputs> }) => environmentOf(request).step(request.inputs),

  /** The camera is set by `framing`, and not by where an episode starts, so it stands still through them all. */
  async drawEnvironment(request: Held & { framing: ScenarioInput }) {
    const { cameraFor, pictureOf } = await import('./picture.js');
    const environment = environmentOf(request);
    const camera = cameras.get(environment) ?? cameraFor(request.framing);
    cameras.set(environment, camera);
    return pictureOf(environment.simulation.world, camera);
  },
};
