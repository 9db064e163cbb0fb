import { PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { partCountOf } from './request-size.js';

/** Of the whole process, as its memory is. */
let heldPartCount = 0;

/** Answers a request from `carefulDecoder`, unless that refused it or too much is waiting for an answer already. */
export async function holding<Response>(
  request: unknown,
  answer: () => Response | Promise<Response>,
): Promise<Response> {
  if (request instanceof PendulumError) throw request;
  const partCount = partCountOf(request as object);
  if (heldPartCount + partCount > LIMITS.requestParts) {
    const message = `this request and those that await an answer have more than ${LIMITS.requestParts} objects and list items, which is the most allowed; try again later`;
    throw new PendulumError('RESOURCE_EXHAUSTED', message);
  }
  heldPartCount += partCount;
  try {
    return await answer();
  } finally {
    heldPartCount -= partCount;
  }
}
