// From bytes or text to a tree. One parser reads YAML and JSON, since YAML includes JSON.
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parseEvents, YAMLException } from 'js-yaml';
import stripJsonComments from 'strip-json-comments';
import { LIMITS } from '../../basics/limits.js';
import { describeValue } from '../input-checks.js';
import { Problems } from './problem-lines.js';
import { FORMULA_KEY, isEmpty, type Node, TOO_MANY_VALUES, treesOf } from './document-tree.js';

export type Content = string | Uint8Array;

/** A scenario goes 7 deep. */
const MOST_DEPTH = 20;

/** There is no tree if there are errors. */
export function parseTree(content: Content, fileName: string): { root?: Node; problems: Problems } {
  const refuse = (message: string, text = '', offset?: number) => {
    const problems = new Problems(fileName, text);
    problems.error(offset, message);
    return { problems };
  };
  if (content.length > LIMITS.fileBytes) return refuse(TOO_LARGE);
  const decoded = typeof content === 'string' ? content : legacyHookDecode(content);
  if (hasTooManyValues(decoded)) return refuse(TOO_MANY_VALUES);

  const text = asStrictYaml(decoded.replace(/^\uFEFF/, ''));
  try {
    const trees = treesOf(parseEvents(text, { maxDepth: MOST_DEPTH }), text).filter((tree) => !isEmpty(tree));
    if (trees.length === 0) return refuse('the file is empty, or holds only comments');
    if (trees.length === 1) return { root: trees[0], problems: new Problems(fileName, text) };
    return refuse('a second document begins here, after "---"; a file must hold one', text, trees[1].offset);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const offset = Math.min(error.mark?.position ?? 0, text.trimEnd().length);
    const before = text.slice(Math.max(0, offset - 25), offset).replace(/^.*[\r\n]/s, '');
    const excerpt = (before + text.slice(offset, offset + 25).replace(/[\r\n].*/s, '')).trim();
    const place = excerpt && `, near ${describeValue(excerpt)}`;
    return refuse(`cannot be read as JSON or YAML${place}: ${error.reason}${hintOnQuotes(text, offset)}`, text, offset);
  }
}

const BARE_FORMULA = new RegExp(`(${FORMULA_KEY.source}): +(- |\\*|[^'"\\s{}][^:{}]*\\w\\[)`, 'i');

/** Inside { }, YAML takes a formula's [ for its own, and anywhere a leading "- ". */
function hintOnQuotes(text: string, offset: number): string {
  const before = text.slice(Math.max(0, offset - LIMITS.formulaLength), offset).replace(/^.*[\r\n]/s, '');
  const after = text.slice(offset, offset + LIMITS.formulaLength).replace(/[\r\n].*/s, '');
  return BARE_FORMULA.test(before + after) ? "; put the formula in quotes, as in 'angle[1]'" : '';
}

export const TOO_LARGE = `the file is larger than ${LIMITS.fileBytes / 2 ** 20} MiB, which is the limit`;

/** Counts the places where a value can begin, since parsing that many would take gigabytes. */
function hasTooManyValues(text: string): boolean {
  if (text.length <= LIMITS.fileValues) return false;
  const start = /[,[{\r\n]\s*|[-?]\s/g;
  let count = 0;
  while (count <= LIMITS.fileValues && start.test(text)) count++;
  return count > LIMITS.fileValues;
}

/** Allows for habits that YAML forbids. Every line keeps its number. */
function asStrictYaml(written: string): string {
  // Text copied from a web page is laid out with no-break spaces.
  const text = written.includes('\u00A0')
    ? written.replace(/(?<=^|[:,[{-])[ \u00A0]+/gm, (gap) => ' '.repeat(gap.length))
    : written;
  // Comments in JSON, which its first key tells from YAML in brackets.
  if (/^\s*[[{/]/.test(text)) {
    const stripped = /\/[/*]/.test(text) ? stripJsonComments(text) : text;
    if (/^[\s[]*(\{\s*["}]|\])/.test(stripped)) return stripped;
  }
  // A closing bracket right below the key that opened it.
  return text.replace(/^ *(?=[\]}])/gm, (indent) => indent.padEnd(16));
}
