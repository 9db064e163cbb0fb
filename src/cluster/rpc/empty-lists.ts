// The decoder gives every list, also an empty one. A few are absent while they are empty, over gRPC as in the process.
import { withoutEmptyParts, type Scenario } from '../../core/model/scenario.js';
import type { PendulumState } from '../../core/model/state-types.js';

interface Reply {
  scenario?: Scenario;
  state?: Reply;
  /** A packed step's are bytes. */
  pendulums?: Pick<PendulumState, 'wraps'>[] | Uint8Array;
}

/** In place. */
export function withoutEmptyLists(reply: Reply): Reply {
  const { scenario, state, pendulums } = reply;
  if (scenario) reply.scenario = withoutEmptyParts(scenario);
  if (state) withoutEmptyLists(state);
  if (Array.isArray(pendulums))
    reply.pendulums = pendulums.map(({ wraps, ...rest }) => (wraps?.length ? { ...rest, wraps } : rest));
  return reply;
}
