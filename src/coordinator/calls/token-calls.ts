// Tokens are kept in their simulation's store, so they last exactly as long as it does.
import { CLUSTER_GRANT, type Grant } from '../../model/access.js';
import { PendulumError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { oneOf, textMatching } from '../../scenario/fields.js';
import { defineCall } from './call.js';

const tokenName = textMatching(/^[\w.@-]{1,64}$/, '1 to 64 letters, digits, "_", "-", "." and "@"');

export const TOKEN_CALLS = {
  CreateToken: defineCall({ name: tokenName, access: oneOf(['read', 'control']) }, ({ name, access }, context) => {
    const { tokens } = context.runner.history.store;
    const earlier = tokens.list(context.name);
    if (earlier.some((info) => info.name === name))
      throw new PendulumError('ALREADY_EXISTS', `name is "${name}", which a token has; revoke that, or pick another`);
    if (earlier.length >= LIMITS.tokens) {
      const message = `the simulation already has ${LIMITS.tokens} tokens, which is the most allowed`;
      throw new PendulumError('RESOURCE_EXHAUSTED', message);
    }
    const info = { simulation: context.name, name, access, timestamp: Math.floor(context.services.clock.wallMs()) };
    return { token: tokens.add(info), info };
  }),

  ListTokens: defineCall({}, (_, { runner, name }) => ({ tokens: runner.history.store.tokens.list(name) })),

  RevokeToken: defineCall({ name: tokenName }, ({ name }, context) => {
    const { tokens } = context.runner.history.store;
    if (!tokens.list(context.name).some((info) => info.name === name)) {
      // Not quoted, since it may well be the secret in place of the name.
      const message = `simulation "${context.name}" has no token of that name; it must be one that ListTokens gives`;
      throw new PendulumError('NOT_FOUND', message);
    }
    tokens.revoke(context.name, name);
    return {};
  }),

  // Whoever reaches the coordinator itself may do anything. The master's gate answers for anyone else.
  GetAccess: defineCall({}, (): Grant => CLUSTER_GRANT),
};
