// A linear model for a person to read.
import { describeMode, unitOf } from '../../lab/linear/describe.js';
import { briefly, isSpeed } from '../../lab/linear/names.js';
import type { LinearModel, Mode } from '../../lab/linear/types.js';
import { alignColumns, table } from '../../lab/text-tables.js';
import { warningLines } from '../output/format-reports.js';

/** Larger matrices are wider than a terminal. */
const MOST_PRINTED_STATES = 8;
const MOST_IN_SHAPE = 6;
const DEGREES_PER_RAD = 180 / Math.PI;

const STABILITY = {
  stable: 'stable: small motions die away',
  neutral: 'neutral: no mode grows, but not all die away',
  undecided: 'at a fold or a critical gain: the linear model cannot decide whether it is stable',
  unstable: 'unstable: a small motion grows',
};

const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

export function summaryOf(model: LinearModel): string[] {
  const { formulas, warnings } = model;
  return [
    ...pointLines(model),
    ...(formulas.length > 0
      ? [`The formulas of ${formulas.join(', ')} are part of the model; --without-forces leaves them out.`]
      : []),
    '',
    'Modes',
    ...indented(modeLines(model.modes)),
    '',
    ...controlLines(model),
    ...warningLines(warnings),
  ];
}

function pointLines({ equilibrium, stability, rates, states }: LinearModel): string[] {
  const heading = !stability
    ? 'About the start, which is no equilibrium: the rates below add to A·x + B·u, and the modes hold only for an instant'
    : `${rates ? 'The start is an equilibrium, and' : 'The equilibrium nearest the start is'} ${STABILITY[stability]}`;
  const listed = states.filter((name) => !stability || !isSpeed(name) || equilibrium[name] !== 0);
  const rows = listed.map((name) => {
    const [value, unit] = [equilibrium[name], unitOf(name)];
    const degrees = unit === 'rad' && value !== 0 ? ` (${briefly(value * DEGREES_PER_RAD, 6)}°)` : '';
    const change = rates && !stability ? [`changes by ${briefly(rates[name], 6)} a second`] : [];
    return [name, `${briefly(value, 6)} ${unit}${degrees}`, ...change];
  });
  return [heading, ...indented(alignColumns(rows))];
}

function modeLines(modes: Mode[]): string[] {
  const rows = modes.map((mode, at) => {
    const { real, imaginary } = mode.eigenvalue;
    const pair = `${real === 0 ? '' : `${briefly(real, 5)} `}± ${briefly(imaginary, 5)}i`;
    return [at + 1, describeMode(mode, 6), imaginary === 0 ? briefly(real, 5) : pair, shapeText(mode)];
  });
  return alignColumns([['', 'motion', 'eigenvalue (1/s)', 'shape'], ...rows]);
}

function shapeText({ shape, phase }: Mode): string {
  const moving = Object.keys(shape).filter((name) => Math.abs(shape[name]) >= 0.0005);
  const largest = moving.toSorted((p, q) => Math.abs(shape[q]) - Math.abs(shape[p])).slice(0, MOST_IN_SHAPE);
  const entries = moving
    .filter((name) => largest.includes(name))
    .map((name) => {
      const degrees = Math.round(phase[name] * DEGREES_PER_RAD);
      return `${name} ${briefly(shape[name], 3)}${degrees === 0 ? '' : ` at ${degrees}°`}`;
    });
  return [...entries, ...(moving.length > largest.length ? ['…'] : [])].join(', ');
}

function controlLines(model: LinearModel): string[] {
  const { states, inputs, outputs, modes, A, B, samplePeriod } = model;
  const seen = outputs.length < states.length ? [verdict(modes, 'observable', outputs)] : [];
  const sampling =
    samplePeriod === undefined ? '' : `, from one sample to the next, ${briefly(samplePeriod, 10)} s later`;
  const rows = states.map((name, at) => [name, ...[...A[at], ...B[at]].map((value) => briefly(value, 6))]);
  const heading = ['', ...states.map((_, at) => `x${at + 1}`), ...inputs.map((_, at) => `u${at + 1}`)];
  const matrices =
    states.length > MOST_PRINTED_STATES
      ? [`--json gives A, B, C and D${sampling}.`]
      : [`A and B in SI units${sampling}. The columns are the states, then the inputs`, ...table([heading, ...rows])];
  if (inputs.length === 0)
    return [
      'It has no input. To see whether it can be controlled, give a body an actuator, or give --input.',
      ...seen,
      ...(samplePeriod === undefined ? [] : ['', ...matrices]),
    ];
  return [verdict(modes, 'controllable', inputs), ...seen, '', ...matrices];
}

function verdict(modes: Mode[], quality: 'controllable' | 'observable', names: string[]): string {
  const from = `${quality} from ${names.join(', ') || 'no output'}`;
  const missed = modes.filter((mode) => !mode[quality]);
  if (missed.length === 0) return `It is ${from}.`;
  const numbers = missed.map((mode) => `mode ${modes.indexOf(mode) + 1} (${describeMode(mode)})`).join(', ');
  const isHarmless = missed.every(({ eigenvalue }) => eigenvalue.real < 0);
  const lesser = quality === 'controllable' ? 'stabilisable' : 'detectable';
  return `It is not ${from}: ${numbers} cannot be ${quality === 'controllable' ? 'controlled' : 'seen'}.${isHarmless ? ` That dies away by itself, so it is ${lesser}.` : ''}`;
}
