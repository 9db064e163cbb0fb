// The gateway calls the master with its caller's token, and never with its own.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { RequestHandler } from 'express';
import type { MasterApi } from '../../coordinator/api-types.js';
import type { Grant } from '../../common/caller-identity.js';
import { grantOf, missingToken, tokenIn } from '../../rpc/bearer-tokens.js';
import { signalOf } from './request-helpers.js';

const callers = new AsyncLocalStorage<{ token?: string; grant?: Grant }>();

/** Of the request that is being answered. */
export const callersToken = (): string | undefined => callers.getStore()?.token;

/** Undefined where the gateway has no cluster token, and so has checked none. */
export const callersGrant = (): Grant | undefined => callers.getStore()?.grant;

export const rememberToken: RequestHandler = ({ headers }, _response, next) => {
  callers.run({ token: tokenIn(headers.authorization) }, next);
};

/** Turns strangers away before their body is read. What a valid token may do is for the master to say. */
export function requireToken(clusterToken: string | undefined, master: MasterApi): RequestHandler {
  return async (_request, response, next) => {
    const caller = callers.getStore();
    if (clusterToken !== undefined) {
      if (caller?.token === undefined) throw missingToken();
      // The cluster's is known here, so that whoever has it can see the daemons while the master is down.
      caller.grant = await grantOf(caller.token, clusterToken, () => master.call('GetAccess', {}, signalOf(response)));
    }
    next();
  };
}
