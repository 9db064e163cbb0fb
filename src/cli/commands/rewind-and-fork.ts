import type { Command } from 'commander';
import type { State } from '../../core/model/state-types.js';
import { changeLines } from '../output/format-reports.js';
import { addChange, addWatch } from './define-master-command.js';
import { argument, flag, option } from '../args/typed-parameters.js';
import { LISTED_PENDULUMS } from '../args/field-options.js';
import { StreamedTrajectory } from '../output/trajectory-csv.js';
import { quantity, seconds } from '../args/value-parsers.js';

/** The run's warnings say if it differs from what another physics version recorded. */
const pastLines = ({ state }: { state: State }): string[] => changeLines({ state, warnings: state.warnings });

export function addPastCommands(program: Command): void {
  addChange(program, {
    name: 'rewind',
    description: 'go back to a time, and drop every command given after it',
    parameters: { time: argument("s, from the state's retainedFrom to the present", seconds) },
    call: (master, request) => master.call('Rewind', request),
    format: pastLines,
  });

  addChange(program, {
    name: 'fork',
    description: "make a new simulation from this one's present or past",
    parameters: {
      name: argument('of the new simulation: 1 to 64 letters, digits, "_" and "-"', String),
      time: option('seconds', 'fork at this time (default: the present)', seconds),
      checkpoint: option('name', 'fork at this checkpoint', String),
      notDurable: flag('keep the fork in memory only (default: as this simulation is)'),
    },
    call: (master, { notDurable, ...request }) =>
      master.call('Fork', { ...request, durable: notDurable ? false : undefined }),
    format: pastLines,
  });

  const csv = new StreamedTrajectory();
  addWatch(program, {
    name: 'trajectory',
    description: 'print a past range as CSV, a row for each sample and pendulum or cart, in s, rad, rad/s, cm and cm/s',
    parameters: {
      fromTime: option('seconds', 'the first sample (default: the earliest retained time)', seconds),
      toTime: option('seconds', 'the end, included (default: the present)', seconds),
      rate: option('Hz', 'samples a simulated second (default: 60)', quantity('Hz')),
      pendulum: LISTED_PENDULUMS,
    },
    async *watch(master, { pendulum, ...request }, signal) {
      const { simulation } = request;
      const added = await master.call('ListEvents', { simulation, kind: 'addCart', status: 'executed', pageSize: 1 });
      csv.expectsCarts = added.events.length > 0;
      const sampling = { ...request, filter: { pendulums: pendulum } };
      for await (const sample of master.watch('GetTrajectory', sampling, signal)) {
        for (const warning of sample.warnings ?? []) console.error(`Warning: ${warning}`);
        yield sample;
      }
    },
    format: (sample) => csv.linesOf(sample),
  });
}
