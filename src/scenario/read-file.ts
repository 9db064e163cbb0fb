import { readFile } from 'node:fs/promises';
import { parse as parseYaml } from 'yaml';
import { messageOf } from '../model/errors.js';
import { check, invalid } from './fields.js';
import { Resolver } from './resolver.js';
import { scenarioSchema, type ScenarioInput } from './schema.js';

/** Reads and checks a JSON or YAML scenario. */
export async function readScenarioFile(path: string): Promise<ScenarioInput> {
  const fail = (errors: string[]): never => {
    throw invalid(errors.map((error) => `${path}: ${error}`));
  };
  const bytes = await readFile(path).catch((error: unknown) =>
    fail([`cannot read the scenario file (${messageOf(error)})`]),
  );
  let input: unknown;
  try {
    input = parseText(new TextDecoder().decode(bytes));
  } catch (error) {
    fail([`not valid JSON or YAML: ${messageOf(error).trimEnd()}`]);
  }
  const { value, errors } = check(scenarioSchema, input ?? undefined, 'the scenario');
  if (errors) return fail(errors);
  const resolver = new Resolver();
  resolver.scenario(value);
  return resolver.errors.length > 0 ? fail(resolver.errors) : value;
}

/** YAML includes JSON, but JSON's own parser reads a large generated file a hundred times as fast. */
function parseText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseYaml(text);
  }
}
