import type { Request, RequestHandler, Response } from 'express';

/** Aborts when the client leaves. */
export function signalOf(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  else response.once('close', () => controller.abort());
  return controller.signal;
}

/** A route that turns JSON into JSON. An absent body counts as an empty object. */
export function jsonRoute(
  answer: (body: unknown, signal: AbortSignal, request: Request) => Promise<object>,
): RequestHandler {
  return async (request, response) => {
    response.json(await answer(request.body === undefined ? {} : request.body, signalOf(response), request));
  };
}
