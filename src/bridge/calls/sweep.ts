import { deserialize, serialize } from 'node:v8';
import { sectionAxesOf } from '../../lab/questions/section-axes.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import type { Answer } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import { EarlyBreakdowns } from '../../lab/sweeps/verdict/early-breakdowns.js';
import { withOptionNames } from '../../library/flags-to-option-names.js';
import { progressNotes } from '../../library/slurm/progress-notes.js';
import { plannedSweep, type SweepOptions } from '../../library/sweep.js';
import { type ControllerChoice, controllerFor, enter, type Surroundings } from './controllers.js';
import { scenarioIn, type Source, warningsOf } from './scenario-source.js';
import { SweepColumns } from './sweep-columns.js';

interface Request {
  source: Source;
  controller?: ControllerChoice;
  options: SweepOptions;
  /** For a scheduler's programs. */
  surroundings?: Surroundings;
}

/** Standard error is Python's own. */
const onNote = (line: string) => console.error(line);

async function planOf({ source, controller, options: given, surroundings }: Request, signal?: AbortSignal) {
  const file = scenarioIn(source);
  const input = { ...file.scenario, expect: file.expect };
  const listeners = given.on && { onNote, onProgress: progressNotes(onNote) };
  const options = { ...given, ...listeners, controller: controllerFor(controller), signal };
  if (surroundings) enter(surroundings);
  const planned = await plannedSweep(input, options, file);
  const { columns, firstScenario } = planned.runs;
  if (options.sectionAt === undefined) return { ...planned, file, columns, plotted: undefined };
  // What the picture of a section has on its axes is measured at every point.
  const plotted = sectionAxesOf(options.sectionAt, {}, new LocalEngine(firstScenario).simulation.world);
  const measure = [...(options.measure ?? []), ...plotted.map(({ text }) => text)];
  return { ...(await plannedSweep(input, { ...options, measure }, file)), file, columns, plotted };
}

/** Every so-manyth run, so that several children can share one Python controller. `sweep` then takes all the parts. */
export async function sweepPart(request: Request & { part: number; partCount: number }): Promise<string> {
  const { answers } = await withOptionNames(async () => {
    const { runs, answersAt } = await planOf(request);
    const points = runs.points.filter((_, index) => index % request.partCount === request.part);
    const answers: Answer[] = [];
    const breakdowns = new EarlyBreakdowns(points.length);
    for await (const [, answer] of answersAt(points)) {
      answers.push(answer);
      // It will end the sweep.
      if ('code' in answer) break;
      try {
        breakdowns.take(answer);
      } catch {
        // `sweep` judges that, from the runs of all the parts.
        break;
      }
    }
    return { answers, warnings: [] };
  });
  return serialize(answers).toString('base64');
}

/** From where a part gave up, the runs are made here. */
async function* joined(
  parts: string[],
  points: GridPoint[],
  answersAt: (points: GridPoint[]) => AsyncIterable<[GridPoint, Answer]>,
): AsyncGenerator<[GridPoint, Answer]> {
  const answers = parts.map((part) => deserialize(Buffer.from(part, 'base64')) as Answer[]);
  for (const [index, point] of points.entries()) {
    const answer = answers[index % parts.length].at(Math.floor(index / parts.length));
    if (!answer) {
      yield* answersAt(points.slice(index));
      return;
    }
    yield [point, answer];
  }
}

/** With `windsDown`, Python sends SIGTERM at an interrupt, and waits for the scheduler's tasks to be cancelled. */
export function sweep({ answered, windsDown, ...request }: Request & { answered?: string[]; windsDown?: boolean }) {
  const interruption = new AbortController();
  const interrupt = () => interruption.abort();
  if (windsDown) process.once('SIGTERM', interrupt);
  return withOptionNames(async () => {
    const { runs, names, warnings, answersAt, file, columns, plotted } = await planOf(request, interruption.signal);
    const table = new SweepColumns(runs, names, columns);
    const figure = new (await import('./sweep-figure.js')).SweepFigure(runs, file.writtenUnits, plotted);
    for await (const [point, answer] of answered ? joined(answered, runs.points, answersAt) : answersAt(runs.points)) {
      const run = runs.take(point, answer);
      for (const report of [table, figure]) report.add(point, run.rows);
      warnings.push(...run.warnings);
    }
    return {
      ...table.result(),
      verdict: runs.tally?.verdict(names),
      figure: figure.finish(),
      warnings: warningsOf(file, { warnings: [...warnings, ...runs.notes, ...runs.advice] }),
    };
  }).finally(() => process.off('SIGTERM', interrupt));
}
