// Turns what people write into the canonical form. The schema says what each place holds, and judges each value.
import * as z from 'zod';
import { FORMULA_INPUTS } from '../../formula/expression.js';
import { isAmong, problemOfParameterName } from '../../formula/names.js';
import { parseFormula } from '../../formula/parse-formula.js';
import { check, describeValue, FIELD_FACTS, unwrapped } from '../input-checks.js';
import { readQuantity, unitDoubt, unitWrittenIn } from '../units.js';
import { adviceOn, fold, nameAmong, nearestName } from './loose-spelling.js';
import type { Problems } from './problem-lines.js';
import { type Entry, isEmpty, itemsOf, type Mapping, type Node, type Scalar } from './document-tree.js';
import { sliderSchema } from '../presentation/schema.js';
import { sliderSchemaFor } from '../presentation/sliders.js';

type Schema = z.core.$ZodType;

export const FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

/** What is wrong is reported and left out, so that the rest can still be checked. */
export class Normaliser {
  /** The fields that were left out or guessed at. What later checks say of them is of no use. */
  readonly faultyPaths: string[] = [];

  /** By an object's fields, what each key has been found to mean. A long list, or an alias, repeats the same few. */
  private readonly meanings = new Map<object, Map<string, string | undefined>>();

  constructor(private readonly problems: Problems) {}

  value(node: Node, wrapped: Schema, path: string): unknown {
    const schema = unwrapped(wrapped);
    if (schema === sliderSchema) return this.object(node, sliderSchemaFor(textUnder(node, 'field')), path);
    if (schema instanceof z.ZodObject) return this.object(node, schema, path);
    if (schema instanceof z.ZodArray) return this.list(node, schema, path);
    if (schema instanceof z.ZodRecord) return this.parameters(node, schema, path);
    if (node.kind !== 'scalar') return this.judge(node, schema, path, sketchOf(node));
    if (node.text === undefined) return this.fail(node, path, 'has no value; give it one, or leave it out');
    if (node.text.includes('\uFFFD')) {
      return this.fail(node, path, `is ${describeValue(node.text)}, with a character lost; save the file as UTF-8`);
    }
    if (schema instanceof z.ZodNumber) return this.number(node, node.text, schema, path);
    if (schema instanceof z.ZodBoolean) return FLAGS.get(fold(node.text)) ?? this.judge(node, schema, path, node.text);
    const choice = schema instanceof z.ZodEnum ? this.choice(node, node.text, schema, path) : node.text;
    return choice === undefined ? undefined : this.judge(node, schema, path, choice);
  }

  private object(node: Node, schema: z.ZodObject, path: string): object {
    const { isTarget, hasOneUnit } = FIELD_FACTS.get(schema) ?? {};
    if (node.kind === 'mapping') {
      if (hasOneUnit) this.requireUnits(node, schema, path);
      return this.fields(node, schema, path);
    }
    if (isTarget) return { value: this.value(node, schema.shape.value as Schema, path) };
    if (!isEmpty(node)) this.judge(node, schema, path, sketchOf(node));
    else if (path.endsWith(']')) this.fail(node, path, 'is empty; fill it in, or remove it');
    return {};
  }

  /** Beside 45 deg, a tolerance of 0.1 would be 5.7 deg, and let much pass. */
  private requireUnits(node: Mapping, { shape }: z.ZodObject, path: string): void {
    const numbers = node.entries.flatMap(({ key, value }) => {
      const name = nameAmong(key, Object.keys(shape));
      const unit = name && FIELD_FACTS.get(unwrapped(shape[name] as Schema))?.unit;
      const quantity = unit && value.kind === 'scalar' && readQuantity(value.text ?? '', unit);
      return quantity && quantity.problem === undefined ? { name, ...quantity } : [];
    });
    const converted = numbers.find(({ name, isConverted }) => isConverted && name !== 'tolerance');
    for (const { name, value, isBare } of numbers) {
      if (converted && isBare && value !== 0)
        this.fail(node, `${path}.${name}`, `is ${value}; it must have a unit, since its ${converted.name} has one`);
    }
  }

  private fields({ entries }: Mapping, { shape }: z.ZodObject, path: string): object {
    const names = Object.keys(shape);
    const fields: Record<string, unknown> = {};
    const keys = new Map<string, string>();
    const meanings = this.meanings.get(shape) ?? new Map<string, string | undefined>();
    this.meanings.set(shape, meanings);
    for (const entry of entries) {
      if (this.problems.isFull) break;
      if (!meanings.has(entry.key)) meanings.set(entry.key, nameAmong(entry.key, names));
      const known = meanings.get(entry.key);
      const name = known ?? this.unknownField(entry, names, path);
      if (name === undefined) continue;
      const fieldPath = pathOf(path, name);
      const earlier = keys.get(name);
      if (earlier === undefined) {
        if (known) keys.set(name, entry.key);
        const value = this.value(entry.value, shape[name] as Schema, fieldPath);
        if (value !== undefined) fields[name] = value;
      } else if (known && !entry.isMerged) {
        const spellings = earlier === entry.key ? '' : `, as ${earlier} and as ${entry.key}`;
        this.fail(entry, fieldPath, `is given twice${spellings}; keep one`);
      }
    }
    return fields;
  }

