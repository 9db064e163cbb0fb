import { deserialize, serialize } from 'node:v8';
import { sectionAxesOf } from '../../lab/questions/section-axes.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';
import type { Answer } from '../../lab/sweeps/batch-of-outcomes.js';
import type { GridPoint } from '../../lab/sweeps/grid.js';
import { withOptionNames } from '../../library/flags-to-option-names.js';
import { plannedSweep, type SweepOptions } from '../../library/sweep.js';
import { type ControllerChoice, controllerFor } from './controllers.js';
import { scenarioIn, type Source, warningsOf } from './scenario-source.js';
import { SweepColumns } from './sweep-columns.js';

interface Request {
  source: Source;
  controller?: ControllerChoice;
  options: SweepOptions;
}

async function planOf({ source, controller, options: given }: Request) {
  const file = scenarioIn(source);
  const input = { ...file.scenario, expect: file.expect };
  const options = { ...given, controller: controllerFor(controller) };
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
    for await (const [, answer] of answersAt(points)) {
      answers.push(answer);
      // It will end the sweep.
      if ('code' in answer) break;
    }
    return { answers, warnings: [] };
  });
  return serialize(answers).toString('base64');
}

function* joined(parts: string[], points: GridPoint[]): Generator<[GridPoint, Answer]> {
  const answers = parts.map((part) => deserialize(Buffer.from(part, 'base64')) as Answer[]);
  for (const [index, point] of points.entries())
    yield [point, answers[index % parts.length][Math.floor(index / parts.length)]];
}

export function sweep({ parts, ...request }: Request & { parts?: string[] }) {
  return withOptionNames(async () => {
    const { runs, names, warnings, answersAt, file, columns, plotted } = await planOf(request);
    const table = new SweepColumns(runs, names, columns);
    const figure = new (await import('./sweep-figure.js')).SweepFigure(runs, file.writtenUnits, plotted);
    for await (const [point, answer] of parts ? joined(parts, runs.points) : answersAt(runs.points)) {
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
  });
}
