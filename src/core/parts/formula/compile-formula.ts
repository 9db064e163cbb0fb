// From an expression to its nodes. What depends on numbers and parameters alone is worked out here, and is then data.
import { power } from '../../basics/physics/elementary-functions.js';
import type { BinaryOperator, Expression, UnaryOperator } from '../../formula/expression.js';
import type { Ports } from '../../series/program-inputs-outputs.js';
import type { Coordinate } from '../coordinates/coordinate.js';
import type { Guard } from '../part.js';
import { SignSwitch } from '../sign-switch.js';
import {
  ARITHMETIC,
  arithmeticNode,
  constantNode,
  negativeNode,
  stateNode,
  timeNode,
  wholePowerNode,
  type Node,
} from './formula-nodes.js';
import { Argument, HALF_WAY, RootNode, SMOOTH_VALUES, smoothNode, strideOf, waveNode } from './smooth-functions.js';
import { choiceNode, Relay, signNode } from './switching-functions.js';

/** What a formula's names stand for. */
export interface Scope {
  parameters: Readonly<Record<string, number>>;
  coordinateOf(body: number | string): Coordinate;
}

/** Beyond this, a whole exponent is treated like any other, and needs a base that is not negative. */
const MOST_WHOLE_EXPONENT = 1024;

const UNARY: Record<UnaryOperator, (a: number) => number> = {
  ...SMOOTH_VALUES,
  negate: (a) => -a,
  sqrt: Math.sqrt,
  abs: Math.abs,
  sign: Math.sign,
};

function binaryValue(operator: BinaryOperator, a: number, b: number): number {
  if (operator === 'min' || operator === 'max') return Math[operator](a, b);
  return operator === '^' ? power(a, b) : ARITHMETIC[operator].value(a, b);
}

export class CompiledFormula {
  readonly root: Node;
  readonly guards: Guard[] = [];
  readonly relays: Relay[] = [];
  readonly strides: Argument[] = [];
  /** Its operations that vary. */
  size = 0;

  constructor(
    expression: Expression,
    private readonly scope: Scope,
    private readonly ports: Ports,
  ) {
    this.root = this.nodeOf(this.compiled(expression));
  }

  private compiled(expression: Expression): Node | number {
    switch (expression.kind) {
      case 'number':
        return expression.value;
      case 'parameter':
        return this.scope.parameters[expression.name];
      case 'time':
        return timeNode(this.ports);
      case 'state':
        return stateNode(expression.name, this.scope.coordinateOf(expression.body), this.ports);
      case 'unary': {
        const a = this.compiled(expression.a);
        return typeof a === 'number' ? UNARY[expression.operator](a) : this.unary(expression.operator, a);
      }
      case 'binary': {
        const [a, b] = [this.compiled(expression.a), this.compiled(expression.b)];
        if (typeof a === 'number' && typeof b === 'number') return binaryValue(expression.operator, a, b);
        return this.binary(expression.operator, a, b);
      }
    }
  }

  private unary(operator: UnaryOperator, a: Node): Node {
    const { ports } = this;
    this.size++;
    if (operator === 'negate') return negativeNode(a);
    if (operator === 'sqrt') return this.raised(a, 0.5);
    if (operator === 'sin' || operator === 'cos') return waveNode(operator, a, ports);
    if (operator === 'abs') return signNode(operator, a, added(this.guards, new SignSwitch(ports)));
    if (operator === 'sign') return signNode(operator, a, added(this.guards, added(this.relays, new Relay(ports))));
    return smoothNode(operator, added(this.strides, new Argument(a, strideOf(operator), ports)), ports);
  }

  private binary(operator: BinaryOperator, a: Node | number, b: Node | number): Node {
    const { ports } = this;
    this.size++;
    if (operator === '^') {
      if (typeof b === 'number') return this.raised(this.nodeOf(a), b);
      return this.unary('exp', this.binary('*', b, typeof a === 'number' ? UNARY.log(a) : this.unary('log', a)));
    }
    const [first, second] = [this.nodeOf(a), this.nodeOf(b)];
    if (operator === 'min' || operator === 'max')
      return choiceNode(operator, first, second, added(this.guards, new SignSwitch(ports)));
    const isDivisor = operator === '/' && typeof b !== 'number';
    return arithmeticNode(
      operator,
      first,
      isDivisor ? added(this.strides, new Argument(second, HALF_WAY, ports)) : second,
    );
  }

  private raised(base: Node, exponent: number): Node {
    if (exponent < 0) return this.binary('/', 1, this.raised(base, -exponent));
    // Not just 1, since the base may have guards.
    if (exponent === 0) return this.binary('+', 1, this.binary('*', 0, base));
    if (Number.isInteger(exponent) && exponent <= MOST_WHOLE_EXPONENT) return wholePowerNode(base, exponent);
    return added(this.guards, added(this.strides, new RootNode(base, exponent, this.ports)));
  }

  private nodeOf(compiled: Node | number): Node {
    return typeof compiled === 'number' ? constantNode(compiled, this.ports) : compiled;
  }
}

function added<Item>(list: NoInfer<{ push(item: Item): number }>, item: Item): Item {
  list.push(item);
  return item;
}
