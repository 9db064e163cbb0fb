// Gain and phase against frequency, from each input to each output.
import { extent, range } from 'd3-array';
import { badInput } from '../../../core/basics/errors.js';
import { axisOf, capitalised, COLOURS, type Figure, lineThrough, type Point } from '../../figures/figure.js';
import { logAxisOf } from '../../figures/log-axes.js';
import { responseTo } from '../algebra/frequency-response.js';
import { sizeOf } from '../algebra/poles.js';
import { inWords, unitOf } from '../describe.js';
import { briefly, isPosition } from '../names.js';
import type { Complex, LinearModel } from '../types.js';

const POINT_COUNT = 700;
/** Shares of a mode's frequency, on either side of it, at which a sharp peak is looked at. */
const BESIDE_PEAK = [0.0005, 0.001, 0.002, 0.004, 0.008];
const SHARPEST_SHOWN = BESIDE_PEAK[0];

export function bodeFigure(model: LinearModel, hasChosenOutputs: boolean): Figure {
  const { inputs, outputs, states, samplePeriod } = model;
  if (inputs.length === 0)
    throw badInput('--plot bode needs an input: give a body an actuator, or give --input, such as --input 0.torque');
  const isShown = (name: string) => hasChosenOutputs || outputs.length < states.length || isPosition(name);
  const frequencies = frequenciesOf(model);
  const curves = inputs.flatMap((input, column) => {
    const responses = frequencies.map(responseTo(column, model));
    return outputs.flatMap((output, row) => {
      const values = responses.map((response) => response[row]);
      return isShown(output) && values.some((value) => sizeOf(value) > 0) ? { input, output, values } : [];
    });
  });
  if (curves.length === 0) throw badInput('--plot bode has nothing to draw, since no input moves an output');
  if (curves.length > COLOURS.length)
    throw badInput(
      `--plot bode draws at most ${COLOURS.length} curves, not ${curves.length}; choose with --input and --output`,
    );

  const linesOf = (lists: number[][]) =>
    lists.map((list, at) =>
      lineThrough(
        list.map((value, place): Point => [frequencies[place], value]),
        COLOURS[at],
        // Where curves coincide, as phases often do, each shows beside the next.
        1.3 + (Math.min(lists.length, 3) * (lists.length - 1 - at) * 1.1) / lists.length,
      ),
    );
  const gains = curves.map(({ values }) => values.map((value) => 20 * Math.log10(sizeOf(value))));
  const phases = curves.map(({ values }) => phasesInDegrees(values));
  const [least = 0, most = 0] = extent(phases.flat());
  const step = 90 * Math.ceil((most - least + 1) / 720);
  // A phase that is flat still needs an axis, and one that only grazes a tick needs no further one.
  const marginDegrees = most - least < 2 ? 2 : -1;
  const [first, last] = [Math.floor((least - marginDegrees) / step), Math.ceil((most + marginDegrees) / step)];
  const x = logAxisOf(axisOf('Frequency (Hz)'), [frequencies[0], frequencies[frequencies.length - 1]]);
  const phaseAxis = { domain: [first * step, last * step], ticks: range(first, last + 1).map((at) => at * step) };
  const sampling = samplePeriod === undefined ? '' : `, sampled at ${briefly(1 / samplePeriod)} Hz`;
  return {
    title: `Response to ${inputs.length === 1 ? `the ${inWords(inputs[0])}` : 'each input'}${sampling}${model.stability === 'unstable' ? ', about an unstable equilibrium' : ''}`,
    panels: [
      {
        height: 300,
        marginBottom: 8,
        x: { ...x, label: null, tickFormat: () => '' },
        y: axisOf('Gain (dB)', { tickSpacing: 40 }),
        marks: linesOf(gains),
      },
      { height: 270, x, y: axisOf('Phase (°)', { ...phaseAxis, nice: false, inset: 10 }), marks: linesOf(phases) },
    ],
    legend: curves.map(({ input, output }, at) => ({
      colour: COLOURS[at],
      label: capitalised(inWords(output)),
      note:
        inputs.length === 1
          ? `0 dB is 1 ${unitOf(output)} per ${unitOf(input)}`
          : `${unitOf(output)} per ${unitOf(input)}, ${inWords(input)}`,
    })),
  };
}

/** From a decade below the slowest mode to one above the fastest, or to half the rate. */
function frequenciesOf({ modes, samplePeriod }: LinearModel): number[] {
  const [slowest = 1, fastest = 1] = extent(
    modes.filter(({ kind }) => kind !== 'rigid'),
    ({ frequency }) => frequency,
  );
  const most = Math.min(10 ** Math.round(Math.log10(10 * fastest)), 0.499 / (samplePeriod ?? 0));
  const least = 10 ** Math.round(Math.log10(Math.min(slowest / 10, most / 100)));
  const peaks = modes.filter(({ kind }) => kind === 'oscillation');
  const undamped = peaks.filter(({ dampingRatio }) => Math.abs(dampingRatio ?? 0) < SHARPEST_SHOWN);
  return [
    ...range(POINT_COUNT + 1).map((at) => least * (most / least) ** (at / POINT_COUNT)),
    ...peaks
      .flatMap(({ frequency }) =>
        [0, ...BESIDE_PEAK].flatMap((share) => [1 - share, 1 + share].map((factor) => factor * frequency)),
      )
      .filter((hertz) => hertz < most),
  ]
    .filter((hertz) => undamped.every(({ frequency }) => Math.abs(hertz / frequency - 1) > SHARPEST_SHOWN / 2))
    .sort((p, q) => p - q);
}

/** Without jumps of a whole turn, and starting between −225° and 135°. */
function phasesInDegrees(values: Complex[]): number[] {
  let last = -45;
  return values.map(({ real, imaginary }) => {
    const degrees = (Math.atan2(imaginary, real) * 180) / Math.PI;
    return (last = degrees - 360 * Math.round((degrees - last) / 360));
  });
}
