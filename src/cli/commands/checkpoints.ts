import type { Command } from 'commander';
import { changeLines } from '../output/format-reports.js';
import { addChange, addQuery } from './define-master-command.js';
import { argument } from '../args/typed-parameters.js';
import { alignColumns } from '../../lab/text-tables.js';

const NAME = argument("the checkpoint's name, of 1 to 64 characters", String);

export function addCheckpointCommands(program: Command): void {
  const parent = program.command('checkpoints').description('create, list, restore and delete named checkpoints');

  addChange(parent, {
    name: 'create',
    description: 'save the present state under a name',
    parameters: { name: NAME },
    call: (master, request) => master.call('CreateCheckpoint', request),
    format: ({ checkpoint: { name, time } }) => [`Saved ${JSON.stringify(name)} at ${time} s.`],
  });

  addQuery(parent, {
    name: 'list',
    description: 'list the checkpoints, oldest first',
    isDefault: true,
    parameters: {},
    call: (master, request) => master.call('ListCheckpoints', request),
    format: ({ checkpoints }) => {
      const rows = checkpoints.map(({ name, time, stateHash, timestamp }) => [
        name,
        String(time),
        stateHash,
        new Date(timestamp).toISOString(),
      ]);
      return rows.length > 0
        ? alignColumns([['NAME', 'TIME (s)', 'STATE HASH', 'MADE'], ...rows])
        : ['No checkpoints.'];
    },
  });

  addChange(parent, {
    name: 'restore',
    description: 'go back to a checkpoint',
    parameters: { name: NAME },
    call: (master, request) => master.call('RestoreCheckpoint', request),
    format: changeLines,
  });

  addChange(parent, {
    name: 'delete',
    description: 'delete a checkpoint',
    parameters: { name: NAME },
    call: (master, request) => master.call('DeleteCheckpoint', request),
    format: () => ['Deleted.'],
  });
}
