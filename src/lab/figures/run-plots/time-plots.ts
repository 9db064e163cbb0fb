// Angles, energy and the bodies' readings against time.
import * as Plot from '@observablehq/plot';
import { extent } from 'd3-array';
import {
  axisOf,
  capitalised,
  captionOf,
  COLOURS,
  FULL_HEIGHT,
  type LegendEntry,
  lineThrough,
  MARGINS,
  type Panel,
  type Point,
} from '../figure.js';
import type { RunResult, Sample } from '../../runs/types.js';
import { TICKS_PER_SECOND } from '../../../core/basics/time.js';
import { badInput } from '../../../core/basics/errors.js';
import { BODY_READINGS, type BodyReading } from '../../../core/model/body-readings.js';
import { heldJoulesOf } from '../../../core/model/energy-terms.js';
import { readingsIn } from '../../runs/run-wide-settings.js';
import { COLUMN_COUNT, PeakTrace } from './downsample-peaks.js';
import { inUnits, legendOf, type PlotRequest, type RunPlot, spanTextOf, titleOf } from './run-plot.js';

const MOST_RATE_HZ = 1e6;
/** More curves than this are a smear on one panel, and get a strip each. */
const MOST_OVERLAID = 3;
const LEAST_STRIP_HEIGHT = 52;
const COLLISION_COLOUR = '#d92d20';

const TICK_SYMBOL = {
  draw(path: Record<'moveTo' | 'lineTo', (x: number, y: number) => void>) {
    path.moveTo(0, 0);
    path.lineTo(0, 8);
  },
};

const rateFor = ({ fromTime, toTime, sampleRate }: PlotRequest): number =>
  sampleRate ?? Math.min(MOST_RATE_HZ, Math.max(TICKS_PER_SECOND, COLUMN_COUNT / (toTime - fromTime)));

function timeAxisOf({ fromTime, toTime, units }: PlotRequest): Plot.ScaleOptions {
  const unit = units.of('s');
  return axisOf(captionOf('time', unit), { domain: [fromTime / unit.size, toTime / unit.size], nice: false });
}

/** One for each of the first so many bodies that turn out to have a value. */
class NamedTraces {
  readonly byLabel = new Map<string, PeakTrace>();

  constructor(
    private readonly request: PlotRequest,
    private readonly mostCount: number,
  ) {}

  add(label: string, time: number, value: number | undefined): void {
    const { byLabel, request } = this;
    if (value === undefined) return;
    if (!byLabel.has(label) && byLabel.size < this.mostCount)
      byLabel.set(label, new PeakTrace(request.fromTime, request.toTime));
    byLabel.get(label)?.add(time, value);
  }

  legend(firstColour = 0): LegendEntry[] {
    return [...this.byLabel.keys()].map((label, index) => ({ label, colour: COLOURS[firstColour + index] }));
  }
}

export function readingPlot(name: BodyReading, request: PlotRequest): RunPlot {
  const { scenario, ids, areIdsChosen, fromTime, toTime, units } = request;
  if (!readingsIn(scenario).includes(name))
    throw badInput(`--plot is ${name}, but no body of the scenario has a ${name} that can change`);
  const rate = rateFor(request);
  const traces = new NamedTraces(request, COLOURS.length);
  const onSample = ({ time, pendulums, carts }: Sample) => {
    for (const pendulum of pendulums) traces.add(`pendulum ${pendulum.id}`, time, pendulum[name]);
    if (name === 'current' && !areIdsChosen)
      for (const { id, current } of carts) traces.add(`cart ${id}`, time, current);
  };
  const draw = () => {
    if (traces.byLabel.size === 0)
      throw badInput(`--plot is ${name}, but no body that is plotted has one in that time`);
    const unit = units.of(BODY_READINGS[name]);
    const marks = [...traces.byLabel.values()].map((trace, index) =>
      lineThrough(inUnits(trace.points(rate), units.of('s'), unit), COLOURS[index]),
    );
    return {
      title: `${capitalised(name)}, ${spanTextOf(request)}`,
      panels: [{ height: FULL_HEIGHT, x: timeAxisOf(request), y: axisOf(captionOf(name, unit)), marks }],
      legend: traces.legend(),
    };
  };
  return { samplers: [{ rate, fromTime, toTime, pendulums: areIdsChosen ? ids : undefined, onSample }], draw };
}

