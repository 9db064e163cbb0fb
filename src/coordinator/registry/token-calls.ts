// Tokens are kept in their simulation's store, so they last exactly as long as it does.
import { CLUSTER_GRANT, type Grant } from '../../model/access.js';
import { PendulumError } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { oneOf, textMatching } from '../../scenario/fields.js';
import type { StoreAdmin } from '../history/store-port.js';
import { defineRegistryCall, type RegistryContext } from './registry-call.js';

const tokenName = textMatching(/^[\w.@-]{1,64}$/, '1 to 64 letters, digits, "_", "-", "." and "@"');

async function storeOf({ registry, name, store, scratchStore }: RegistryContext): Promise<StoreAdmin> {
  const { failure, summary } = await registry.steady(name);
  if (failure) throw failure;
  return summary?.state.isDurable ? store : scratchStore;
}

export const TOKEN_CALLS = {
  CreateToken: defineRegistryCall(
    'cluster',
    { name: tokenName, access: oneOf(['read', 'control']) },
    async ({ name, access }, context) => {
      const store = await storeOf(context);
      const names = context.tokens.namesOf(context.name);
      if (names.includes(name))
        throw new PendulumError('ALREADY_EXISTS', `name is "${name}", which a token has; revoke that, or pick another`);
      if (names.length >= LIMITS.tokens) {
        const message = `the simulation already has ${LIMITS.tokens} tokens, which is the most allowed`;
        throw new PendulumError('RESOURCE_EXHAUSTED', message);
      }
      const info = { simulation: context.name, name, access, timestamp: Math.floor(context.clock.wallMs()) };
      return { token: await context.tokens.add(store, info), info };
    },
  ),

  ListTokens: defineRegistryCall('cluster', {}, async (_, context) => {
    await storeOf(context);
    return { tokens: context.tokens.list(context.name) };
  }),

  RevokeToken: defineRegistryCall('cluster', { name: tokenName }, async ({ name }, context) => {
    const store = await storeOf(context);
    if (!context.tokens.namesOf(context.name).includes(name)) {
      // Not quoted, since it may well be the secret in place of the name.
      const message = `simulation "${context.name}" has no token of that name; it must be one that ListTokens gives`;
      throw new PendulumError('NOT_FOUND', message);
    }
    await context.tokens.revoke(store, context.name, name);
    return {};
  }),

  // Whoever reaches the coordinator itself may do anything. The master's gate answers for anyone else.
  GetAccess: defineRegistryCall('token', {}, (): Grant => CLUSTER_GRANT),
};
