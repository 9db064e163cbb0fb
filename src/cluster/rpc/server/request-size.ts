// Two bytes on the wire can decode to an object of hundreds, so a request's parts are counted before it is decoded.
import type { PackageDefinition } from '@grpc/proto-loader';
import protobuf from 'protobufjs/minimal.js';
import { badInput, messageOf, PendulumError } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';

export interface Descriptor {
  name?: string;
  /** The entries of its maps. */
  nestedType?: Descriptor[];
  field: { name: string; number: number; label: string; type: string; typeName: string }[];
}

export const LENGTH_DELIMITED = 2;
/** Smaller requests are too small to matter, and a closed loop should not pay for a count. */
const LEAST_COUNTED_BYTES = 1024;

const partCounts = new WeakMap<object, number>();

/** 0 for a small request. */
export const partCountOf = (request: object): number => partCounts.get(request) ?? 0;

export function descriptorIn(definitions: PackageDefinition, typeName: string): Descriptor {
  // The loader gives some names with their package, and some without.
  return definitions[typeName.includes('.') ? typeName : `pendulum.v1.${typeName}`].type as Descriptor;
}

/** A decoder that gives its refusal in place of the request. */
export function carefulDecoder(
  definitions: PackageDefinition,
  requestType: Descriptor,
  decode: (bytes: Buffer) => object,
): (bytes: Buffer) => object {
  return (bytes) => {
    try {
      if (bytes.length < LEAST_COUNTED_BYTES) return decode(bytes);
      const partCount = countParts(definitions, requestType, bytes);
      const request = decode(bytes);
      partCounts.set(request, partCount);
      return request;
    } catch (error) {
      return refusalOf(error);
    }
  };
}

export function requirePartCount(count: number): void {
  if (count <= LIMITS.requestParts) return;
  const message = `the request has more than ${LIMITS.requestParts} objects and list items, which is the most allowed`;
  throw new PendulumError('RESOURCE_EXHAUSTED', message);
}

/** What a decoder gives in place of the request, since grpc-js would report a throw as INTERNAL. */
export function refusalOf(error: unknown): PendulumError {
  return error instanceof PendulumError ? error : badInput(`the request is not valid protobuf: ${messageOf(error)}`);
}

/** For a thread that must never be long about a request. */
export function smallDecoder(decode: (bytes: Buffer) => object): (bytes: Buffer) => object {
  const message = `the request has more than ${LIMITS.smallMessageBytes} bytes, which is the most allowed for this call`;
  return (bytes) =>
    bytes.length > LIMITS.smallMessageBytes ? new PendulumError('RESOURCE_EXHAUSTED', message) : decode(bytes);
}

function countParts(definitions: PackageDefinition, requestType: Descriptor, bytes: Buffer): number {
  const reader = protobuf.Reader.create(bytes);
  let count = 0;
  const add = (): void => requirePartCount(++count);
  const walk = (type: Descriptor, length: number): void => {
    const end = reader.pos + length;
    while (reader.pos < end) {
      const tag = reader.uint32();
      const field = type.field.find(({ number }) => number === tag >>> 3);
      const isDelimited = (tag & 7) === LENGTH_DELIMITED;
      if (field && (tag & 7) !== wireTypeOf(field.type) && !(isDelimited && isPackable(field)))
        throw new Error(`${field.name} has the wrong wire type`);
      if (field?.type === 'TYPE_MESSAGE') {
        add();
        const entry = type.nestedType?.find(({ name }) => name === field.typeName);
        walk(entry ?? descriptorIn(definitions, field.typeName), reader.uint32());
      } else if (field && isDelimited && isPackable(field)) {
        // The contracts pack only whole numbers.
        for (const packedEnd = reader.uint32() + reader.pos; reader.pos < packedEnd; reader.uint32()) add();
      } else {
        if (field?.label === 'LABEL_REPEATED') add();
        reader.skipType(tag & 7);
      }
    }
    if (reader.pos > end) throw new Error('a field runs past the end of its message');
  };
  walk(requestType, bytes.length);
  return count;
}

const isPackable = ({ label, type }: Descriptor['field'][number]): boolean =>
  label === 'LABEL_REPEATED' && wireTypeOf(type) === 0;

function wireTypeOf(type: string): number {
  if (type === 'TYPE_DOUBLE') return 1;
  return type === 'TYPE_MESSAGE' || type === 'TYPE_STRING' || type === 'TYPE_BYTES' ? LENGTH_DELIMITED : 0;
}
