// Encoding would drop an unknown field and coerce a wrong type, so the master would never see the mistake.
import type { z } from 'zod';
import { type ErrorCode, PendulumError } from '../../core/basics/errors.js';
import { describeValue, parse } from '../../core/scenario/input-checks.js';

/** What `methods` has under a name that a user gave. Over HTTP the name is a path, and so the `code` is NOT_FOUND. */
export function methodNamed<Method>(
  methods: Record<string, Method>,
  name: string,
  code: ErrorCode = 'INVALID_ARGUMENT',
): Method {
  if (Object.hasOwn(methods, name)) return methods[name];
  const names = Object.keys(methods).join(', ');
  throw new PendulumError(code, `the method is ${describeValue(name)}; it must be one of ${names}`);
}

/** Returns the request as it was given, or throws what is wrong with it. */
export function checkedRequest<Request>(
  calls: Record<string, { schema: z.ZodType }>,
  method: string,
  request = {} as Request,
): Request {
  parse(methodNamed(calls, method).schema, request, 'the request');
  return request;
}
