// From the text of a question to the steps that work it out, with its names checked against the scene at its start.
import { badInput } from '../../core/basics/errors.js';
import { sceneOf } from '../../core/engine/find-in-world.js';
import type { World } from '../../core/engine/world.js';
import {
  type BinaryOperator,
  type Expression,
  leavesOf,
  STATE_NAMES,
  type StateName,
  type UnaryOperator,
} from '../../core/formula/expression.js';
import { parseFormula, type Scope } from '../../core/formula/parse-formula.js';
import type { BodyId } from '../../core/model/control-loop-types.js';
import { problemOfReading } from '../../core/model/linkage/force-problems.js';

/** One of a formula's operations. `a` and `b` are the places of earlier steps; all steps have one shape, for speed. */
export interface Step {
  kind: UnaryOperator | BinaryOperator | 'number' | 'time' | 'parameter' | 'state';
  a: number;
  b: number;
  value: number;
  name: string;
  body: BodyId;
}

export interface Formula {
  /** With its option, for messages. */
  title: string;
  /** The last gives its value. */
  steps: Step[];
}

const TOTALS = ['max', 'min', 'rms'] as const;

export interface Total {
  kind: (typeof TOTALS)[number];
  of: Formula;
  /** By which the measure reads it, as it would a parameter. */
  name: string;
}

export interface MeasureFormula extends Formula {
  text: string;
  totals: Total[];
}

/** In a measure, when the run ended. */
export const END_TIME = 'time';
const UNNAMED = -1;

export const readFormula = (option: string, text: string, world: World): Formula => read(option, text, world);

export function readMeasure(text: string, world: World, option = '--measure'): MeasureFormula {
  const totals: Total[] = [];
  return { ...read(option, text, world, totals), text, totals };
}

/** Pendulums first. */
export function bodiesIn({ bodies }: World): BodyId[] {
  return [...bodies.pendulumSlots.map((slot) => bodies.rank[slot]), ...[...bodies.rails.values()].map(({ id }) => id)];
}

export const stateText = (state: StateName, id: BodyId): string =>
  `${state}[${typeof id === 'string' && !/^[A-Za-z][\w-]*$/.test(id) ? JSON.stringify(id) : id}]`;

function read(option: string, text: string, world: World, totals?: Total[]): Formula {
  const title = `${option} ${JSON.stringify(text)}`;
  const scene = sceneOf(world);
  const ownersOf = (state: StateName): BodyId[] => {
    const owners = bodiesIn(world).filter((id) => problemOfReading(state, id, scene) === undefined);
    return owners.some((id) => typeof id === 'number') ? owners.filter((id) => typeof id === 'number') : owners;
  };
  const formulaOf = (whole: Expression): Formula => ({ title, steps: stepsOf(whole, (state) => ownersOf(state)[0]) });
  const isOfTheEnd = (name: string) => name === END_TIME || !Object.hasOwn(world.parameters, name);
  const scope: Scope = {
    parameters: [...scene.parameterNames(), ...(totals ? [END_TIME] : [])],
    problemOfReading(state, id) {
      if (id !== UNNAMED) return problemOfReading(state, id, scene);
      const owners = ownersOf(state);
      if (owners.length === 0) return `no body of the scenario has a ${state}`;
      if (owners.length === 1) return undefined;
      return `several bodies have that state; say whose, as in ${stateText(state, owners[0])} or ${stateText(state, owners[1])}`;
    },
    adviceOnUnknownName() {
      const states = STATE_NAMES.filter((state) => ownersOf(state).length > 0);
      return `a formula cannot read it, but only ${[...states, 't', 'pi', ...scope.parameters].join(', ')}`;
    },
    moreFunctions: totals && TOTALS,
    meaningOfCall(called, operand) {
      const kind = TOTALS.find((each) => each === called);
      if (!kind) return undefined;
      if (!totals) return { problem: `${kind}(…) of one value is over a whole run, so only a measure can have it` };
      if (leavesOf(operand).some((leaf) => leaf.kind === 'parameter' && isOfTheEnd(leaf.name)))
        return {
          problem: `${kind}(…) follows a formula through the run, so it cannot hold another such, or time; the running time is t`,
        };
      const name = `#${totals.length}`;
      totals.push({ kind, of: formulaOf(operand), name });
      return { kind: 'parameter', name };
    },
  };
  const expression = parseFormula(text, UNNAMED, scope);
  if ('problem' in expression) throw badInput(`${title} is wrong at ${expression.problem}`);
  return formulaOf(expression);
}

/** A word cut from a text is compared letter by letter, and a key by its address. */
const interned = <Word extends string>(word: Word): Word => Object.keys({ [word]: 0 })[0] as Word;

function stepsOf(whole: Expression, ownerOf: (state: StateName) => BodyId): Step[] {
  const steps: Step[] = [];
  const add = (kind: Step['kind'], { a = -1, b = a, value = NaN, name = '', body = UNNAMED }: Partial<Step>): number =>
    steps.push({ kind: interned(kind), a, b, value, name: interned(name), body }) - 1;
  const visit = (node: Expression): number => {
    if (node.kind === 'unary') return add(node.operator, { a: visit(node.a) });
    if (node.kind === 'binary') return add(node.operator, { a: visit(node.a), b: visit(node.b) });
    if (node.kind !== 'state') return add(node.kind, node);
    return add('state', { name: node.name, body: node.body === UNNAMED ? ownerOf(node.name) : node.body });
  };
  visit(whole);
  return steps;
}
