// The files that `pendulum run` writes besides its summary.
import type { RunResult, Sampler } from '../../library/types.js';
import { badInput } from '../../model/errors.js';
import { emptyScenario } from '../../model/scenario.js';
import { TICKS_PER_SECOND } from '../../model/time.js';
import { parse } from '../../scenario/fields.js';
import { sampleRate, type ScenarioInput } from '../../scenario/schema.js';
import { anglePlot, MOST_PLOTTED } from './angle-plot.js';
import { AngleTraces } from './angle-traces.js';
import { hasCarts } from '../output/csv.js';
import { openOutput } from '../output/destination.js';
import { TrajectoryWriter } from '../output/trajectory-csv.js';

export interface RecordingOptions {
  csv?: string;
  svg?: string;
  rate?: number;
  pendulum?: number[];
}

export interface Recording {
  sampler: Sampler;
  finish(result: RunResult): Promise<void>;
}

/** Opens the files at once, so that a wrong path does not cost a long run. */
export async function openRecordings(scenario: ScenarioInput, options: RecordingOptions): Promise<Recording[]> {
  const { csv, svg, rate = TICKS_PER_SECOND } = options;
  parse(sampleRate, rate, '--rate');
  const allIds = pendulumIdsOf(scenario);
  const chosenIds = options.pendulum && ascending(options.pendulum);
  const unknownId = chosenIds?.find((id) => !allIds.includes(id));
  if (unknownId !== undefined)
    throw badInput(`--pendulum is ${unknownId}; it must be the id of a pendulum in the scenario`);
  if (svg !== undefined && chosenIds && chosenIds.length > MOST_PLOTTED) {
    throw badInput(`--pendulum is given ${chosenIds.length} times; a plot shows at most ${MOST_PLOTTED}`);
  }

  const recordings: Recording[] = [];
  if (csv !== undefined) {
    const output = await openOutput(csv);
    const sampler = new TrajectoryWriter(output, rate, chosenIds, hasCarts(scenario));
    recordings.push({ sampler, finish: () => sampler.flush().finally(() => output.close()) });
  }
  if (svg !== undefined) {
    const output = await openOutput(svg);
    const sampler = new AngleTraces(
      chosenIds ?? allIds.slice(0, MOST_PLOTTED),
      scenario.maxTime ?? emptyScenario().maxTime,
    );
    const finish = (result: RunResult) => output.write(anglePlot(sampler, result)).finally(() => output.close());
    recordings.push({ sampler, finish });
  }
  return recordings;
}

function pendulumIdsOf({ pendulums = [], events = [] }: ScenarioInput): number[] {
  const added = events.flatMap(({ addPendulum }) => addPendulum?.id ?? []);
  return ascending([...pendulums.map(({ id }, place) => id ?? place), ...added]);
}

function ascending(ids: number[]): number[] {
  return [...new Set(ids)].sort((a, b) => a - b);
}
