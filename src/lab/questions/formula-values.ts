// A formula's value at a moment of the present legs. Looking cuts none of them.
import { refusal } from '../../core/basics/errors.js';
import { Motion } from '../../core/basics/physics/body-motion.js';
import { power } from '../../core/basics/physics/elementary-functions.js';
import { secondsOf } from '../../core/basics/time.js';
import { bobAt } from '../../core/basics/physics/vector.js';
import type { World } from '../../core/engine/world.js';
import type { StateName } from '../../core/formula/expression.js';
import { describeBody } from '../../core/model/control-loop-types.js';
import { SMOOTH_VALUES } from '../../core/parts/formula/smooth-functions.js';
import type { Formula, Step } from './read-formulas.js';

/** Whose motion is asked about. */
export interface Subject {
  world: World;
  /** Added to a pendulum's id, where many runs fly side by side in one world. */
  idShift: number;
}

const motion = new Motion();

export const timeAt = ({ now }: World, seconds: number): number => secondsOf({ tick: now.tick, thirds: 0 }) + seconds;

export function slotOf({ world, idShift }: Subject, { body }: Step, { title }: Formula): number {
  const slot = typeof body === 'string' ? world.bodies.carriageOf(body) : world.bodies.slotOf(body + idShift);
  if (slot !== undefined) return slot;
  throw refusal(`${title} reads ${describeBody(body)}, which is no longer there at ${secondsOf(world.now)} s`);
}

function stateAt({ bodies }: World, slot: number, name: StateName, seconds: number): number {
  if (name === 'angle' || name === 'position') return bodies.motionAt(slot, seconds, motion).angle;
  if (name === 'angularVelocity' || name === 'velocity') return bodies.motionAt(slot, seconds, motion).velocity;
  const readings: Partial<Record<StateName, number>> | undefined = bodies.assemblyOf(slot)?.readingsAt(slot, seconds);
  const reading = readings?.[name];
  if (reading !== undefined) return reading;
  const length = bodies.given.length[slot];
  if (name === 'x' || name === 'y') return bobAt(bodies.motionAt(slot, seconds, motion), length)[name];
  // A winch that has yet to move is left out of the mechanism.
  return name === 'length' ? length : name === 'hoistSpeed' ? 0 : NaN;
}

/** For a step that has operands. */
export function operate(kind: Step['kind'], a: number, b: number): number {
  // prettier-ignore
  switch (kind) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    case '/': return a / b;
    case '^': return power(a, b);
    case 'negate': return -a;
    case 'abs': return Math.abs(a);
    case 'sign': return Math.sign(a);
    case 'sqrt': return Math.sqrt(a);
    case 'min': return Math.min(a, b);
    case 'max': return Math.max(a, b);
    default: return SMOOTH_VALUES[kind as keyof typeof SMOOTH_VALUES](a);
  }
}

/** Of every step, so many seconds into the tick. */
export function valuesAt(
  formula: Formula,
  subject: Subject,
  seconds: number,
  named = subject.world.parameters,
): number[] {
  const { world } = subject;
  const values: number[] = [];
  for (const step of formula.steps) {
    const { kind, a, b, name } = step;
    if (a >= 0) values.push(operate(kind, values[a], values[b]));
    else if (kind === 'state') values.push(stateAt(world, slotOf(subject, step, formula), name as StateName, seconds));
    else if (kind === 'parameter') values.push(named[name]);
    else values.push(kind === 'time' ? timeAt(world, seconds) : step.value);
  }
  return values;
}

export const valueAt = (
  formula: Formula,
  subject: Subject,
  seconds: number,
  named = subject.world.parameters,
): number => valuesAt(formula, subject, seconds, named)[formula.steps.length - 1] + 0;
