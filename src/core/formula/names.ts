// The words of formulas: which are taken, and which one a mistaken word is likely to mean.
import { distance } from 'fastest-levenshtein';
import { FUNCTIONS_OF_ONE, FUNCTIONS_OF_TWO, STATE_NAMES } from './expression.js';

export const FUNCTIONS = [...FUNCTIONS_OF_ONE, ...FUNCTIONS_OF_TWO];
export const PARAMETER_NAME = /^[A-Za-z_]\w{0,63}$/;

export const isAmong = <Word extends string>(words: readonly Word[], word: string): word is Word =>
  (words as readonly string[]).includes(word);

/** Why no parameter can have this name. Parameters are kept in plain objects, which all have a `constructor`. */
export function problemOfParameterName(name: string): string | undefined {
  if (!PARAMETER_NAME.test(name)) return 'a name is a letter or _, then at most 63 letters, digits and _';
  if (isAmong(FUNCTIONS, name)) return 'it is the name of a function';
  if (isAmong(STATE_NAMES, name)) return "it is the name of a body's state";
  if (name === 't' || name === 'pi') return `it is ${name === 't' ? 'the time' : 'a constant'} in every formula`;
  return name in Object.prototype ? 'it is a reserved word' : undefined;
}

/** What is written here for the words and signs of textbooks and of other languages. */
// prettier-ignore
const WRITTEN_FOR = new Map(Object.entries({
  'angle': 'theta phi θ φ', 'angularVelocity': 'omega thetaDot theta_dot dtheta ω', 'velocity': 'v speed', 't': 'time',
  'current': 'i', 'pi': 'π', 'exp(1)': 'e', 'log': 'ln', 'atan': 'arctan', 'sign': 'sgn signum', 'abs': 'fabs |', 'sqrt': '√',
  'a^b': 'pow power', 'log(a) / log(10)': 'log10', 'max(least, min(most, a))': 'clamp clip sat',
  '^': '**', '^2': '²', '^3': '³', '*': '× · ⋅ ∗', '/': '÷', '-': '− – — ‐ ‑', '(': '{ [', ')': '} ]',
  'sign, min or max': '== != ? if',
}).flatMap(([written, mistakes]) => mistakes.split(' ').map((mistake) => [mistake.toLowerCase(), written])));

const lettersOf = (word: string): string => word.toLowerCase().split('').sort().join('');

/** The word that is a slip or two away, if one is. Two swapped letters are one slip. */
export function nearestWord(word: string, words: readonly string[]): string | undefined {
  const slips = words.map((other) => {
    const edits = distance(word.toLowerCase(), other.toLowerCase());
    return edits === 2 && lettersOf(word) === lettersOf(other) ? 1 : edits;
  });
  const fewest = slips.reduce((least, count) => Math.min(least, count), Infinity);
  return fewest <= Math.min(2, Math.floor(word.length / 3)) ? words[slips.indexOf(fewest)] : undefined;
}

export const didYouMean = (likely: string | undefined): string => (likely ? `; did you mean ${likely}?` : '');

export const likelyWord = (word: string, words: readonly string[] = []): string | undefined =>
  words.find((other) => other.toLowerCase() === word.toLowerCase()) ??
  WRITTEN_FOR.get(word.toLowerCase()) ??
  nearestWord(word, words);
