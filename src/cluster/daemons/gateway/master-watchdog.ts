// A long advance may rightly take minutes, so calls have no deadline. They end when the master stops answering at all.
import { setTimeout as delay } from 'node:timers/promises';
import type { MasterApi } from '../../coordinator/api-types.js';
import type { Credentials } from '../../common/caller-identity.js';
import { PendulumError } from '../../../core/basics/errors.js';
import { checkHealth } from '../../rpc/client/health-client.js';
import { sharedLook } from './shared-poll.js';

const PROBE_GAP_MS = 500;
/** One may be missed by a master that is busy loading a large scenario. */
const MISSED_PROBES = 2;

export function withWatchdog(master: MasterApi, address: string, credentials?: Credentials): MasterApi {
  const probe = sharedLook(() => checkHealth(address, credentials), PROBE_GAP_MS / 2);
  const silence = new PendulumError('UNAVAILABLE', `the master at ${address} does not answer`);

  async function untilSilent(signal: AbortSignal): Promise<void> {
    for (let missed = 0; missed < MISSED_PROBES;) {
      await delay(PROBE_GAP_MS, undefined, { signal });
      missed = (await probe()) === 'unreachable' ? missed + 1 : 0;
    }
  }

  function guard(callerSignal: AbortSignal | undefined) {
    const controller = new AbortController();
    const { signal } = controller;
    const release = () => {
      callerSignal?.removeEventListener('abort', release);
      controller.abort(callerSignal?.reason ?? null);
    };
    if (callerSignal?.aborted) release();
    else callerSignal?.addEventListener('abort', release);
    untilSilent(signal).then(() => controller.abort(silence), release);
    return { signal, release };
  }

  return {
    async call(method, request, callerSignal) {
      const { signal, release } = guard(callerSignal);
      try {
        return await master.call(method, request, signal);
      } catch (error) {
        throw signal.reason === silence ? silence : error;
      } finally {
        release();
      }
    },
    async *watch(method, request, callerSignal) {
      const { signal, release } = guard(callerSignal);
      try {
        yield* master.watch(method, request, signal);
        if (signal.reason === silence) throw silence;
      } finally {
        release();
      }
    },
  };
}
