import type { ErrorRequestHandler, RequestHandler } from 'express';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { failureIn, PendulumError, type ErrorCode } from '../../../core/basics/errors.js';

export interface Failure {
  success: false;
  error: string;
  code: ErrorCode;
}

const STATUS_OF_CODE: Record<ErrorCode, number> = {
  INVALID_ARGUMENT: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  ALREADY_EXISTS: 409,
  FAILED_PRECONDITION: 409,
  RESOURCE_EXHAUSTED: 429,
  CANCELLED: 503,
  DEADLINE_EXCEEDED: 504,
  UNAVAILABLE: 503,
  DATA_LOSS: 500,
  INTERNAL: 500,
};

export function failure(code: ErrorCode, error: string): Failure {
  return { success: false, error, code };
}

export function failureOf(error: unknown): Failure {
  const { code, message } = failureIn(error);
  return failure(code, message);
}

export const refuseUnknownRoute: RequestHandler = ({ method, path }) => {
  throw new PendulumError('NOT_FOUND', `there is no route ${method} ${path}`);
};

export function answerFailure(logger: Logger): ErrorRequestHandler {
  return (error: unknown, request, response, next) => {
    if (response.headersSent) {
      next(error);
    } else if (error instanceof PendulumError) {
      if (error.code === 'UNAUTHENTICATED') response.set('WWW-Authenticate', 'Bearer');
      response.status(STATUS_OF_CODE[error.code]).json(failureOf(error));
    } else if (isUnreadableRequest(error)) {
      response.status(error.status).json(failure('INVALID_ARGUMENT', `the request cannot be read: ${error.message}`));
    } else {
      logger.error('a request failed', { path: request.path, cause: error instanceof Error ? error.stack : error });
      response.status(500).json(failureOf(error));
    }
  };
}

/** How Express reports an unknown charset, a body that is too large, or a malformed path. */
function isUnreadableRequest(error: unknown): error is Error & { status: number } {
  return error instanceof Error && 'status' in error && typeof error.status === 'number' && error.status < 500;
}
