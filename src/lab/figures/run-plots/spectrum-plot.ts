// The amplitude of the angle at each frequency.
import * as Plot from '@observablehq/plot';
import { extent, max, mean, range, sum } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import { CM_PER_METRE } from '../../../core/basics/physics/unit-factors.js';
import { TICKS_PER_SECOND } from '../../../core/basics/time.js';
import { TURN_RAD } from '../../../core/basics/physics/unit-factors.js';
import { type Peak, peaksOf, type Spectrum, spectrumOf } from '../../measures/spectrum.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import type { RunResult, Sample } from '../../runs/types.js';
import { axisOf, captionOf, COLOURS, dotsAt, FULL_HEIGHT, lineThrough, MARGINS, PANEL_WIDTH } from '../figure.js';
import type { Point } from '../figure.js';
import { COLUMN_COUNT } from './downsample-peaks.js';
import { legendOf, type PlotRequest, type RunPlot, titleOf } from './run-plot.js';

/** So many are taken at least, which leaves room above what the scenario's numbers foretell. */
const WANTED_SAMPLES = 2 ** 14;
const MOST_SAMPLES = 2 ** 22;
const MOST_RATE_HZ = 1e6;
const SAMPLES_PER_CYCLE = 32;
/** The velocities' power is so many times that of the angles' differences when a cycle has three samples. */
const ALIASED_POWER_RATIO = 1.5;
const MOST_LABELS = 8;
/** What is less than this share of the highest peak does not show. */
const FAINTEST = { linear: 0.01, log: 1e-5 };
const ROUNDING_RAD = 1e-12;
/** Labels slant, so that those of close peaks pass each other. */
const LABEL_PX = { width: 18, height: 64 };

interface Samples {
  angles: number[];
  velocities: number[];
}

/** Of the drives, and of the swings, spins and bounces that the start promises. */
function fastestHertzIn({ scenario }: PlotRequest): number {
  const { pendulums, carts, events } = new LocalEngine(scenario).simulation.scenario;
  const changes = events.flatMap(({ set, addPendulum }) => set ?? addPendulum ?? []);
  const cartChanges = events.flatMap(({ setCart, addCart }) => setCart ?? addCart ?? []);
  const driven = [
    ...[...pendulums, ...changes].flatMap(({ driveFrequency = 0, pumpFrequency = 0 }) => [
      driveFrequency,
      pumpFrequency,
    ]),
    ...[...carts, ...cartChanges].map(({ shakeFrequency = 0 }) => shakeFrequency),
  ];
  const free = pendulums.flatMap(({ gravity, length, angularVelocity, stiffness = 0, mass }) => [
    Math.sqrt((CM_PER_METRE * Math.abs(gravity)) / length),
    Math.abs(angularVelocity),
    mass > 0 ? Math.sqrt(stiffness / mass) : 0,
  ]);
  return Math.max(max(driven) ?? 0, (max(free) ?? 0) / TURN_RAD);
}

export function spectrumPlot(request: PlotRequest): RunPlot {
  const { ids, fromTime, toTime, units, log = [] } = request;
  const seconds = toTime - fromTime;
  const neededRate = Math.max(TICKS_PER_SECOND, SAMPLES_PER_CYCLE * fastestHertzIn(request));
  const rate = Math.min(MOST_RATE_HZ, Math.ceil(Math.max(neededRate, WANTED_SAMPLES / seconds)));
  if (rate * seconds * ids.length > MOST_SAMPLES)
    throw badInput(
      `the spectrum needs ${rate} samples a second, and takes at most ${MOST_SAMPLES} in all; narrow it with --from, --to or --pendulum`,
    );
  const sampled = new Map(ids.map((id): [number, Samples] => [id, { angles: [], velocities: [] }]));
  const onSample = ({ pendulums }: Sample) => {
    for (const { id, angle, angularVelocity } of pendulums) {
      sampled.get(id)?.angles.push(angle);
      sampled.get(id)?.velocities.push(angularVelocity);
    }
  };

  const draw = (result: RunResult) => {
    const unit = units.of('rad');
    const isLog = log.includes('y');
    const areTurning = [...sampled.values()].map(isTurning);
    const spectra = [...sampled].map(([id, samples], index) => {
      requireResolved(id, samples, rate);
      return spectrumOf(samples.angles, rate, areTurning[index]);
    });
    const highest = max(spectra, ({ amplitudes }) => max(amplitudes)) ?? 0;
    const faintest = Math.max(ROUNDING_RAD, highest * FAINTEST[isLog ? 'log' : 'linear']);
    const lastHertz = max(
      spectra,
      (each) => each.stepHertz * each.amplitudes.findLastIndex((value) => value > faintest),
    );
    const topHertz = Math.min(rate / 2, Math.max(1.5 * (lastHertz ?? 0), 10 / seconds));
    const shown = ({ hertz, amplitude }: Peak): Point => [hertz, amplitude / unit.size];
    const curves = spectra.map((spectrum) => curveOf(spectrum, topHertz, request).map(shown));
    const peaks = spectra
      .flatMap((spectrum, index) =>
        peaksOf(spectrum, faintest, MOST_LABELS).map((peak, rank) => ({ ...peak, index, rank })),
      )
      .sort((a, b) => a.rank - b.rank || b.amplitude - a.amplitude);
    const labelled = apart(peaks, curves.flat(), shown, request).slice(0, Math.max(MOST_LABELS, ids.length));
    const decimals = Math.max(0, Math.ceil(Math.log10(20 * seconds)));
    const marks = [
      curves.map((points, index) => lineThrough(points, COLOURS[index])),
      labelled.map((peak): Plot.Markish[] => [
        dotsAt([shown(peak)], COLOURS[peak.index], 5),
        Plot.text([shown(peak)], {
          text: () => `${peak.hertz.toFixed(decimals)} Hz`,
          dx: 3,
          dy: -8,
          rotate: -65,
          textAnchor: 'start',
          fontSize: 12,
          stroke: '#fff',
          fill: '#222',
        }),
      ]),
    ];
    const x = axisOf('Frequency (Hz)', { domain: [0, topHertz], nice: false });
    const y = axisOf(captionOf('amplitude', unit), {
      domain: [0, Math.max(highest, ROUNDING_RAD) / unit.size],
      insetTop: LABEL_PX.height + 12,
      nice: false,
    });
    return {
      title: titleOf('Spectrum', request, result),
      panels: [{ height: FULL_HEIGHT, x, y, marks }],
      legend: legendOf(ids, result).map((entry, index) =>
        areTurning[index] ? { ...entry, note: 'less its steady turning' } : entry,
      ),
    };
  };
  return { samplers: [{ rate, fromTime, toTime, pendulums: ids, onSample }], draw };
}

