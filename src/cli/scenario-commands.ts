import type { Command } from 'commander';
import { readScenario } from '../client/pages.js';
import type { ResponseOf } from '../coordinator/api.js';
import { PendulumError } from '../model/errors.js';
import { readDocument, readScenarioFile } from './documents.js';
import { EXIT_BAD_INPUT } from './exit-codes.js';
import { changeLines, warningLines } from './format-reports.js';
import { addChange, addQuery } from './master-command.js';
import { inProcessMaster } from './open-master.js';
import { argument, optionalArgument } from './parameters.js';
import { PENDULUM_FIELDS, PENDULUM_ID } from './pendulum-parameters.js';

export function addScenarioCommands(program: Command): void {
  addChange(program, {
    name: 'load',
    description: "stop, and replace the simulation's scenario",
    parameters: { file: argument('a scenario, in JSON or YAML', String) },
    call: async (master, { file, ...request }) =>
      master.call('LoadScenario', { ...request, scenario: await readScenarioFile(file) }),
    format: changeLines,
  });

  addQuery(program, {
    name: 'validate',
    description: "list a file's problems, with no cluster, or else the simulation's",
    parameters: { file: optionalArgument('a scenario, in JSON or YAML', String) },
    call: (master, { file, ...request }) => (file === undefined ? master.call('Validate', request) : validate(file)),
    format: ({ valid, errors, warnings }) => [
      valid ? 'Valid.' : 'Not valid.',
      ...errors.map((error) => `Error: ${error}`),
      ...warningLines(warnings),
    ],
    exitCode: ({ valid }) => (valid ? 0 : EXIT_BAD_INPUT),
  });

  addQuery(program, {
    name: 'scenario',
    description: 'print the scenario that reset returns to, as a file for load',
    parameters: {},
    call: (master, { simulation }) => readScenario(master, simulation),
    format: async (scenario) => [(await import('yaml')).stringify(scenario).trimEnd()],
  });

  addChange(program, {
    name: 'configure',
    description: 'add a pendulum or replace it whole, now and in the scenario',
    parameters: { id: PENDULUM_ID, ...PENDULUM_FIELDS },
    call: (master, { simulation, requestId, ...pendulum }) =>
      master.call('ConfigurePendulum', { simulation, requestId, pendulum }),
    format: changeLines,
  });

  addChange(program, {
    name: 'remove',
    description: 'remove a pendulum, now and from the scenario',
    parameters: { id: PENDULUM_ID },
    call: (master, request) => master.call('RemovePendulum', request),
    format: changeLines,
  });

  addChange(program, {
    name: 'clear',
    description: 'stop, and remove all pendulums, obstacles and events',
    parameters: {},
    call: (master, request) => master.call('Clear', request),
    format: changeLines,
  });
}

async function validate(file: string): Promise<ResponseOf<'Validate'>> {
  const master = await inProcessMaster();
  try {
    const scenario = await readDocument(file);
    if (scenario === null) return { valid: false, errors: [`${file} is empty`], warnings: [] };
    return await master.call('Validate', { scenario });
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    return { valid: false, errors: [error.message], warnings: [] };
  } finally {
    master.close();
  }
}
