// The messages of flight orders change with the release, so releases are compared in a header, before any message is read.
import type { handleBidiStreamingCall } from '@grpc/grpc-js';
import { refusal } from '../../core/basics/errors.js';
import { failureOf } from './grpc-status.js';
import { RELEASE } from './release-version.js';

export const RELEASE_HEADER = 'pendulum-release';

export function forSameRelease<Request, Response>(
  handler: handleBidiStreamingCall<Request, Response>,
): handleBidiStreamingCall<Request, Response> {
  return (call) => {
    const callers = String(call.metadata.get(RELEASE_HEADER).at(0) ?? 'unknown');
    if (callers === RELEASE) handler(call);
    else call.emit('error', failureOf(refusal(`it runs release ${RELEASE}, not ${callers}`)));
  };
}
