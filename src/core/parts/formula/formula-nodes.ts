// The operations of a formula. Each knows its value in a pose, and its series. A program has only + − × ÷ and √, so a
// function's value at the start of a piece is worked out here and handed to it, and the chain rule gives the rest.
import { Motion } from '../../basics/physics/body-motion.js';
import { wholePower } from '../../basics/physics/elementary-functions.js';
import { TICKS_PER_SECOND } from '../../basics/time.js';
import type { StateName } from '../../formula/expression.js';
import { minus, negative, over, plus, squared, times } from '../../series/operations/arithmetic.js';
import { Integral } from '../../series/operations/calculus.js';
import { ONE, ZERO } from '../../series/operations/constants.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Series } from '../../series/series.js';
import type { Coordinate } from '../coordinates/coordinate.js';
import type { Equations } from '../part.js';
import { LanePose, type Pose } from '../pose.js';

export interface Node {
  readonly topology: string;
  /** In a flight it also sets its inputs. The signs in the lane are kept, unless they are `toBeGuessed`. */
  valueIn(pose: Pose, toBeGuessed: boolean): number;
  seriesIn(equations: Equations): Series;
}

/** Leaves the value there too, if the pose is a flight's. */
export function handOver(pose: Pose, port: InputPort, value: number): number {
  if (pose instanceof LanePose) pose.lane.set(port, value);
  return value;
}

export function constantNode(value: number, ports: Ports): Node {
  const port = ports.input(value);
  return { topology: '#', valueIn: () => value, seriesIn: (equations) => equations.number(port) };
}

export function timeNode(ports: Ports): Node {
  const port = ports.input();
  return {
    topology: 't',
    valueIn: (pose) => handOver(pose, port, pose.tick / TICKS_PER_SECOND + pose.atSeconds),
    seriesIn: (equations) => new Integral(equations.number(port), ONE),
  };
}

const tip = new Motion();

export function stateNode(name: StateName, body: Coordinate, ports: Ports): Node {
  const { index } = body;
  const node = (valueIn: Node['valueIn'], seriesIn: Node['seriesIn']): Node => ({
    topology: `${name}[${index}]`,
    valueIn,
    seriesIn,
  });
  if (name === 'angle' || name === 'position')
    return node(
      (pose) => pose.positionOf(body),
      (equations) => equations.limb(index).position,
    );
  if (name === 'angularVelocity' || name === 'velocity')
    return node(
      (pose) => pose.speedOf(body),
      (equations) => equations.limb(index).speed,
    );
  if (name === 'x' || name === 'y')
    return node(
      (pose) => pose.tipOf(body, tip)[name === 'x' ? 'pivotX' : 'pivotY'],
      (equations) => equations.limb(index).tip[name],
    );
  // A pendulum has a hoist only once that has been told to move.
  const steady = name === 'length' ? body.length : 0;
  const port = ports.input(steady);
  return node(
    (pose) => body.readingsIn(pose)?.[name] ?? steady,
    (equations) =>
      equations.published(index, name) === ZERO ? equations.number(port) : equations.published(index, name),
  );
}

export const ARITHMETIC = {
  '+': { value: (a: number, b: number) => a + b, series: plus },
  '-': { value: (a: number, b: number) => a - b, series: minus },
  '*': { value: (a: number, b: number) => a * b, series: times },
  '/': { value: (a: number, b: number) => a / b, series: over },
};

export function arithmeticNode(operator: keyof typeof ARITHMETIC, a: Node, b: Node): Node {
  const { value, series } = ARITHMETIC[operator];
  return {
    topology: `(${a.topology}${operator}${b.topology})`,
    valueIn: (pose, toBeGuessed) => value(a.valueIn(pose, toBeGuessed), b.valueIn(pose, toBeGuessed)),
    seriesIn: (equations) => series(a.seriesIn(equations), b.seriesIn(equations)),
  };
}

export function negativeNode(a: Node): Node {
  return {
    topology: `(-${a.topology})`,
    valueIn: (pose, toBeGuessed) => -a.valueIn(pose, toBeGuessed),
    seriesIn: (equations) => negative(a.seriesIn(equations)),
  };
}

/** For an exponent from 1 up. */
export function wholePowerNode(base: Node, exponent: number): Node {
  const raised = (series: Series, left: number): Series => {
    if (left === 1) return series;
    const even = raised(squared(series), Math.floor(left / 2));
    return left % 2 === 0 ? even : times(even, series);
  };
  return {
    topology: `${base.topology}^${exponent}`,
    valueIn: (pose, toBeGuessed) => wholePower(base.valueIn(pose, toBeGuessed), exponent),
    seriesIn: (equations) => raised(base.seriesIn(equations), exponent),
  };
}
