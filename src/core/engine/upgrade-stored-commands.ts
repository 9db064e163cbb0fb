// Brings the commands of a stored journal up to date as they are read, so that the engine knows only today's.
import { FromNewerRelease } from '../basics/errors.js';
import type { TorqueInput } from '../model/control-loop-types.js';
import type { Event } from '../model/scenario.js';
import type { Command } from './commands.js';
import type { JournalEntry } from './replay.js';

/** Rises when a command that was stored would otherwise replay differently. */
export const COMMAND_VERSION = 2;

type CommandOfVersion1 =
  | Exclude<Command, { type: 'add-events' }>
  | { type: 'set-torques'; torques: TorqueInput[] }
  | { type: 'add-events'; events: Event[]; meetsCollisions?: true };

function fromVersion1(command: CommandOfVersion1): Command {
  switch (command.type) {
    case 'set-torques':
      return { type: 'set-inputs', torques: command.torques, carts: [] };
    case 'add-events':
      return { type: 'add-events', events: command.events, ...(!command.meetsCollisions && { roundsTimes: true }) };
    case 'edit': {
      // It replaced a spring whole, whatever events had made of it.
      const springs = command.springs.map(({ item, fields }) =>
        fields ? { item, fields: [...Object.keys(item), 'otherPendulum', 'anchor'] } : { item },
      );
      return { ...command, springs };
    }
    default:
      return command;
  }
}

export function upgradedEntry<Entry extends JournalEntry>(entry: Entry, commandVersion = 1): Entry {
  if (!entry.command || commandVersion === COMMAND_VERSION) return entry;
  if (commandVersion > COMMAND_VERSION)
    throw new FromNewerRelease(
      `its commands have version ${commandVersion}, from a newer release; this one reads up to ${COMMAND_VERSION}`,
    );
  return { ...entry, command: fromVersion1(entry.command) };
}
