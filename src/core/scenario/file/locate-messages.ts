import type { z } from 'zod';
import { badInput, type PendulumError } from '../../basics/errors.js';
import { LIMITS, LISTED } from '../../basics/limits.js';
import type { WrittenUnits } from '../expect/verdict.js';
import { check } from '../input-checks.js';
import { fold } from './loose-spelling.js';
import { Normaliser } from './normaliser.js';
import type { Problems } from './problem-lines.js';
import { itemsOf, type Node } from './document-tree.js';
import { verticesWrittenIn } from './vertex-limit.js';

/** Messages that each begin with the path of their field, such as "events[2].push". */
export interface Findings {
  errors: string[];
  warnings: string[];
}

const LEADING_PATH = /^[\w.[\]]*/;

/** Normalises and checks a tree. `relate` finds the problems that no single field shows. Undefined if it gave up. */
export function readTree<Schema extends z.ZodType>(
  root: Node,
  schema: Schema,
  problems: Problems,
  relate: (value: z.output<Schema>, written: WrittenUnits) => Findings,
): z.output<Schema> | undefined {
  const vertexCount = verticesWrittenIn(root);
  if (vertexCount > LIMITS.totalVertices) {
    problems.error(undefined, `its shapes have ${vertexCount} vertices; at most ${LIMITS.totalVertices} are allowed`);
    return undefined;
  }
  const normaliser = new Normaliser(problems);
  const normal = normaliser.value(root, schema, '');
  // With more errors than can be listed, part of the file was not read.
  if (problems.isFull) return undefined;

  const faultyPaths = [...normaliser.faultyPaths];
  const isNews = (message: string): boolean => !faultyPaths.some((faulty) => follows(pathIn(message), faulty));
  const listed = (messages: string[]): string[] => messages.slice(0, 10 * LISTED.problems).filter(isNews);
  const checked = check(schema, normal, 'the file');
  const missing = listed(checked.errors ?? []);
  faultyPaths.push(...missing.map(pathIn));

  // If the check has failed, all that is there is still right. Only required fields are missing.
  const value = checked.errors ? (normal as z.output<Schema>) : checked.value;
  const { errors, warnings } = relate(value, problems.writtenUnits);
  for (const error of [...missing, ...listed(errors)]) problems.error(offsetOf(root, pathIn(error)), error);
  for (const warning of listed(warnings)) problems.warn(offsetOf(root, pathIn(warning)), warning);
  return value;
}

export function badFile(errors: readonly string[]): PendulumError {
  return badInput(errors.join('\n'));
}

function pathIn(message: string): string {
  return LEADING_PATH.exec(message)?.[0] ?? '';
}

/** Whether a complaint about `path` may be no more than an effect of the fault at `faulty`. */
function follows(path: string, faulty: string): boolean {
  const holds = (outer: string, inner: string): boolean =>
    `${inner}.`.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);
  // Any corner can make a shape concave at another.
  const subject = path.replace(/(?<=\.vertices)\[\d+\]$/, '');
  return holds(subject, faulty) || holds(faulty, subject);
}

/** Where the field is written or, if it is not, what should hold it. */
function offsetOf(root: Node, path: string): number {
  let [node, offset] = [root, root.offset];
  for (const step of path.match(/\w+/g) ?? []) {
    const item = /^\d/.test(step) ? itemsOf(node).at(Number(step)) : undefined;
    const entry = node.kind === 'mapping' ? node.entries.find(({ key }) => fold(key) === fold(step)) : undefined;
    if (item) [node, offset] = [item, item.offset];
    else if (entry) [node, offset] = [entry.value, entry.offset];
    else break;
  }
  return offset;
}
