// jsep reads JavaScript's expressions. This narrows it to a formula's, and adds `^` and `state[body]`.
// It is done in a subclass, since jsep's settings and hooks are shared by everything in a process that uses it.
import jsep from 'jsep';
import { LIMITS } from '../basics/limits.js';
import { didYouMean, FUNCTIONS, isAmong, likelyWord } from './names.js';

export class Mistake extends Error {
  /** `index` counts from 0. */
  constructor(index: number, what: string) {
    super(`column ${index + 1}: ${what}`);
  }
}

export interface Name {
  type: 'Identifier';
  name: string;
  index: number;
  body?: number | string;
}

export type Syntax =
  | Name
  | { type: 'Literal'; value: number }
  | { type: 'Call'; callee: Name; operands: Syntax[]; text: string }
  | { type: 'UnaryExpression'; operator: '+' | '-'; argument: Syntax }
  | { type: 'BinaryExpression'; operator: '+' | '-' | '*' | '/' | '^'; left: Syntax; right: Syntax };

/** jsep exports its class, but gives it no type. */
interface Parser {
  readonly expr: string;
  readonly char: string;
  index: number;
  throwError(message: string): never;
  gobbleSpaces(): void;
  gobbleBinaryExpression(): Syntax;
  gobbleBinaryOp(): string | false;
  gobbleToken(): Syntax;
  gobbleTokenProperty(node: Syntax): Syntax;
  gobbleGroup(): Syntax;
  gobbleNumericLiteral(): { type: 'Literal'; value: number };
  gobbleStringLiteral(): { value: string };
}
const { Jsep } = jsep as unknown as { Jsep: new (text: string) => Parser };

const DECIMAL_COMMA = 'a number has a decimal point, as in 0.5, and no comma';

export const decimalCommaHint = (text: string): string => (/\d,\d/.test(text) ? `; ${DECIMAL_COMMA}` : '');

const DEGREES = /^(deg(rees?)?\b|°)/;
const OTHER_UNITS = /^(rad|[cm]?m|m?s|Hz|rpm|kg|[NJVA])$/;

function hintOfSign(sign: string): string {
  if (sign === '.') return '; write a function as sin(angle), and a state as angle[1]';
  if (!/^[<>]/.test(sign)) return didYouMean(likelyWord(sign));
  const difference = sign.startsWith('>') ? 'a - b' : 'b - a';
  return `; for a ${sign} b write ${difference}, which is then above 0. A switch is made with sign, min or max`;
}

class FormulaParser extends Jsep {
  private depth = 0;
  private lastName = '';

  readAll(): Syntax {
    const whole = this.gobbleBinaryExpression();
    if (this.char === ')') this.throwError('this ) closes nothing');
    if (this.char) this.refuseComma();
    return whole;
  }

  override throwError(message: string): never {
    throw new Mistake(this.index, message);
  }

