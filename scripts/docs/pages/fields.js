import { z } from 'zod';
import { EVENT_KINDS } from '../../../src/core/model/event-kinds.ts';
import { expectationsSchema } from '../../../src/core/scenario/expect/schema.ts';
import { FIELD_FACTS } from '../../../src/core/scenario/input-checks.ts';
import { eventSchema, scenarioSchema } from '../../../src/core/scenario/schema.ts';
import { KINDS } from '../../../src/core/scenario/units.ts';
import { capitalised, code, codes, number, table } from '../markdown.js';

/** The schema, and all that it wraps. */
const layersOf = (schema) => [schema, ...(schema.def.innerType ? layersOf(schema.def.innerType) : [])];
const bare = (schema) => layersOf(schema).at(-1);
const descriptionOf = (schema) => layersOf(schema).find(({ description }) => description)?.description ?? '';
const shapeOf = (schema) => (bare(schema) instanceof z.ZodArray ? shapeOf(bare(schema).element) : bare(schema).shape);
const isPoint = (schema) => Object.keys(shapeOf(schema) ?? {}).join() === 'x,y';

function allowedBy(schema) {
  if (schema instanceof z.ZodNumber) return `${number(schema.minValue)} to ${number(schema.maxValue)}`;
  if (schema instanceof z.ZodEnum) return codes(schema.options);
  if (schema instanceof z.ZodArray) {
    return `up to ${number(FIELD_FACTS.get(schema).mostItems)}${isPoint(schema) ? ' of `{ x, y }`, in cm' : ''}`;
  }
  if (schema instanceof z.ZodObject) return isPoint(schema) ? '`{ x, y }`, in cm' : '';
  // What is neither a text nor a flag fails with the words that say what would pass.
  return schema.safeParse(null).error.issues[0].message;
}

/** An expected number with its tolerance, or a range. */
function quantityRow(name, schema, meaning) {
  const { tolerance } = schema.shape;
  const { defaultValue } = tolerance.def;
  return [
    code(name),
    FIELD_FACTS.get(bare(tolerance))?.unit,
    defaultValue === undefined ? '' : `a tolerance of ${number(defaultValue)}`,
    `${FIELD_FACTS.get(schema).isTarget ? 'a number, or ' : ''}${code(`{ ${Object.keys(schema.shape).join(', ')} }`)}`,
    meaning,
  ];
}

/** With a row for each field of what is nested, but for the fields named in `apart`. */
function rowsOf(shape, apart = [], prefix = '') {
  return Object.entries(shape).flatMap(([name, field]) => {
    const [meaning, stated] = descriptionOf(field).split(/(?:^|\. )Default:? /);
    if (FIELD_FACTS.get(bare(field))?.hasOneUnit) return [quantityRow(prefix + name, bare(field), meaning)];
    const fallback = layersOf(field).find((layer) => layer instanceof z.ZodDefault)?.def.defaultValue;
    const row = [
      code(prefix + name),
      FIELD_FACTS.get(bare(field))?.unit,
      stated ?? (fallback === undefined ? (field.safeParse(undefined).success ? '' : 'required') : number(fallback)),
      allowedBy(bare(field)),
      meaning,
    ];
    const nested = !apart.includes(name) && !isPoint(field) && shapeOf(field);
    return [row, ...(nested ? rowsOf(nested, [], `${prefix}${name}.`) : [])];
  });
}

const fieldTable = (...given) => table(['Field', 'Unit', 'Default', 'Allowed', 'Meaning'], rowsOf(...given));

function actionRow(kind) {
  const action = eventSchema.shape[kind];
  if (!descriptionOf(action))
    throw new Error(`the event ${kind} needs a description, which is its row in the reference`);
  const { unset, ...fields } = shapeOf(action);
  return [code(kind), descriptionOf(action), codes(Object.keys(fields)), unset && codes(bare(unset).element.options)];
}

const LISTS = ['pendulums', 'carts', 'springs', 'obstacles', 'pegs', 'forces'];
const { time, priority } = eventSchema.shape;

export default () => [
  "# A scenario's fields",
  '## Scenario',
  fieldTable(scenarioSchema.shape, [...LISTS, 'defaults', 'events']),
  ...LISTS.flatMap((list) => [`## ${capitalised(list)}`, fieldTable(shapeOf(scenarioSchema.shape[list]))]),
  '## Events',
  fieldTable({ time, priority }),
  table(['Action', 'Effect', 'Fields', '`unset` may list'], EVENT_KINDS.map(actionRow)),
  '## Expect',
  fieldTable(expectationsSchema.shape),
  '## Units',
  table(
    ['Quantity', 'A bare number is in', 'Spellings, unit by unit'],
    Object.entries(KINDS).map(([unit, { name, units }]) => [
      capitalised(name),
      unit,
      Object.keys(units)
        .map((spellings) => codes(spellings.split(' ')))
        .join('; '),
    ]),
  ),
];
