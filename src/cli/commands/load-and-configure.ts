import type { Command } from 'commander';
import { readScenario } from '../../cluster/client/read-master-pages.js';
import { withoutUnitWarnings } from '../../core/scenario/warnings/unit-warnings.js';
import { openScenarioFile, SCENARIO_FILE_HELP, withWarningsOf } from '../args/scenario-arguments.js';
import { changeLines } from '../output/format-reports.js';
import { addChange, addQuery } from './define-master-command.js';
import { argument } from '../args/typed-parameters.js';
import { PENDULUM_OPTIONS, PENDULUM_ID } from '../args/field-options.js';

export function addScenarioCommands(program: Command): void {
  addChange(program, {
    name: 'load',
    description: "stop, and replace the simulation's scenario",
    parameters: { file: argument(SCENARIO_FILE_HELP, String) },
    call: async (master, { file, ...request }) => {
      const opened = await openScenarioFile(file);
      return withWarningsOf(opened, await master.call('LoadScenario', { ...request, scenario: opened.scenario }));
    },
    format: changeLines,
  });

  addQuery(program, {
    name: 'scenario',
    description: 'print the scenario that reset returns to, as a file for load',
    parameters: {},
    call: (master, { simulation }) => readScenario(master, simulation),
    format: async (scenario) => [
      (await import('../../core/scenario/file/write-scenario.js')).scenarioText(scenario).trimEnd(),
    ],
  });

  addChange(program, {
    name: 'configure',
    description: 'add a pendulum or replace it whole, now and in the scenario',
    parameters: { id: PENDULUM_ID, ...PENDULUM_OPTIONS },
    call: (master, { simulation, requestId, ...pendulum }) =>
      master.call('ConfigurePendulum', { simulation, requestId, pendulum }).then(withoutUnitWarnings),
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
    description: 'stop, and remove all pendulums, carts, springs, obstacles, pegs, forces and events',
    parameters: {},
    call: (master, request) => master.call('Clear', request),
    format: changeLines,
  });
}
