// Bundled for a browser, and also run in Node. It does with the core and the lab what a page of their own would.
import { ShownUnits } from '../../src/core/scenario/display-units.js';
import { ONE_PENDULUM } from '../../src/lab/default-scenario.js';
import { svgOf } from '../../src/lab/figures/figure.js';
import { figureOf } from '../../src/lab/figures/fit-figure.js';
import { fit } from '../../src/lab/fit/fit.js';
import { numbersOf } from '../../src/lab/fit/format-fit-numbers.js';
import { textOf } from '../../src/lab/recordings/open-file.js';
import { parseRuns } from '../../src/lab/recordings/recording.js';
import { runScenario } from '../../src/lab/runs/run-scenario.js';
import { answersAt } from '../../src/lab/sweeps/batch-of-outcomes.js';
import { parseAxis } from '../../src/lab/sweeps/parse-axis.js';
import { Sweep } from '../../src/lab/sweeps/sweep.js';
import { EngineRun } from './engine.js';

export const run = (scenario) => runScenario(scenario);

export function visit({ scenario, times }) {
  const run = EngineRun.start(scenario);
  const states = times.map((time) => run.to(time).state());
  return { states, collisions: run.collisions, stopCount: run.stops.length };
}

export async function sweep(vary) {
  const runs = new Sweep({ ...ONE_PENDULUM, maxTime: 6 }, [parseAxis(vary)], {});
  const answers = await answersAt(runs.plan, runs.points);
  return runs.points.flatMap((point, index) => runs.take(point, answers[index]).rows);
}

export function fitTo(table) {
  const recordings = parseRuns(textOf(new TextEncoder().encode(table), 'table'), 'table', {});
  const found = fit({ recordings, scenario: ONE_PENDULUM, free: ['length', 'damping'] });
  return { ...numbersOf(found), svg: svgOf(figureOf(found, ShownUnits.of(undefined))) };
}
