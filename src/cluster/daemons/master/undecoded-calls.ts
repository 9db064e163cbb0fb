// The main thread passes a worker's requests and responses on as bytes, and reads only what it routes them by.
import protobuf from 'protobufjs/minimal.js';
import { EncodedRequest, REGISTRY_CALLS } from '../../coordinator/api-types.js';
import { bufferOf } from '../../common/buffer-views.js';
import type { Method } from '../../rpc/protos.js';
import {
  LENGTH_DELIMITED,
  refusalOf,
  requirePartCount,
  smallDecoder,
  type Descriptor,
} from '../../rpc/server/request-size.js';

/** Enough to tell that a name is too long. */
const MOST_NAME_BYTES = 400;

export function passingThrough(name: string, method: Method): Method {
  if (name in REGISTRY_CALLS) return { ...method, requestDeserialize: smallDecoder(method.requestDeserialize) };
  const { field: fields } = (method as Method & { requestType: { type: Descriptor } }).requestType.type;
  const headingFields = new Map(
    fields
      .filter((field) => /^(simulation|name|scenario)$/.test(field.name))
      .map((field) => [field.number, field.name]),
  );
  return {
    ...method,
    requestDeserialize: (bytes) => {
      try {
        return withHeading(bytes, headingFields);
      } catch (error) {
        return refusalOf(error);
      }
    },
    responseSerialize: (response) => {
      // A command's refusal is small, and is written here.
      return response instanceof Uint8Array ? bufferOf(response) : method.responseSerialize(response);
    },
  };
}

/** The worker serves the simulation that is found here, whatever it finds itself, so the gate cannot be misled. */
function withHeading(bytes: Buffer, headingFields: ReadonlyMap<number, string>): EncodedRequest {
  const request = new EncodedRequest(bytes);
  const reader = protobuf.Reader.create(bytes);
  for (let count = 1; reader.pos < reader.len; count++) {
    requirePartCount(count);
    const tag = reader.uint32();
    const field = (tag & 7) === LENGTH_DELIMITED ? headingFields.get(tag >>> 3) : undefined;
    if (field === 'scenario') request.scenario = true;
    if (field !== 'simulation' && field !== 'name') reader.skipType(tag & 7);
    else request[field] = (reader.bytes() as Buffer).toString('utf8', 0, MOST_NAME_BYTES);
  }
  return request;
}
