// The JSON Schema of a scenario file, for editors: the validator's own schema, widened to what people may write.
import * as z from 'zod';
import { LIMITS } from '../../basics/limits.js';
import { PARAMETER_NAME } from '../../formula/names.js';
import { FIELD_FACTS } from '../input-checks.js';
import { pendulumSchema } from '../schema.js';
import { describeUnits, spellingsOf, type Unit } from '../units.js';
import { FLAGS } from './normaliser.js';
import { scenarioFileSchema } from './scenario-file.js';

type Json = z.core.JSONSchema.JSONSchema;

const NUMBER = '[+−-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+−-]?\\d+)?';

export function scenarioJsonSchema(): Json {
  const pendulum = jsonOf(pendulumSchema);
  const scenario = jsonOf(scenarioFileSchema);
  const pendulumKeys = Object.keys(pendulum.properties ?? {});
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Pendulum scenario',
    description: 'A scenario, a list of pendulums, or a single pendulum',
    if: { type: 'array' },
    then: { type: 'array', items: pendulum },
    else: {
      ...scenario,
      properties: { ...scenario.properties, ...pendulum.properties },
      dependencies: { pendulums: { propertyNames: { not: { enum: pendulumKeys } } } },
    },
  };
}

function jsonOf(schema: z.core.$ZodType): Json {
  const description = z.globalRegistry.get(schema)?.description;
  const json = formsOf(schema);
  return description ? { ...json, description: [description, json.description].join('. ').replace(/\. $/, '') } : json;
}

function formsOf(schema: z.core.$ZodType): Json {
  if (schema instanceof z.ZodOptional) return jsonOf(schema.unwrap());
  if (schema instanceof z.ZodDefault) return { ...jsonOf(schema.unwrap()), default: schema.def.defaultValue };
  const { unit, mostItems, isTarget, hasAnyUnit } = FIELD_FACTS.get(schema) ?? {};
  if (schema instanceof z.ZodObject) {
    const object = objectJsonOf(schema);
    if (isTarget) return { anyOf: [jsonOf(schema.shape.value as z.ZodType), object] };
    return schema.safeParse({}).success ? { ...object, type: ['object', 'null'] } : object;
  }
  if (schema instanceof z.ZodArray) {
    const items = jsonOf(schema.element);
    return {
      if: { type: ['array', 'null'] },
      then: { type: ['array', 'null'], items, maxItems: mostItems },
      else: items,
    };
  }
  if (schema instanceof z.ZodRecord) {
    return {
      type: ['object', 'null'],
      propertyNames: { pattern: PARAMETER_NAME.source },
      additionalProperties: jsonOf(schema.valueType),
      maxProperties: LIMITS.parameters,
    };
  }
  if (schema instanceof z.ZodBoolean)
    return { type: ['boolean', 'string'], pattern: `^(${[...FLAGS.keys()].map(inAnyCase).join('|')})$` };
  if (schema instanceof z.ZodEnum) {
    const choices = schema.options.map(String);
    const pattern = `^(${choices.map((choice) => choice.split('-').map(inAnyCase).join('[ _-]?')).join('|')})$`;
    return { type: 'string', anyOf: [{ enum: choices }, { pattern }] };
  }

  const { type, minimum, maximum, pattern } = z.toJSONSchema(schema);
  // A name or a hash may be all digits, and a formula a bare number.
  if (type === 'string') return { type: ['string', 'number'], pattern };
  if (hasAnyUnit) return { type: ['number', 'string'], pattern: `^\\s*${NUMBER}` };
  const numberType = type === 'integer' ? type : 'number';
  const number: Json = { type: [numberType, 'string'], minimum, maximum, pattern: quantityPattern(unit) };
  return unit ? { ...number, description: `In ${unit}, or with its unit: ${describeUnits(unit)}` } : number;
}

function objectJsonOf({ shape }: z.ZodObject): Json {
  const fields = Object.entries<z.ZodType>(shape);
  const properties = fields.flatMap(([name, field]) =>
    [name, name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)].map((key) => ({ name, key, field })),
  );
  const required = fields.filter(([, field]) => !field.safeParse(undefined).success);
  const presence = required.map(([name]) => ({
    anyOf: [...new Set(properties.filter((one) => one.name === name).map(({ key }) => key))].map((key) => ({
      required: [key],
    })),
  }));
  return {
    type: 'object',
    properties: Object.fromEntries(properties.map(({ key, field }) => [key, jsonOf(field)])),
    additionalProperties: false,
    ...(presence.length > 0 && { allOf: presence }),
  };
}

function quantityPattern(unit: Unit | undefined): string {
  const units = unit ? `\\s*(${spellingsOf(unit).map(unitPattern).join('|')})?` : '';
  return `^\\s*${NUMBER}${units}\\s*$`;
}

function unitPattern(spelling: string): string {
  return inAnyCase(spelling)
    .replace('·', '[ ·⋅*.]?')
    .replace('µ', '[µμ]')
    .replace(/-(\d)/, '(\\^?-$1|⁻[¹²])')
    .replace(/²$/, '(²|(\\^|\\*\\*)?2)');
}

/** A pattern takes no flags. */
function inAnyCase(word: string): string {
  return word.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`);
}
