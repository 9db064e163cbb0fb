// The gateway calls the master with its caller's token, and never with its own.
import { AsyncLocalStorage } from 'node:async_hooks';
import type { RequestHandler } from 'express';
import type { MasterApi } from '../coordinator/api.js';
import { grantOf, missingToken, tokenIn } from '../rpc/bearer.js';
import { signalOf } from './exchange.js';

const tokens = new AsyncLocalStorage<string | undefined>();

/** Of the request that is being answered. */
export const callersToken = (): string | undefined => tokens.getStore();

export const rememberToken: RequestHandler = ({ headers }, _response, next) => {
  tokens.run(tokenIn(headers.authorization), next);
};

/** Turns strangers away before their body is read. What a valid token may do is for the master to say. */
export function requireToken(clusterToken: string | undefined, master: MasterApi): RequestHandler {
  return async (_request, response, next) => {
    const token = callersToken();
    if (clusterToken !== undefined) {
      if (token === undefined) throw missingToken();
      // The cluster's is known here, so that whoever has it can see the daemons while the master is down.
      await grantOf(token, clusterToken, () => master.call('GetAccess', {}, signalOf(response)));
    }
    next();
  };
}
