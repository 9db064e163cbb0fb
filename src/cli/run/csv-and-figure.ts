// The files that `pendulum run` writes besides its summary.
import type { RunResult, Sampler } from '../../lab/runs/types.js';
import { badInput } from '../../core/basics/errors.js';
import { emptyScenario } from '../../core/model/scenario.js';
import { TICKS_PER_SECOND } from '../../core/basics/time.js';
import { pendulumIdsIn } from '../../core/scenario/parse-field-path.js';
import { parse } from '../../core/scenario/input-checks.js';
import { sampleRate, type ScenarioInput } from '../../core/scenario/schema.js';
import type { ShownUnits } from '../../core/scenario/display-units.js';
import { openOutput } from '../output/file-or-stdout.js';
import { isAnimation, openFigure } from '../output/figure-file.js';
import { TrajectoryWriter } from '../output/trajectory-csv.js';
import type { FigureStyle } from '../../lab/figures/figure-style.js';
import type { SectionAxes } from '../../lab/questions/section-axes.js';
import type { PlotKind } from '../../lab/figures/run-plots/plot-kinds.js';
import { spanWithin, type TimeSpan } from '../../lab/runs/time-span.js';
import { hasCarts, readingsIn, sensorReadingsIn, warningsOfHeldReadings } from '../../lab/runs/run-wide-settings.js';

export interface RecordingOptions extends TimeSpan, FigureStyle, SectionAxes {
  sectionAt?: string;
  csv?: string;
  figure?: string;
  plot?: PlotKind;
  rate?: number;
  pendulum?: number[];
}

export interface Recording {
  samplers: Sampler[];
  /** Formulas that it needs at each point of the section. */
  measure?: string[];
  warnings?: string[];
  finish(result: RunResult): Promise<void>;
  /** Finished or not. */
  close?(): Promise<void>;
}

/** Opens the files at once, so that a wrong path does not cost a long run. */
export async function openRecordings(
  scenario: ScenarioInput,
  options: RecordingOptions,
  units: ShownUnits,
): Promise<Recording[]> {
  const {
    csv,
    figure,
    log,
    sectionAt,
    plot = sectionAt === undefined ? 'angle' : 'section',
    rate = TICKS_PER_SECOND,
  } = options;
  parse(sampleRate, rate, '--rate');
  const allIds = pendulumIdsOf(scenario);
  const chosenIds = options.pendulum && ascending(options.pendulum);
  const unknownId = chosenIds?.find((id) => !allIds.includes(id));
  if (unknownId !== undefined)
    throw badInput(`--pendulum is ${unknownId}; it must be the id of a pendulum in the scenario`);
  const span = spanWithin(options, scenario.maxTime ?? emptyScenario().maxTime);

  const recordings: Recording[] = [];
  if (figure !== undefined && isAnimation(figure)) {
    const { openAnimation } = await import('./animation-file.js');
    recordings.push(await openAnimation(figure, options, span, allIds.length));
  } else if (figure !== undefined) {
    const { openPlot } = await import('../../lab/figures/run-plots/choose-plot.js');
    const request = {
      scenario,
      ids: chosenIds ?? allIds,
      areIdsChosen: chosenIds !== undefined,
      ...span,
      units,
      log,
      sectionAt,
      plotX: options.plotX,
      plotY: options.plotY,
    };
    const opened = openPlot(plot, request);
    const write = await openFigure(figure, options);
    recordings.push({
      samplers: opened.samplers,
      measure: opened.measure,
      finish: (result) => write(opened.draw(result)),
    });
  }
  // Last, so that no refusal leaves it open.
  if (csv !== undefined) {
    const output = await openOutput(csv);
    const columns = {
      withCarts: hasCarts(scenario),
      readings: readingsIn(scenario),
      measured: sensorReadingsIn(scenario),
    };
    const writer = Object.assign(new TrajectoryWriter(output, rate, chosenIds, columns), span);
    const finish = () => writer.flush().then(() => output.finish());
    const warnings = warningsOfHeldReadings(scenario, rate);
    recordings.unshift({ samplers: [writer], warnings, finish, close: () => output.close() });
  }
  return recordings;
}

function pendulumIdsOf(scenario: ScenarioInput): number[] {
  const added = (scenario.events ?? []).flatMap(({ addPendulum }) => addPendulum?.id ?? []);
  return ascending([...pendulumIdsIn(scenario), ...added]);
}

function ascending(ids: number[]): number[] {
  return [...new Set(ids)].sort((a, b) => a - b);
}
