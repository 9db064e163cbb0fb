// What the plots of a run have in common.
import { COLOURS, type Figure, type LegendEntry, type Point } from '../figure.js';
import type { FigureStyle } from '../figure-style.js';
import type { RunResult, Sampler } from '../../runs/types.js';
import type { ScenarioInput } from '../../../core/scenario/schema.js';
import type { ShownUnit, ShownUnits } from '../../../core/scenario/display-units.js';
import type { SectionAxes } from '../../questions/section-axes.js';
import { countOf, fixed } from '../../text-tables.js';

export interface PlotRequest extends SectionAxes, Pick<FigureStyle, 'log'> {
  sectionAt?: string;
  scenario: ScenarioInput;
  ids: number[];
  /** By --pendulum. */
  areIdsChosen: boolean;
  fromTime: number;
  toTime: number;
  units: ShownUnits;
  /** Hz, of samples that were taken already. */
  sampleRate?: number;
}

export interface RunPlot {
  samplers: Sampler[];
  /** Formulas that it needs at each point of the section. */
  measure?: string[];
  draw(result: RunResult): Figure;
}

export const inUnits = (points: readonly Point[], x: ShownUnit, y: ShownUnit): Point[] =>
  points.map((point) => [point[0] / x.size, point[1] / y.size]);

export function spanTextOf({ fromTime, toTime, units }: PlotRequest): string {
  const { name, size } = units.of('s');
  const [from, to] = [fromTime, toTime].map((seconds) => Number((seconds / size).toPrecision(12)));
  return `from ${from} to ${to} ${name}`;
}

export function titleOf(what: string, request: PlotRequest, { pendulumCount, until }: RunResult): string {
  const { ids } = request;
  const some = ids.length === 1 ? `pendulum ${ids[0]}` : `${ids.length} of ${pendulumCount} pendulums`;
  const all = ids.length === 1 ? 'the pendulum' : countOf(ids.length, 'pendulum');
  const subject = ids.length < pendulumCount ? some : all;
  const toTime = until?.isReached ? Number(request.toTime.toPrecision(6)) : request.toTime;
  return `${what} of ${subject}, ${spanTextOf({ ...request, toTime })}`;
}

export function legendOf(ids: readonly number[], { pendulums }: RunResult): LegendEntry[] {
  return ids.map((id, index) => {
    const { motion = 'removed', period, repeatCycles } = pendulums.find((pendulum) => pendulum.id === id) ?? {};
    const entry = { colour: COLOURS[index], label: `pendulum ${id}` };
    if (period === undefined) return { ...entry, note: motion.replaceAll('-', ' ') };
    const cycle = repeatCycles
      ? `repeats after ${countOf(repeatCycles, 'drive cycle')}`
      : `last period ${fixed(period, 4)} s`;
    return { ...entry, note: motion === 'rotating' ? `rotating, ${cycle}` : cycle };
  });
}
