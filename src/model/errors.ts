/** Named after the gRPC status that each becomes. */
export type ErrorCode =
  | 'INVALID_ARGUMENT'
  | 'NOT_FOUND'
  | 'ALREADY_EXISTS'
  | 'FAILED_PRECONDITION'
  | 'RESOURCE_EXHAUSTED'
  | 'CANCELLED'
  | 'DEADLINE_EXCEEDED'
  | 'UNAUTHENTICATED'
  | 'PERMISSION_DENIED'
  | 'UNAVAILABLE'
  | 'DATA_LOSS'
  | 'INTERNAL';

/** Every failure that a user is meant to read. */
export class PendulumError extends Error {
  override readonly name = 'PendulumError';

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** An error as plain data, for another thread. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

export function failureIn(error: unknown): Failure {
  return { code: error instanceof PendulumError ? error.code : 'INTERNAL', message: messageOf(error) };
}

export function isDenial(error: unknown): error is PendulumError {
  return error instanceof PendulumError && (error.code === 'UNAUTHENTICATED' || error.code === 'PERMISSION_DENIED');
}

/** The error for a call that the simulation's present state rules out. */
export function refusal(message: string): PendulumError {
  return new PendulumError('FAILED_PRECONDITION', message);
}

/** What was read is whole, for all that this release can tell, and must not be treated as damaged. */
export class FromNewerRelease extends PendulumError {
  constructor(message: string) {
    super('FAILED_PRECONDITION', message);
  }
}

/** The error for input that is wrong in itself, whatever the state. */
export function badInput(message: string): PendulumError {
  return new PendulumError('INVALID_ARGUMENT', message);
}
