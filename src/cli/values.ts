// Parsers for what is typed on the command line. They check the form; the master checks the range.
import { InvalidArgumentError } from 'commander';
import type { Vector } from '../model/vector.js';

const MAX_PORT = 65_535;
/** Anything larger would wrap around on the wire, and name something else. */
const MAX_INT32 = 2 ** 31 - 1;

function mustBe(form: string): never {
  throw new InvalidArgumentError(`It must be ${form}.`);
}

/** Stricter than `Number`, which takes "" and "0x10". */
function isDecimal(text: string): boolean {
  return /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
}

export function decimal(text: string): number {
  return isDecimal(text) ? Number(text) : mustBe('a number with no unit, such as 2, -0.5 or 1e-3');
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
  return isDecimal(text) ? Number(text) : mustBe('a number, such as 0.5 or 10, or "max"');
}

export function choiceOf<Choice extends string>(choices: readonly Choice[]): (text: string) => Choice {
  return (text) => choices.find((choice) => choice === text) ?? mustBe(`one of ${choices.join(', ')}`);
}

export function idAndValue(text: string): { id: number; value: number } {
  const [, id = '', value = ''] = /^(\d{1,9})=(.*)$/.exec(text) ?? [];
  if (!isDecimal(value)) mustBe(`a pendulum's id, "=" and a number, such as 0=-1.5`);
  return { id: Number(id), value: Number(value) };
}

export function points(text: string): Vector[] {
  const pairs = text.trim().split(/\s+/);
  return pairs.map((pair) => {
    const parts = pair.split(',');
    if (parts.length !== 2 || !parts.every(isDecimal)) mustBe('X,Y pairs with spaces between, such as "-2,0 2,0 0,3"');
    return { x: Number(parts[0]), y: Number(parts[1]) };
  });
}

export function address(text: string): string {
  const port = Number(/^(?:[\w.-]+|\[[\da-f:.]+\]):(\d+)$/i.exec(text)?.[1]);
  if (port >= 1 && port <= MAX_PORT) return text;
  return mustBe(`HOST:PORT, such as 127.0.0.1:50051, with a port from 1 to ${MAX_PORT}`);
}