  /** A sign reads its operand through here, so -x^2 is -(x^2); and so does a power, so a^b^c is a^(b^c). */
  override gobbleToken(): Syntax {
    this.gobbleSpaces();
    if (this.depth++ > LIMITS.formulaDepth) {
      this.throwError(`brackets, signs and powers may be at most ${LIMITS.formulaDepth} deep`);
    }
    if (!/[\w.(+-]/.test(this.char)) this.refuseAsOperand();
    let token = /[A-Za-z_]/.test(this.char) ? this.gobbleNamed() : super.gobbleToken();
    this.gobbleSpaces();
    if (this.take('^')) token = { type: 'BinaryExpression', operator: '^', left: token, right: this.gobbleToken() };
    this.depth--;
    return token;
  }

  override gobbleBinaryOp(): string | false {
    this.gobbleSpaces();
    if (['', ')', ','].includes(this.char)) return false;
    if (this.ahead(/^[-+*/](?<!\*(?=\*))/)) return super.gobbleBinaryOp();
    const number = /(?<![\w.])[\d.]+$/.exec(this.before())?.[0];
    if (number && this.ahead(DEGREES)) this.throwError(`formulas take no units; write ${number}*pi/180`);
    const next = this.ahead(/^(\w[\w.]*|\()/);
    if (!next) this.refuseSign();
    const isBare = isAmong(FUNCTIONS, this.lastName) && this.before().endsWith(this.lastName);
    const ofUnits = number && OTHER_UNITS.test(next) ? 'formulas take no units, and ' : '';
    const advice = isBare ? `write ${this.lastName}(${next})` : `${ofUnits}to multiply, write *`;
    this.throwError(`${isBare ? 'brackets are' : 'an operator is'} missing before ${next}; ${advice}`);
  }

  /** Only a name is called or indexed. */
  override gobbleTokenProperty(node: Syntax): Syntax {
    return node;
  }

  override gobbleGroup(): Syntax {
    const opened = this.index++;
    const inside = this.gobbleBinaryExpression();
    if (this.char === ',') this.refuseComma();
    this.close(')', opened);
    return inside;
  }

  override gobbleNumericLiteral(): { type: 'Literal'; value: number } {
    const start = this.index;
    const digits = this.ahead(/^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?(?!\d)/i);
    if (!digits || this.expr[start + digits.length] === '.') {
      this.throwError(`${this.ahead(/^[\w.]+/)} is not a number`);
    }
    const literal = new Jsep(digits).gobbleNumericLiteral();
    if (!Number.isFinite(literal.value)) this.throwError(`${digits} is too large a number`);
    this.index += digits.length;
    return literal;
  }

  private gobbleNamed(): Syntax {
    const name: Name = { type: 'Identifier', name: this.ahead(/^\w+/), index: this.index };
    this.lastName = name.name;
    this.index += name.name.length;
    this.gobbleSpaces();
    const opened = this.index;
    if (this.take('[')) return { ...name, body: this.gobbleBody(opened) };
    if (!this.take('(')) return name;
    const operands = [this.gobbleBinaryExpression()];
    while (this.take(',')) operands.push(this.gobbleBinaryExpression());
    this.close(')', opened);
    return { type: 'Call', callee: name, operands, text: this.expr.slice(opened, this.index) };
  }

  /** An id is no expression: cart-0 is one word. */
  private gobbleBody(opened: number): number | string {
    this.gobbleSpaces();
    const isQuoted = this.char === '"' || this.char === "'";
    const bare = isQuoted ? '' : this.ahead(/^[^\]]*/);
    this.index += bare.length;
    const id = isQuoted ? this.gobbleStringLiteral().value : bare.trimEnd();
    this.gobbleSpaces();
    this.close(']', opened);
    if (!id) throw new Mistake(opened, "a pendulum's or a cart's id is missing between [ and ]");
    return !isQuoted && /^\d+$/.test(id) ? Number(id) : id;
  }

  private ahead(pattern: RegExp): string {
    return pattern.exec(this.expr.slice(this.index))?.[0] ?? '';
  }

  private before(): string {
    return this.expr.slice(0, this.index).trimEnd();
  }

  private take(char: string): boolean {
    if (this.char !== char) return false;
    this.index++;
    return true;
  }

  private close(bracket: string, opened: number): void {
    if (!this.take(bracket)) throw new Mistake(opened, `this ${this.expr[opened]} is not closed by ${bracket}`);
  }

  private refuseComma(): never {
    const hint = decimalCommaHint(this.expr.slice(this.index - 1, this.index + 2));
    this.throwError(`a comma belongs only between the two values of min or max${hint}`);
  }

  private refuseAsOperand(): never {
    if (this.char && !/[*/^),]/.test(this.char)) this.refuseSign();
    if (!this.char && !this.before()) this.throwError('the formula is empty');
    this.throwError(`a number, a name or ( is missing ${this.char ? `before ${this.char}` : 'at the end'}`);
  }

  private refuseSign(): never {
    const sign = this.ahead(/^(\*\*|[<>=!]=|.)/su);
    const code = (sign.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
    const shown = /[\p{C}\p{Z}\p{M}]/u.test(sign) ? `the character U+${code}` : `"${sign}"`;
    this.throwError(`${shown} has no meaning here${hintOfSign(sign)}`);
  }
}

const MOST_KEPT_TREES = 64;
/** Loading a scene reads each formula several times, and a sweep loads it for every run. A tree is never changed. */
const keptTrees = new Map<string, Syntax>();

/** Throws a Mistake. */
export function syntaxOf(text: string): Syntax {
  const tree = keptTrees.get(text) ?? new FormulaParser(text).readAll();
  if (keptTrees.size >= MOST_KEPT_TREES) keptTrees.clear();
  keptTrees.set(text, tree);
  return tree;
}
