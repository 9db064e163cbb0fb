// Aliases let a small file hold more vertices than a simulation may. Counting them takes no time, and reading them does.
import { fold } from './loose-spelling.js';
import { type Entry, itemsOf, type Node } from './document-tree.js';

/** Those in `defaults` are left out, since only the bodies that take them hold them. */
export function verticesWrittenIn(root: Node): number {
  const foldedKeys = new Map<string, string>();

  function countIn(node: Node): number {
    if (node.kind === 'scalar') return 0;
    return node.kind === 'list' ? node.items.reduce((sum, item) => sum + countIn(item), 0) : countAmong(node.entries);
  }

  function countAmong(entries: Entry[]): number {
    const seen = new Set(['defaults']);
    let count = 0;
    for (const { key, value } of entries) {
      const name = foldedKeys.get(key) ?? fold(key);
      foldedKeys.set(key, name);
      if (!seen.has(name)) count += name === 'vertices' ? itemsOf(value).length : countIn(value);
      seen.add(name);
    }
    return count;
  }

  return countIn(root);
}