  /** Returns the field that was probably meant, if the value is worth checking as that. */
  private unknownField(entry: Entry, names: string[], path: string): string | undefined {
    const key = /^[\w$-]{1,60}$/.test(entry.key) ? entry.key : describeValue(entry.key);
    const { hint, meant } = adviceOn(entry, names);
    this.fail(entry, pathOf(path, key), `is an unknown field; ${hint}`);
    if (meant) this.faultyPaths.push(pathOf(path, meant));
    return meant;
  }

  /** Their names are the user's own, so they are taken letter for letter. */
  private parameters(node: Node, schema: z.ZodRecord, path: string): unknown {
    if (node.kind !== 'mapping') return isEmpty(node) ? {} : this.judge(node, schema, path, sketchOf(node));
    const values = new Map<string, unknown>();
    for (const entry of node.entries) {
      if (this.problems.isFull) break;
      const { key, isMerged } = entry;
      const problem = problemOfParameterName(key);
      if (problem)
        this.fail(entry, path, `has the name ${describeValue(key)}, which cannot be a parameter: ${problem}`);
      // One with a wrong value is still there, for the formulas that name it.
      else if (!values.has(key)) values.set(key, this.value(entry.value, schema.valueType, pathOf(path, key)) ?? 0);
      else if (!isMerged) this.fail(entry, pathOf(path, key), 'is given twice; keep one');
    }
    return Object.fromEntries(values);
  }

  private list(node: Node, schema: z.ZodArray, path: string): unknown {
    const items = itemsOf(node);
    if (items.length > (FIELD_FACTS.get(schema)?.mostItems ?? Infinity)) {
      return this.fail(node, path, `is a list of ${items.length}; it must be ${demandOf(schema)}`);
    }
    return items.map((item, index) =>
      this.problems.isFull ? {} : this.value(item, schema.element, `${path}[${index}]`),
    );
  }

  private number(node: Scalar, text: string, schema: z.ZodNumber, path: string): unknown {
    const { unit, doubtedAs = doubtedNameOf(path) } = FIELD_FACTS.get(schema) ?? {};
    const quantity = readQuantity(text, unit);
    if (quantity.problem !== undefined)
      return this.fail(node, path, `is ${describeValue(text)}; ${quantity.problem}${hintOnFormula(path, text)}`);
    const { value, isBare } = quantity;
    if (!schema.safeParse(value).success) {
      return this.fail(node, path, `is ${isBare ? value : describeValue(text)}; it must be ${demandOf(schema)}`);
    }
    if (unit && !isBare) this.problems.writtenUnits.set(path, { spelling: unitWrittenIn(text), unit });
    const doubt = isBare && unitDoubt(doubtedAs, value);
    if (!doubt) return value;
    this.problems.doubtedPaths.add(path);
    this.problems.warn(node.offset, `${path} is ${value}, ${doubt}`);
    return value;
  }

  private choice(node: Scalar, text: string, schema: z.ZodEnum, path: string): unknown {
    const choices = schema.options.map(String);
    const choice = nameAmong(text, choices);
    if (choice) return choice;
    const nearest = nearestName(text, choices);
    const hint = nearest ? `. Did you mean ${nearest}?` : '';
    return this.fail(node, path, `is ${describeValue(text)}; it must be ${demandOf(schema)}${hint}`);
  }

  private judge(node: Node, schema: Schema, path: string, input: unknown): unknown {
    const { errors } = check(schema as z.ZodType, input, '');
    return errors ? this.fail(node, path, errors[0].trimStart()) : input;
  }

  private fail({ offset }: { offset: number }, path: string, complaint: string): unknown {
    this.faultyPaths.push(path);
    this.problems.error(offset, `${path} ${complaint}`);
    return undefined;
  }
}

function textUnder(node: Node, name: string): string {
  const value = node.kind === 'mapping' ? node.entries.find(({ key }) => nameAmong(key, [name]))?.value : undefined;
  return (value?.kind === 'scalar' ? value.text : undefined) ?? '';
}

/** An expected state in the wrong unit fails, and so shows itself. A limit in the wrong unit would let anything pass. */
function doubtedNameOf(path: string): string {
  if (path.startsWith('parameters.')) return '';
  if (!path.startsWith('expect')) return path.slice(path.lastIndexOf('.') + 1);
  return /^expect\.(bounds|settling)\[\d+\]\.angle\./.test(path) ? 'angle' : '';
}

/** For a formula that is written in a body's own field. */
function hintOnFormula(path: string, text: string): string {
  const isInput = isAmong(FORMULA_INPUTS, path.slice(path.lastIndexOf('.') + 1)) && !path.startsWith('expect');
  const read = isInput && /[-+*/(]/.test(text) && parseFormula(text, 0);
  return read && !('problem' in read) ? '. A formula goes in an entry of forces' : '';
}

function pathOf(parent: string, field: string): string {
  return parent ? `${parent}.${field}` : field;
}

/** What the schema says that a value must be. */
function demandOf(schema: z.ZodType): string {
  return schema.safeParse(null).error?.issues[0].message ?? '';
}

/** Enough of a node to name it in a message. */
function sketchOf(node: Node): unknown {
  if (node.kind !== 'mapping') return node.kind === 'list' ? node.items : node.text;
  return Object.fromEntries(node.entries.slice(0, 5).map(({ key }) => [key, '…']));
}
