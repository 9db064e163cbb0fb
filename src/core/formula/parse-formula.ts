// From a formula's text to its expression, or to what is wrong with it and in which column.
import { LIMITS } from '../basics/limits.js';
import { FUNCTIONS_OF_ONE, FUNCTIONS_OF_TWO, STATE_NAMES, type Expression, type StateName } from './expression.js';
import { didYouMean, FUNCTIONS, isAmong, likelyWord, problemOfParameterName } from './names.js';
import { decimalCommaHint, Mistake, syntaxOf, type Name, type Syntax } from './syntax-tree.js';

/** What a scene has for its formulas to name. */
export interface Scope {
  parameters: readonly string[];
  problemOfReading(state: StateName, body: number | string): string | undefined;
  /** What to tell of a name that it lacks, where a new parameter is not the likely cure. */
  adviceOnUnknownName?(): string;
  /** Those that `meaningOfCall` adds. */
  moreFunctions?: readonly string[];
  /** Of a function of one value that the language lacks. */
  meaningOfCall?(name: string, operand: Expression): Expression | { problem: string } | undefined;
}

/** `own` is the body that a bare state belongs to. With no `scope`, every parameter and body is taken to exist. */
export function parseFormula(text: string, own: number | string, scope?: Scope): Expression | { problem: string } {
  try {
    if (text.length > LIMITS.formulaLength) {
      throw new Mistake(LIMITS.formulaLength, `a formula has at most ${LIMITS.formulaLength} characters`);
    }
    return expressionOf(syntaxOf(text), own, scope);
  } catch (error) {
    if (error instanceof Mistake) return { problem: error.message };
    throw error;
  }
}

function expressionOf(syntax: Syntax, own: number | string, scope?: Scope): Expression {
  const of = (operand: Syntax) => expressionOf(operand, own, scope);
  switch (syntax.type) {
    case 'Literal':
      return { kind: 'number', value: syntax.value };
    case 'Identifier':
      return meaningOf(syntax, own, scope);
    case 'UnaryExpression':
      if (syntax.operator === '+') return of(syntax.argument);
      return { kind: 'unary', operator: 'negate', a: of(syntax.argument) };
    case 'BinaryExpression':
      return { kind: 'binary', operator: syntax.operator, a: of(syntax.left), b: of(syntax.right) };
    case 'Call': {
      const { callee, operands } = syntax;
      const operator = callee.name;
      if (isAmong(FUNCTIONS_OF_ONE, operator) && operands.length === 1) {
        return { kind: 'unary', operator, a: of(operands[0]) };
      }
      if (isAmong(FUNCTIONS_OF_TWO, operator) && operands.length === 2) {
        return { kind: 'binary', operator, a: of(operands[0]), b: of(operands[1]) };
      }
      const meant = operands.length === 1 ? scope?.meaningOfCall?.(operator, of(operands[0])) : undefined;
      if (meant && !('problem' in meant)) return meant;
      throw new Mistake(callee.index, meant?.problem ?? problemOfCall(operator, operands.length, syntax.text, scope));
    }
  }
}

function problemOfCall(name: string, operandCount: number, brackets: string, scope?: Scope): string {
  const functions = [...new Set([...FUNCTIONS, ...(scope?.moreFunctions ?? [])])];
  if (functions.includes(name)) {
    const needed = isAmong(FUNCTIONS_OF_TWO, name) ? 2 : 1;
    const hint = operandCount > needed ? decimalCommaHint(brackets) : '';
    return `${name} takes ${needed === 1 ? '1 value' : '2 values'}, not ${operandCount}${hint}`;
  }
  const others = `; to multiply, write ${name} * (…). The functions are ${functions.join(', ')}`;
  if (isAmong(STATE_NAMES, name)) return `${name} is no function; another body's is written ${name}[1]${others}`;
  return `${name} is no function${didYouMean(likelyWord(name, functions)) || others}`;
}

function meaningOf({ name, body, index }: Name, own: number | string, scope?: Scope): Expression {
  const refuse = (problem: string | undefined) => {
    if (problem) throw new Mistake(index, problem);
  };
  if (isAmong(STATE_NAMES, name)) {
    refuse(scope?.problemOfReading(name, body ?? own));
    return { kind: 'state', name, body: body ?? own };
  }
  if (isAmong(FUNCTIONS, name)) refuse(`${name} is a function; write ${name}(…)`);
  if (body !== undefined) {
    const hint = didYouMean(likelyWord(name, STATE_NAMES)) || `; the states are ${STATE_NAMES.join(', ')}`;
    refuse(`${name} is no state of a body${hint}`);
  }
  if (name === 't') return { kind: 'time' };
  if (name === 'pi') return { kind: 'number', value: Math.PI };
  const misnamed = problemOfParameterName(name);
  refuse(misnamed && `${name.slice(0, 64)} cannot be a parameter: ${misnamed}`);
  if (scope && !scope.parameters.includes(name)) {
    const likely = likelyWord(name, [...scope.parameters, ...STATE_NAMES, 'pi', 't']);
    const advice = didYouMean(likely) || `; ${scope.adviceOnUnknownName?.() ?? 'give it a value in parameters'}`;
    refuse(`${name} is an unknown name${advice}`);
  }
  return { kind: 'parameter', name };
}
