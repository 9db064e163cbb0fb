// The modes of one mechanism's model.
import { Matrix } from 'ml-matrix';
import { type Pole, sizeOf, spectrumOf } from './algebra/poles.js';
import { reachTest } from './algebra/reach.js';
import { isPosition, isSpeed } from './names.js';
import type { Complex, LinearModel, Mode } from './types.js';

/** Of a shape's largest entry. */
const ROUNDING_SHARE = 1e-11;
/** rad or m for each ampere. A mode that moves less is a coil's. */
const LEAST_MOTION = 1e-3;

/** One mechanism's share of a model. */
export interface Block {
  states: string[];
  inputs: string[];
  a: Matrix;
  b: Matrix;
}

export function modesOf(
  { states, a, b }: Block,
  outputs: readonly string[],
): { modes: Mode[]; eigenvalues: Complex[] } {
  const { poles, zeroCount } = spectrumOf(a);
  const seen = states.flatMap((name, at) => (outputs.includes(name) ? at : []));
  const isControllable = reachTest(a, b);
  const isObservable =
    seen.length === states.length
      ? () => true
      : reachTest(a.transpose(), Matrix.eye(a.rows).selection([...states.keys()], seen));
  const modes = poles.map(({ value, vector }): Mode => {
    const size = sizeOf(value);
    return {
      kind: size === 0 ? 'rigid' : value.imaginary > 0 ? 'oscillation' : value.real < 0 ? 'decay' : 'growth',
      frequency: size / (2 * Math.PI),
      dampingRatio: size === 0 ? null : -value.real / size + 0,
      eigenvalue: value,
      ...shapeOf(states, vector),
      controllable: isControllable(value),
      observable: isObservable(value),
    };
  });
  const moving = poles.flatMap(({ value }) => (sizeOf(value) > 0 ? value : []));
  const eigenvalues = [
    ...Array.from({ length: zeroCount }, () => ({ real: 0, imaginary: 0 })),
    ...moving.flatMap((value) => (value.imaginary > 0 ? [value, { ...value, imaginary: -value.imaginary }] : value)),
  ];
  return { modes, eigenvalues };
}

/** Scaled so that the first of the largest motions is 1. */
function shapeOf(states: string[], vector: Pole['vector']): Pick<Mode, 'shape' | 'phase'> {
  const entries = states.flatMap((name, at) => {
    const [real, imaginary] = vector.getRow(at);
    return isSpeed(name) ? [] : { name, size: Math.hypot(real, imaginary), angle: Math.atan2(imaginary, real) };
  });
  const largestOf = (some: typeof entries) =>
    some.reduce((top, next) => (next.size > top.size * (1 + ROUNDING_SHARE) ? next : top));
  const [motion, any] = [largestOf(entries.filter(({ name }) => isPosition(name))), largestOf(entries)];
  const unit = motion.size > LEAST_MOTION * any.size ? motion : any;
  const [shape, phase]: Record<string, number>[] = [{}, {}];
  for (const { name, size, angle } of entries) {
    const halfTurns = Math.round((angle - unit.angle) / Math.PI);
    const lead = angle - unit.angle - halfTurns * Math.PI;
    const isStill = size <= ROUNDING_SHARE * unit.size;
    shape[name] = isStill ? 0 : ((-1) ** halfTurns * size) / unit.size;
    phase[name] = isStill || Math.abs(lead) * size <= ROUNDING_SHARE * unit.size ? 0 : lead;
  }
  return { shape, phase };
}

export function stabilityOf(modes: readonly Mode[], isDegenerate: boolean): NonNullable<LinearModel['stability']> {
  if (modes.some(({ eigenvalue }) => eigenvalue.real > 0)) return 'unstable';
  if (isDegenerate) return 'undecided';
  return modes.every(({ eigenvalue }) => eigenvalue.real < 0) ? 'stable' : 'neutral';
}
