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

export function errorFrom({ code, message }: Failure): PendulumError {
  return new PendulumError(code, message);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): boolean {
  return error instanceof PendulumError && codes.includes(error.code);
}

export function isDenial(error: unknown): error is PendulumError {
  return hasCode(error, 'UNAUTHENTICATED', 'PERMISSION_DENIED');
}

export function cancelledCall(): PendulumError {
  return new PendulumError('CANCELLED', 'the call was cancelled');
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

export function unknownPendulum(field: string, id: number): PendulumError {
  return new PendulumError('NOT_FOUND', `${field} is ${id}; it must be the id of a pendulum in the simulation`);
}
