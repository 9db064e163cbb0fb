// A document as it was written. Scalars stay text, since only its field tells whether 0123 is a number or a name.
import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE, YAMLException } from 'js-yaml';
import { LIMITS } from '../../basics/limits.js';

export interface Scalar {
  kind: 'scalar';
  offset: number;
  /** Absent where the file has null, or nothing. */
  text?: string;
}

export interface List {
  kind: 'list';
  offset: number;
  items: Node[];
}

export interface Entry {
  key: string;
  offset: number;
  value: Node;
  /** It came by `<<`, so an earlier entry with its key takes its place. */
  isMerged?: boolean;
}

export interface Mapping {
  kind: 'mapping';
  offset: number;
  entries: Entry[];
}

export type Node = Scalar | List | Mapping;

export const TOO_MANY_VALUES = `the file holds more than ${LIMITS.fileValues} values, which is the limit`;

const NULLS = new Set(['', '~', 'null', 'Null', 'NULL']);
/** Longer text counts as several values, or aliases could repeat it at no charge. */
const CHARACTERS_IN_A_VALUE = 100;
/** No field's name, and no object's fields, come near these. */
const [MOST_KEY_CHARACTERS, MOST_MERGED_FIELDS] = [1000, 100];
const PLAIN_TAG = /^!!(str|int|float|null|seq|map)$/;

/** A tree for each document. An alias shares its anchor's node. Throws a YAMLException. */
export function treesOf(events: readonly Event[], text: string): Node[] {
  const anchors = new Map<string, { node: Node; valueCount: number }>();
  const mergedEntries = new Map<Mapping, Entry[]>();
  let [next, valueCount, offset] = [0, 0, 0];
  const fail = (reason: string): never => YAMLException.throwAt(text, offset, reason);

  /** Nothing at the end of a collection or a document. */
  function readNode(): Node | undefined {
    const event = events[next++];
    if (event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    const anchor = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      offset = event.anchorStart;
      const target = anchors.get(anchor ?? '') ?? fail('this alias names no anchor that is complete before it');
      valueCount += target.valueCount;
      return valueCount > LIMITS.fileValues ? fail(`with its aliases written out, ${TOO_MANY_VALUES}`) : target.node;
    }

    // An empty scalar has no place of its own.
    offset = Math.max(offset, event.type === EVENT_ID.SCALAR ? event.valueStart : event.start);
    if (event.tagStart >= 0 && !PLAIN_TAG.test(text.slice(event.tagStart, event.tagEnd))) {
      offset = event.tagStart;
      fail('a scenario has no use for this tag');
    }
    const countBefore = valueCount++;
    let node: Node;
    if (event.type === EVENT_ID.SCALAR) {
      const value = getScalarValue(text, event);
      valueCount += Math.floor(value.length / CHARACTERS_IN_A_VALUE);
      node = {
        kind: 'scalar',
        offset,
        text: event.style === SCALAR_STYLE.PLAIN && NULLS.has(value) ? undefined : value,
      };
    } else if (event.type === EVENT_ID.SEQUENCE) node = { kind: 'list', offset, items: readItems() };
    else node = { kind: 'mapping', offset, entries: readEntries() };
    if (anchor !== undefined) anchors.set(anchor, { node, valueCount: valueCount - countBefore });
    return node;
  }

  function readItems(): Node[] {
    const items: Node[] = [];
    for (let before = offset, item; (item = readNode()); before = offset) {
      // A lone dash has no place of its own either.
      if (isEmpty(item) && offset === before && items.length > 0) {
        const dash = /\n *-(?= *(#|$))/m.exec(text.slice(offset, offset + 1000));
        item.offset = offset += dash ? dash.index + dash[0].length : 0;
      }
      items.push(item);
    }
    return items;
  }

  function readEntries(): Entry[] {
    const entries: Entry[] = [];
    let merged: Map<string, Entry> | undefined;
    for (let keyNode, value; (keyNode = readNode()) && (value = readNode());) {
      valueCount--;
      const key = keyNode.kind === 'scalar' ? (keyNode.text ?? '') : fail('a key must be a name');
      if (key.length > MOST_KEY_CHARACTERS) fail(`a key may have at most ${MOST_KEY_CHARACTERS} characters`);
      const last = entries.at(-1);
      if (key === '<<') {
        for (const source of value.kind === 'list' ? value.items : [value]) {
          if (source.kind !== 'mapping') return fail('<< must be given the alias of an object');
          merge(source, (merged ??= new Map<string, Entry>()));
        }
      } else if (last?.value.kind === 'scalar' && isEmpty(value) && isAfterCommaInNumber(keyNode.offset)) {
        // In `{ x: 0,5 }`, YAML sees a key 5. Put the number together again, so that its comma can be named.
        last.value = { ...last.value, text: `${last.value.text ?? ''},${key}` };
      } else if (last?.value.kind === 'scalar' && isEmpty(value) && isCutFormula(last.key, last.value.text)) {
        // So does it end `{ torque: min(a, b) }` at the comma.
        last.value = { ...last.value, text: `${last.value.text ?? ''}, ${key}` };
      } else entries.push({ key, offset: keyNode.offset, value });
    }
    return merged ? entries.concat([...merged.values()]) : entries;
  }

  /** A key counts once, and all that merge a mapping share its entries, so no chain of merges multiplies them. */
  function merge(source: Mapping, merged: Map<string, Entry>): void {
    const shared =
      mergedEntries.get(source) ??
      source.entries.map((entry) => (entry.isMerged ? entry : { ...entry, isMerged: true }));
    mergedEntries.set(source, shared);
    for (const entry of shared) if (!merged.has(entry.key)) merged.set(entry.key, entry);
    if (merged.size > MOST_MERGED_FIELDS)
      fail(`<< brings in more than ${MOST_MERGED_FIELDS} fields, which is the limit`);
  }

  const isAfterCommaInNumber = (at: number): boolean => /^\d,\d/.test(text.slice(at - 2, at + 1));

  const trees: Node[] = [];
  while (next++ < events.length) trees.push(...readItems());
  return trees;
}

export const FORMULA_KEY = /torque|force|acceleration|voltage/i;

function isCutFormula(key: string, text = ''): boolean {
  return (
    text.length <= LIMITS.formulaLength && FORMULA_KEY.test(key) && text.split('(').length > text.split(')').length
  );
}

export function isEmpty(node: Node): boolean {
  return node.kind === 'scalar' && node.text === undefined;
}

/** A lone item stands for a list of one. */
export function itemsOf(node: Node): Node[] {
  return node.kind === 'list' ? node.items : isEmpty(node) ? [] : [node];
}
