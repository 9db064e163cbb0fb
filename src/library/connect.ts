import { connectMaster, type MasterClient } from '../cluster/client/master-client.js';
import { checkedRequest } from '../cluster/client/request-check.js';
import { STREAM_CALLS, UNARY_CALLS } from '../cluster/coordinator/api-types.js';
import { COMMON_SCHEMA } from '../cluster/coordinator/calls/shared-request-fields.js';
import type { Credentials } from '../cluster/common/caller-identity.js';
import { parse } from '../core/scenario/input-checks.js';
import { answerSchema } from '../core/scenario/control-loop-schema.js';
import { unitWarningsOf, withoutUnitWarnings } from '../core/scenario/warnings/unit-warnings.js';

/** A client of the master at `host:port`. It connects at the first call, and again after an outage. */
export function connect(address: string, { token, tls }: Credentials = {}): MasterClient {
  const master = connectMaster(address, { token, tls });
  return {
    async call(method, request, signal) {
      return withOwnUnitWarnings(
        request,
        await master.call(method, checkedRequest(UNARY_CALLS, method, request), signal),
      );
    },
    async *watch(method, request, signal: AbortSignal | undefined) {
      yield* master.watch(
        method,
        checkedRequest(STREAM_CALLS, method, request),
        signal ?? new AbortController().signal,
      );
    },
    async control(request, signal) {
      const stream = await master.control(parse(COMMON_SCHEMA, request ?? {}, 'the request'), signal);
      // Protobuf would drop an unknown field, and coerce a wrong type.
      return { ...stream, send: (command) => stream.send(parse(answerSchema, command, 'the command')) };
    },
    close: () => master.close(),
  };
}

/** Only this process knows which units the file of a scenario wrote out. */
function withOwnUnitWarnings<Reply>(request: unknown, reply: Reply): Reply {
  const { scenario } = (request ?? {}) as { scenario?: unknown };
  const { warnings } = reply as { warnings?: string[] };
  if (scenario === undefined || !warnings?.length) return reply;
  return { ...reply, warnings: [...unitWarningsOf(scenario), ...withoutUnitWarnings({ warnings }).warnings] };
}
