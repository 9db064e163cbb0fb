// Parsers for what is typed on the command line. They check the form; the master checks the range.
import { InvalidArgumentError } from 'commander';
import type { Vector } from '../../core/basics/physics/vector.js';
import { readQuantity, type Unit, unitDoubt } from '../../core/scenario/units.js';
import { MAX_PORT } from '../../cluster/supervisor/settings/addresses.js';

/** Anything larger would wrap around on the wire, and name something else. */
const MAX_INT32 = 2 ** 31 - 1;

function mustBe(form: string): never {
  throw new InvalidArgumentError(`It must be ${form}.`);
}

/** A number that means what it does in a file. `field` is the pendulum's field, for a warning about its unit. */
export function quantity(unit?: Unit, field = ''): (text: string) => number {
  return (text) => {
    const read = readQuantity(text, unit);
    if (read.problem !== undefined)
      throw new InvalidArgumentError(`${read.problem.replace(/^./, (first) => first.toUpperCase())}.`);
    const doubt = read.isBare && unitDoubt(field, read.value);
    if (doubt) console.error(`Warning: ${field} is ${read.value}, ${doubt}`);
    return read.value;
  };
}

export const decimal = quantity();
export const seconds = quantity('s');
export const angle = quantity('rad', 'angle');

export function positiveSeconds(text: string): number {
  const value = seconds(text);
  return value > 0 ? value : mustBe('a time above 0, such as 60 or 500ms');
}

export function wholeFrom(least: number, most = MAX_INT32): (text: string) => number {
  return (text) => {
    const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
    return value >= least && value <= most ? value : mustBe(`a whole number from ${least} to ${most}`);
  };
}

export const whole = wholeFrom(0);
export const signedWhole = wholeFrom(-MAX_INT32);

export function timeScale(text: string): number {
  if (text === 'max') return Infinity;
  return /\d/.test(text) ? decimal(text) : mustBe('a number, such as 0.5 or 10, or "max"');
}

export function choiceOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => choices.find((choice) => choice === text) ?? mustBe(`one of ${choices.join(', ')}`);
}

export function idAnd(parse: (text: string) => number): (text: string) => { id: number; value: number } {
  return (text) => {
    const [, id, value] = /^(\d{1,9})=(.+)$/.exec(text) ?? mustBe(`a pendulum's id, "=" and a number, such as 0=-1.5`);
    return { id: Number(id), value: parse(value) };
  };
}

export function nameAnd(parse: (text: string) => number): (text: string) => { id: string; value: number } {
  return (text) => {
    const [, id, value] = /^(.+)=([^=]+)$/.exec(text) ?? mustBe(`a cart's id, "=" and a number, such as trolley=-1.5`);
    return { id, value: parse(value) };
  };
}

/** Digits name a pendulum. A cart whose id is all digits is written as `cart.7`. */
export function bodyAnd(parse: (text: string) => number): (text: string) => { id: number | string; value: number } {
  return (text) => {
    if (!/^.+=[^=]+$/.test(text)) mustBe(`a pendulum's or a cart's id, "=" and a number, such as 0=-1.5 or arm=2`);
    return /^\d+=[^=]+$/.test(text) ? idAnd(parse)(text) : nameAnd(parse)(text.replace(/^cart\.(?=\d+=)/, ''));
  };
}

export function points(text: string): Vector[] {
  const pairs = text.trim().split(/\s+/);
  return pairs.map((pair) => {
    const parts = pair.split(',');
    if (parts.length !== 2) mustBe('X,Y pairs with spaces between, such as "-2,0 2,0 0,3"');
    const [x, y] = parts.map(quantity('cm'));
    return { x, y };
  });
}

export function point(text: string): Vector {
  const all = points(text);
  return all.length === 1 ? all[0] : mustBe('one X,Y pair, such as 40,0');
}

export function address(text: string): string {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(text)?.[1]);
  if (port >= 1 && port <= MAX_PORT) return text;
  return mustBe(`HOST:PORT, such as 127.0.0.1:50051, with a port from 1 to ${MAX_PORT}`);
}