export function anglePlot(request: PlotRequest): RunPlot {
  const { ids, fromTime, toTime, units } = request;
  const rate = rateFor(request);
  const traces = new Map(ids.map((id) => [id, new PeakTrace(fromTime, toTime)]));
  const arms = new NamedTraces(request, request.areIdsChosen ? 0 : COLOURS.length - ids.length);
  const onSample = ({ time, pendulums, carts }: Sample) => {
    for (const { id, angle } of pendulums) traces.get(id)?.add(time, angle);
    for (const { id, angle } of carts) arms.add(`arm ${id}`, time, angle);
  };
  const draw = (result: RunResult) => {
    const curves = [...traces.values(), ...arms.byLabel.values()].map((trace) =>
      inUnits(trace.points(rate), units.of('s'), units.of('rad')),
    );
    const [x, y] = [timeAxisOf(request), axisOf(captionOf('angle', units.of('rad')))];
    const panelOf = (members: number[]) => ({
      marks: [
        ...members.map((index) => lineThrough(curves[index], COLOURS[index], curves.length > MOST_OVERLAID ? 1 : 1.4)),
        collisionMarks(
          members.flatMap((index) => ids.at(index) ?? []),
          result,
          request,
        ),
      ],
    });
    const legend = [...legendOf(ids, result), ...arms.legend(ids.length)];
    const { collisions, collisionCount } = result;
    const label = collisions.length < collisionCount ? 'the latest collisions' : 'collisions';
    const hasMarks = collisionTimesOf(ids, result, request).length > 0;
    const title = titleOf('Angle', request, result);
    if (curves.length <= MOST_OVERLAID) {
      const panels = [{ height: FULL_HEIGHT, x, y, ...panelOf([...curves.keys()]) }];
      return { title, panels, legend: hasMarks ? [...legend, { colour: COLLISION_COLOUR, label }] : legend };
    }
    return {
      title: hasMarks ? `${title}; red marks are ${label}` : title,
      panels: strips(curves, x, y).map((strip, index) => ({ ...strip, ...panelOf([index]) })),
      legend: legend.map((entry, panel) => ({ ...entry, panel })),
    };
  };
  return { samplers: [{ rate, fromTime, toTime, pendulums: ids, onSample }], draw };
}

/** All on one scale. The middle one has its label, and the last one the time's. */
function strips(curves: Point[][], x: Plot.ScaleOptions, y: Plot.ScaleOptions): Panel[] {
  const [least = 0, most = 0] = extent(curves.flat(), (point) => point[1]);
  const height = Math.max(LEAST_STRIP_HEIGHT, Math.round((1.2 * FULL_HEIGHT) / curves.length));
  return curves.map((_, index) => {
    const isLast = index === curves.length - 1;
    const marginBottom = isLast ? MARGINS.marginBottom : 5;
    return {
      height: height + marginBottom,
      marginTop: 6,
      marginBottom,
      x: isLast ? x : { ...x, axis: null },
      y: {
        ...y,
        domain: [least, most],
        nice: false,
        inset: 3,
        ticks: 2,
        ...(index !== curves.length >> 1 && { label: null }),
      },
    };
  });
}

/** The cart that carries its chain, whose end stops it feels. */
function cartUnder(id: number, result: RunResult): string | undefined {
  const { parent, cart } = result.pendulums.find((pendulum) => pendulum.id === id) ?? {};
  return parent === undefined ? cart : cartUnder(parent, result);
}

function collisionTimesOf(ids: number[], result: RunResult, { fromTime, toTime }: PlotRequest): number[] {
  const carts = new Set(ids.flatMap((id) => cartUnder(id, result) ?? []));
  return result.collisions
    .filter(({ pendulum, otherPendulum, cart }) =>
      cart === undefined ? ids.some((id) => id === pendulum || id === otherPendulum) : carts.has(cart),
    )
    .map(({ time }) => time)
    .filter((time) => time >= fromTime && time <= toTime);
}

function collisionMarks(ids: number[], result: RunResult, request: PlotRequest): Plot.Markish {
  const columnSeconds = (request.toTime - request.fromTime) / COLUMN_COUNT;
  const oneAColumn = new Map(
    collisionTimesOf(ids, result, request).map((time) => [Math.round(time / columnSeconds), time]),
  );
  const { size } = request.units.of('s');
  return Plot.dot(oneAColumn.values(), {
    x: (time: number) => time / size,
    frameAnchor: 'top',
    symbol: TICK_SYMBOL,
    stroke: COLLISION_COLOUR,
    strokeWidth: 1,
  });
}

export function energyPlot(request: PlotRequest): RunPlot {
  const { fromTime, toTime, units } = request;
  const rate = rateFor(request);
  const names = ['kinetic', 'potential', 'in springs', 'total'];
  const traces = names.map(() => new PeakTrace(fromTime, toTime));
  const onSample = ({ time, energy }: Sample) => {
    const { kinetic = 0, potential = 0, spring = 0 } = energy ?? {};
    [kinetic, potential, spring, energy ? heldJoulesOf(energy) : 0].forEach((joules, index) =>
      traces[index].add(time, joules),
    );
  };
  const draw = (result: RunResult) => {
    const joule = { name: 'J', size: 1 };
    const curves = names
      .map((label, index) => ({
        label,
        colour: label === 'total' ? '#222222' : COLOURS[index],
        points: inUnits(traces[index].points(rate), units.of('s'), joule),
      }))
      .filter(({ label, points }) => label !== 'in springs' || points.some((point) => point[1] !== 0));
    const marks = curves.map(({ points, colour }) => lineThrough(points, colour));
    return {
      title: titleOf('Energy', { ...request, ids: result.pendulums.map(({ id }) => id) }, result),
      panels: [{ height: FULL_HEIGHT, x: timeAxisOf(request), y: axisOf(captionOf('energy', joule)), marks }],
      legend: curves,
    };
  };
  return { samplers: [{ rate, fromTime, toTime, pendulums: [], withEnergy: true, onSample }], draw };
}