function isTurning({ angles }: Samples): boolean {
  const [least = 0, most = 0] = extent(angles);
  return most - least > TURN_RAD;
}

/** The velocities are exact, and so tell of a motion that is too fast for the angles to show. */
function requireResolved(id: number, { angles, velocities }: Samples, rate: number): void {
  if (angles.length < SAMPLES_PER_CYCLE)
    throw badInput(`pendulum ${id} is not there for long enough to have a spectrum; see --from, --to and --pendulum`);
  const meanVelocity = mean(velocities) ?? 0;
  const truePower = sum(velocities, (velocity) => (velocity - meanVelocity) ** 2);
  const seenPower = sum(angles.slice(1), (angle, index) => ((angle - angles[index]) * rate - meanVelocity) ** 2);
  if (truePower > ALIASED_POWER_RATIO * seenPower + angles.length * (ROUNDING_RAD * rate) ** 2)
    throw badInput(
      `pendulum ${id} moves too fast for a spectrum from ${rate} samples a second; a shorter time, with --from and --to, is sampled faster`,
    );
}

/** The highest point of each column. On a log scale a column is a bin wide at least, or the window's zeros would show. */
function curveOf({ amplitudes, stepHertz, binHertz }: Spectrum, topHertz: number, { log = [] }: PlotRequest): Peak[] {
  const end = Math.min(amplitudes.length, Math.floor(topHertz / stepHertz) + 1);
  const leastWidth = log.includes('y') ? Math.ceil(binHertz / stepHertz) : 1;
  const curve: Peak[] = [];
  for (let start = log.length > 0 ? Math.ceil(binHertz / stepHertz) : 0; start < end;) {
    const width = Math.max(leastWidth, Math.floor(log.includes('x') ? start / 200 : end / COLUMN_COUNT));
    const column = range(start, Math.min(end, (start += width)));
    const top = column.reduce((best, index) => (amplitudes[index] > amplitudes[best] ? index : best));
    curve.push({ hertz: top * stepHertz, amplitude: amplitudes[top] });
  }
  return curve;
}

/** Those whose labels would not lie on an earlier one's. */
function apart<Each>(peaks: Each[], curve: Point[], pointOf: (peak: Each) => Point, { log = [] }: PlotRequest): Each[] {
  const sidesPx = [PANEL_WIDTH - MARGINS.marginLeft, FULL_HEIGHT - MARGINS.marginBottom];
  const [gapAcross, gapUp] = (['x', 'y'] as const).map((name, axis) => {
    const placeOf = (point: Point) => (log.includes(name) ? Math.log(point[axis]) : point[axis]);
    const [least = 0, most = 1] = extent(curve, placeOf);
    return (p: Each, q: Each) => (Math.abs(placeOf(pointOf(p)) - placeOf(pointOf(q))) * sidesPx[axis]) / (most - least);
  });
  const kept: Each[] = [];
  for (const peak of peaks)
    if (kept.every((other) => gapAcross(peak, other) > LABEL_PX.width || gapUp(peak, other) > LABEL_PX.height))
      kept.push(peak);
  return kept;
}
