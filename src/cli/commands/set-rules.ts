import type { Command } from 'commander';
import { COLLISION_POLICIES } from '../../core/model/scenario.js';
import { addChange } from './define-master-command.js';
import { option } from '../args/typed-parameters.js';
import { choiceOf, decimal, seconds } from '../args/value-parsers.js';

export function addRulesCommand(program: Command): void {
  addChange(program, {
    name: 'rules',
    description: 'show the collision rules, or change them now and in the scenario',
    parameters: {
      onCollision: option('policy', COLLISION_POLICIES.join(', '), choiceOf(COLLISION_POLICIES)),
      restitution: option('share', 'of the closing speed that a bounce returns, from 0 to 1', decimal),
      pauseSeconds: option('seconds', 'the wall time between a stop and its restart', seconds),
    },
    call: (master, { simulation, requestId, ...rules }) =>
      Object.keys(rules).length === 0
        ? master.call('GetState', { simulation, filter: { limit: 0 } })
        : master.call('SetRules', { simulation, requestId, ...rules }),
    format: ({ state: { simulation, onCollision, restitution, pauseSeconds } }) => [
      `${simulation}: on collision ${onCollision}; restitution ${restitution}; pause ${pauseSeconds} s`,
    ],
  });
}
