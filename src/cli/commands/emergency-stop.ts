import type { Command } from 'commander';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { refusal } from '../../core/basics/errors.js';
import { option, optionalArgument } from '../args/typed-parameters.js';
import { holdLine } from '../output/format-reports.js';
import { addQuery } from './define-master-command.js';

export function addEmergencyCommands(program: Command): void {
  addQuery(program, {
    name: 'emergency-stop',
    description: 'stop time and the devices, until a release and then a start',
    parameters: { source: option('text', 'who raises it, to be shown with it (default: "command line")', String) },
    call: (master, { simulation, source = 'command line' }) => master.call('EmergencyStop', { simulation, source }),
    format: ({ hold }) => [holdLine(hold)],
  });

  addQuery(program, {
    name: 'release',
    description: 'release an emergency stop, which starts nothing',
    parameters: { stopId: optionalArgument('the stop, as `pendulum status` shows it', String) },
    call: async (master, { simulation, stopId }) => {
      if (stopId !== undefined) return master.call('Release', { simulation, stopId });
      // Never looked up and sent in one go: it might be a stop that the user has not seen.
      const { holds } = await master.call('ListSimulations', {});
      const hold = holds.find((one) => one.simulation === (simulation ?? DEFAULT_SIMULATION));
      throw refusal(hold ? `a release must name its stop. ${holdLine(hold)}` : 'no emergency stop is in force');
    },
    format: ({ hold }) => [holdLine(hold)],
  });
}
