// Plots with no axis of time: the phase plane, the bobs' paths, and the Poincaré section.
import { extent } from 'd3-array';
import { axisOf, captionOf, COLOURS, domainOf, dotsAt, lineThrough } from '../figure.js';
import { orbitWithGaps } from '../jumps.js';
import { GAP, MARGINS, PANEL_WIDTH, type Point } from '../figure.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { requireSections } from '../../runs/poincare-sections.js';
import type { RunResult, Sample, Sampler } from '../../runs/types.js';
import { badInput } from '../../../core/basics/errors.js';
import { TICKS_PER_SECOND } from '../../../core/basics/time.js';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';
import { inUnits, legendOf, type PlotRequest, type RunPlot, titleOf } from './run-plot.js';

const HEIGHT = 620;
/** For each curve, as far as that is between the two rates. */
const WANTED_POINTS = 12_000;
const MOST_RATE_HZ = 1000;
const MOST_POINTS = 500_000;
const FEW_DOTS = 300;
const PEG_COLOUR = '#222222';

type Bob = Sample['pendulums'][number];

function requireFewPoints(count: number): void {
  if (count > MOST_POINTS)
    throw badInput(
      `the plot would have ${count} points or more, and takes at most ${MOST_POINTS}; narrow it with --from, --to or --pendulum`,
    );
}

/** A point for each pendulum and sample. */
function collect({ ids, fromTime, toTime }: PlotRequest, rate: Sampler['rate'], pointOf: (bob: Bob) => Point) {
  const curves = new Map(ids.map((id): [number, Point[]] => [id, []]));
  let count = 0;
  const onSample = ({ pendulums }: Sample) => {
    for (const bob of pendulums) curves.get(bob.id)?.push(pointOf(bob));
    // An event may have raised a drive's frequency.
    if (rate === 'drive-cycle') requireFewPoints((count += pendulums.length));
  };
  return { curves, samplers: [{ rate, fromTime, toTime, pendulums: ids, onSample }] };
}

function smoothly({ ids, fromTime, toTime }: PlotRequest): number {
  const rate = Math.min(MOST_RATE_HZ, Math.max(TICKS_PER_SECOND, WANTED_POINTS / (toTime - fromTime)));
  requireFewPoints(Math.floor(rate * (toTime - fromTime)) * ids.length);
  return rate;
}

const phasePointOf = ({ angle, angularVelocity }: Bob): Point => [angle, angularVelocity];

/** Within a turn of hanging down. A swing stays in one piece, even if it passes the top. */
function withinATurn(points: Point[]): Point[] {
  const [least = 0, most = 0] = extent(points, ([angle]) => angle);
  const middle = (least + most) / 2;
  const isSwing = most - least < 2 * Math.PI;
  return points.map(([angle, rate]) => [isSwing ? angle - middle + wrappedAngle(middle) : wrappedAngle(angle), rate]);
}

function phaseAxes({ units }: PlotRequest, curves: Point[][]) {
  const captions = [captionOf('angle', units.of('rad')), captionOf('angular velocity', units.of('rad/s'))];
  const [x, y] = captions.map((caption, axis) =>
    axisOf(caption, { domain: domainOf(curves.flat().map((point) => point[axis])) }),
  );
  return { x, y, inset: 8 };
}

export function phasePlot(request: PlotRequest): RunPlot {
  const { curves, samplers } = collect(request, smoothly(request), phasePointOf);
  const draw = (result: RunResult) => {
    const orbits = [...curves.values()].map(withinATurn).map((points) => {
      const cutAtTheTop = points.flatMap((point, at): Point[] =>
        at > 0 && Math.abs(point[0] - points[at - 1][0]) > Math.PI ? [GAP, point] : [point],
      );
      return inUnits(orbitWithGaps(cutAtTheTop), request.units.of('rad'), request.units.of('rad/s'));
    });
    const marks = orbits.map((points, index) => lineThrough(points, COLOURS[index], 1));
    const panels = [{ height: HEIGHT, ...phaseAxes(request, orbits), marks }];
    return { title: titleOf('Phase portrait', request, result), panels, legend: legendOf(request.ids, result) };
  };
  return { samplers, draw };
}

