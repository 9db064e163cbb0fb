import type { RequestHandler } from 'express';
import { Gauge, Registry } from 'prom-client';
import type { MasterApi } from '../../coordinator/api-types.js';
import { isDenial } from '../../../core/basics/errors.js';

/** Well inside Prometheus's default of 10 s, so that a frozen master shows as down and not as a failed scrape. */
const ANSWER_TIMEOUT_MS = 3000;

/** Without the master its series are left out, since stale or zero figures would mislead. */
export function metricsRoute(master: MasterApi): RequestHandler {
  return async (_request, response) => {
    const answer = await master
      .call('GetMetrics', {}, AbortSignal.timeout(ANSWER_TIMEOUT_MS))
      .catch((error: unknown) => {
        if (isDenial(error)) throw error;
      });
    const registry = new Registry();
    const help = 'Whether the master answered this scrape.';
    new Gauge({ name: 'pendulum_master_up', help, registers: [registry] }).set(answer ? 1 : 0);
    // Not `send`, which would reorder the content type's parameters.
    response.set('Content-Type', registry.contentType).end(`${await registry.metrics()}${answer?.text ?? ''}`);
  };
}
