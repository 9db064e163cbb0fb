import { NEED_STATE, REQUIREMENTS } from '../../../src/rig/device-check/verdicts.ts';
import { commentedMembers } from '../comments.js';
import { code, table } from '../markdown.js';

export default () => [
  '# Checks',
  '## Of a device',
  table(
    ['Check', 'The device must', 'Tried with', 'Needs its state'],
    commentedMembers('src/rig/device-check/verdicts.ts', 'REQUIREMENTS').map(({ name, comment }) => [
      code(name),
      REQUIREMENTS[name],
      comment,
      NEED_STATE.includes(name) ? 'yes' : '',
    ]),
  ),
  '## Of the drill',
  table(
    ['Failure', 'Meaning'],
    commentedMembers('src/rig/drill/compare-runs.ts', 'FailureKinds').map(({ name, comment }) => [code(name), comment]),
  ),
];
