import { status, type StatusObject } from '@grpc/grpc-js';
import { failureIn, PendulumError, type ErrorCode } from '../../core/basics/errors.js';

export type Failure = Pick<StatusObject, 'code' | 'details'>;

const STATUS_OF_CODE: Record<ErrorCode, status> = {
  INVALID_ARGUMENT: status.INVALID_ARGUMENT,
  NOT_FOUND: status.NOT_FOUND,
  ALREADY_EXISTS: status.ALREADY_EXISTS,
  FAILED_PRECONDITION: status.FAILED_PRECONDITION,
  RESOURCE_EXHAUSTED: status.RESOURCE_EXHAUSTED,
  CANCELLED: status.CANCELLED,
  DEADLINE_EXCEEDED: status.DEADLINE_EXCEEDED,
  UNAUTHENTICATED: status.UNAUTHENTICATED,
  PERMISSION_DENIED: status.PERMISSION_DENIED,
  UNAVAILABLE: status.UNAVAILABLE,
  DATA_LOSS: status.DATA_LOSS,
  INTERNAL: status.INTERNAL,
};

/** Percent-encoding can triple it, and stock clients refuse trailers above 8 KiB. */
const MAX_DETAILS_BYTES = 2400;

export function failureOf(error: unknown): Failure {
  const { code, message } = failureIn(error);
  // The pass through UTF-8 also replaces lone surrogates, on which grpc-js's encodeURI would throw.
  const bytes = Buffer.from(message);
  const ellipsis = bytes.length > MAX_DETAILS_BYTES ? '…' : '';
  return { code: STATUS_OF_CODE[code], details: bytes.toString('utf8', 0, MAX_DETAILS_BYTES) + ellipsis };
}

/** Why no TLS connection came about, if the details of a failed call say so. */
export function tlsProblemIn(details: string): string | undefined {
  if (/wrong version number|packet length too long/.test(details)) return 'it does not speak TLS';
  return /Last error: (?:Error[^:]*: )?(.*certificate.*?)\.?(?: Resolution note.*)?$/s.exec(details)?.[1].trim();
}

export function errorOf({ code, details }: Failure): PendulumError {
  const name = status[code];
  return name in STATUS_OF_CODE
    ? new PendulumError(name as ErrorCode, details)
    : new PendulumError('INTERNAL', `${name}: ${details}`);
}
