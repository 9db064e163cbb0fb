// Tokens are kept in their simulation's store, so they last exactly as long as it does.
import { CLUSTER_GRANT, COPY_TOKEN_NAME, type Grant } from '../../common/caller-identity.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { sharedName } from '../../common/timestamped-simulation-names.js';
import { flag, oneOf, textMatching } from '../../../core/scenario/input-checks.js';
import type { StoreAdmin } from '../history/store-interface.js';
import { defineRegistryCall, type RegistryContext } from './define-main-thread-call.js';

const tokenName = textMatching(/^[\w.@-]{1,64}$/, '1 to 64 letters, digits, "_", "-", "." and "@"');

async function storeOf({ registry, name, store, scratchStore }: RegistryContext): Promise<StoreAdmin> {
  const { failure, summary } = await registry.steady(name);
  if (failure) throw failure;
  return summary?.state.isDurable ? store : scratchStore;
}

/** Of the original's name, in a copy's. */
const KEPT_NAME_LENGTH = 40;

async function claimCopy(context: RegistryContext): Promise<{ simulation: string; token: string }> {
  const { registry, name, clock, tokens, claimedNames } = context;
  const ending = `-of-${name.slice(-KEPT_NAME_LENGTH)}`;
  const names = [...registry.all().map((entry) => entry.name), ...claimedNames];
  const numbers = new Set(names.flatMap((each) => (each.endsWith(ending) ? Number(each.split('-')[2]) : [])));
  let number = 1;
  while (numbers.has(number)) number++;
  if (number > LIMITS.copies)
    throw new PendulumError(
      'RESOURCE_EXHAUSTED',
      `there are already ${LIMITS.copies} copies of this simulation, which is the most allowed; its owner can delete some`,
    );
  const simulation = sharedName(clock.wallMs(), `${number}${ending}`);
  claimedNames.add(simulation);
  await context.fork(name, simulation).finally(() => claimedNames.delete(simulation));
  const info = { simulation, name: COPY_TOKEN_NAME, access: 'control', timestamp: Math.floor(clock.wallMs()) } as const;
  return { simulation, token: await tokens.add(await storeOf({ ...context, name: simulation }), info) };
}

export const TOKEN_CALLS = {
  ClaimCopy: defineRegistryCall('copy', {}, (_, context) => claimCopy(context)),

  CreateToken: defineRegistryCall(
    'cluster',
    { name: tokenName, access: oneOf(['read', 'control']), mayCopy: flag.optional() },
    async ({ name, access, mayCopy }, context) => {
      const store = await storeOf(context);
      const names = context.tokens.namesOf(context.name);
      if (names.includes(name))
        throw new PendulumError('ALREADY_EXISTS', `name is "${name}", which a token has; revoke that, or pick another`);
      if (names.length >= LIMITS.tokens) {
        const message = `the simulation already has ${LIMITS.tokens} tokens, which is the most allowed`;
        throw new PendulumError('RESOURCE_EXHAUSTED', message);
      }
      const info = {
        simulation: context.name,
        name,
        access,
        ...(mayCopy && { mayCopy }),
        timestamp: Math.floor(context.clock.wallMs()),
      };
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