export function sectionPlot(request: PlotRequest): RunPlot {
  const { scenario, areIdsChosen, fromTime, toTime } = request;
  const atStart = [...requireSections(new LocalEngine(scenario).simulation, areIdsChosen ? request.ids : undefined)];
  const idsAtStart = atStart.flatMap(([, members]) => members).sort((a, b) => a - b);
  // An event may give any of the others a frequency.
  const wantedIds = [...new Set([...idsAtStart, ...request.ids])].slice(0, COLOURS.length);
  const countAt = ([hertz, members]: [number, number[]]) =>
    Math.floor(hertz * (toTime - fromTime)) * members.filter((id) => wantedIds.includes(id)).length;
  requireFewPoints(atStart.reduce((sum, section) => sum + countAt(section), 0));
  const { curves, samplers } = collect({ ...request, ids: wantedIds }, 'drive-cycle', phasePointOf);
  const draw = (result: RunResult) => {
    const ids = wantedIds.filter((id) => areIdsChosen || idsAtStart.includes(id) || curves.get(id)?.length);
    const sections = ids.map((id) =>
      inUnits(withinATurn(curves.get(id) ?? []), request.units.of('rad'), request.units.of('rad/s')),
    );
    const marks = sections.map((points, index) => dotsAt(points, COLOURS[index], points.length > FEW_DOTS ? 2 : 7));
    const title = `${titleOf('Poincaré section', { ...request, ids }, result)}: once a drive cycle`;
    return {
      title,
      panels: [{ height: HEIGHT, ...phaseAxes(request, sections), marks }],
      legend: legendOf(ids, result),
    };
  };
  return { samplers, draw };
}

export function pathPlot(request: PlotRequest): RunPlot {
  const { curves, samplers } = collect(request, smoothly(request), ({ x, y }) => [x, y]);
  const draw = (result: RunResult) => {
    const unit = request.units.of('cm');
    const paths = [...curves.values()].map((points) => inUnits(points, unit, unit));
    const pegs = inUnits(
      (request.scenario.pegs ?? []).map(({ x = 0, y = 0 }): Point => [x, y]),
      unit,
      unit,
    );
    const [x, y] = toScale([...paths.flat(), ...pegs]).map((domain, axis) =>
      axisOf(captionOf(['horizontal position', 'height'][axis], unit), { domain, nice: false }),
    );
    const marks = paths.map((points, index) => lineThrough(orbitWithGaps(points), COLOURS[index], 1));
    return {
      title: titleOf('Path', request, result),
      panels: [{ height: HEIGHT, x, y, marks: pegs.length > 0 ? [...marks, dotsAt(pegs, PEG_COLOUR, 7)] : marks }],
      legend: [
        ...legendOf(request.ids, result),
        ...(pegs.length > 0 ? [{ colour: PEG_COLOUR, label: 'pegs, at the start' }] : []),
      ],
    };
  };
  return { samplers, draw };
}

/** The domains of x and y that hold the points, and keep a circle round. */
function toScale(points: Point[]): [number, number][] {
  const pixels = [
    PANEL_WIDTH - MARGINS.marginLeft - MARGINS.marginRight,
    HEIGHT - MARGINS.marginTop - MARGINS.marginBottom,
  ];
  const extents = pixels.map((_, axis) => extent(points, (point) => point[axis]).map((end) => end ?? 0));
  const perPixel = 1.06 * Math.max(...extents.map(([least, most], axis) => (most - least) / pixels[axis])) || 0.01;
  return extents.map(([least, most], axis) => {
    const [middle, half] = [(least + most) / 2, (perPixel * pixels[axis]) / 2];
    return [middle - half, middle + half];
  });
}
