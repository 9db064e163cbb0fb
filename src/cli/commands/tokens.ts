import type { Command } from 'commander';
import { addQuery } from './define-master-command.js';
import { argument, flag } from '../args/typed-parameters.js';
import { alignColumns } from '../../lab/text-tables.js';

const NAME = argument('whose token it is: 1 to 64 letters, digits, "_", "-", "." and "@"', String);

// All are added as queries, since none takes a request id: a secret can be told only once.
export function addTokenCommands(program: Command): void {
  const parent = program.command('tokens').description("create, list and revoke a simulation's tokens");

  addQuery(parent, {
    name: 'create',
    description: 'print a new token for one simulation; it cannot be shown again',
    parameters: { name: NAME, control: flag('let it change the simulation too (default: read-only)') },
    call: (master, { control, ...request }) =>
      master.call('CreateToken', { ...request, access: control ? 'control' : 'read' }),
    format: ({ token }) => [token],
  });

  addQuery(parent, {
    name: 'list',
    description: 'list the tokens, without their secrets',
    isDefault: true,
    parameters: {},
    call: (master, request) => master.call('ListTokens', request),
    format: ({ tokens }) => {
      const rows = tokens.map(({ name, access, timestamp }) => [name, access, new Date(timestamp).toISOString()]);
      return rows.length > 0 ? alignColumns([['NAME', 'ACCESS', 'MADE'], ...rows]) : ['No tokens.'];
    },
  });

  addQuery(parent, {
    name: 'revoke',
    description: 'revoke a token, and end its calls and watches',
    parameters: { name: NAME },
    call: (master, request) => master.call('RevokeToken', request),
    format: () => ['Revoked.'],
  });
}
