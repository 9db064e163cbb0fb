import { connectMaster, type MasterClient } from '../client/master-client.js';
import { STREAM_CALLS, UNARY_CALLS } from '../coordinator/api.js';
import type { Credentials } from '../model/access.js';
import { badInput } from '../model/errors.js';
import { describeValue, parse } from '../scenario/fields.js';
import { unitWarningsOf, withoutUnitWarnings } from '../scenario/unit-warnings.js';

/** A client of the master at `host:port`. It connects at the first call, and again after an outage. */
export function connect(address: string, { token, tls }: Credentials = {}): MasterClient {
  const master = connectMaster(address, { token, tls });
  return {
    async call(method, request, signal) {
      return withOwnUnitWarnings(request, await master.call(method, checked(UNARY_CALLS, method, request), signal));
    },
    async *watch(method, request, signal: AbortSignal | undefined) {
      yield* master.watch(method, checked(STREAM_CALLS, method, request), signal ?? new AbortController().signal);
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

type Calls = Record<string, { schema: Parameters<typeof parse>[0] }>;

/** Encoding would drop a misspelt field, so the master would never see the mistake. */
function checked<Request>(calls: Calls, method: string, request = {} as Request): Request {
  if (!Object.hasOwn(calls, method))
    throw badInput(`the method is ${describeValue(method)}; it must be one of ${Object.keys(calls).join(', ')}`);
  parse(calls[method].schema, request, 'the request');
  return request;
}
