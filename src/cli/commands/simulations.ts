import type { Command } from 'commander';
import { badInput } from '../../core/basics/errors.js';
import { openScenarioFile, withWarningsOf } from '../args/scenario-arguments.js';
import { changeLines, headline } from '../output/format-reports.js';
import { addChange, addQuery } from './define-master-command.js';
import { flag, option, optionalArgument } from '../args/typed-parameters.js';

const NAME = optionalArgument('1 to 64 letters, digits, "_" and "-"; or give --simulation', String);

export function addSimulationCommands(program: Command): void {
  const parent = program.command('simulations').description('create, list and delete simulations');

  addChange(parent, {
    name: 'create',
    description: 'make a simulation with a clock, events and an interlock of its own',
    parameters: {
      name: NAME,
      file: option('path', 'its scenario, in JSON or YAML (default: an empty one)', String),
      notDurable: flag('keep it in memory only: steps are faster, and it is gone when the master stops'),
    },
    call: async (master, { requestId, file, notDurable, ...names }) => {
      const simulation = nameOf(names);
      const opened = file === undefined ? undefined : await openScenarioFile(file);
      const request = { simulation, requestId, durable: !notDurable, scenario: opened?.scenario };
      return withWarningsOf(opened, await master.call('CreateSimulation', request));
    },
    format: changeLines,
  });

  addQuery(parent, {
    name: 'list',
    description: 'list the simulations, or only the one that --simulation names',
    isDefault: true,
    parameters: {},
    call: async (master, { simulation }) => {
      const { simulations } = await master.call('ListSimulations', {});
      return { simulations: simulations.filter((state) => !simulation || state.simulation === simulation) };
    },
    format: ({ simulations }) => (simulations.length > 0 ? simulations.map(headline) : ['No such simulation.']),
  });

  addChange(parent, {
    name: 'delete',
    description: 'delete a simulation, and end its calls and watches',
    parameters: { name: NAME },
    call: (master, { requestId, ...names }) =>
      master.call('DeleteSimulation', { simulation: nameOf(names), requestId }),
    format: () => ['Deleted.'],
  });
}

function nameOf({ name, simulation = name }: { name?: string; simulation?: string }): string {
  if (simulation && simulation === (name ?? simulation)) return simulation;
  throw badInput('name one simulation, by the argument or by --simulation');
}
