import { homedir } from 'node:os';
import { variables } from '../../../src/cluster/supervisor/settings/variables.ts';
import { commentedMembers } from '../comments.js';
import { capitalised, code, table } from '../markdown.js';

function rowOf({ name, comment }) {
  const schema = variables.shape[name];
  const fallback = String(schema.parse(undefined) ?? '').replace(homedir(), '~');
  return [code(name), fallback && code(fallback), comment, capitalised(schema.description ?? '')];
}

export default () => [
  '# Settings',
  table(
    ['Environment variable', 'Default', 'Meaning', 'Allowed'],
    commentedMembers('src/cluster/supervisor/settings/variables.ts', 'variables').map(rowOf),
  ),
];
