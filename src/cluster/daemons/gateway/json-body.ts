import express, { type RequestHandler } from 'express';
import { messageOf } from '../../../core/basics/errors.js';
import { invalid } from '../../../core/scenario/input-checks.js';
import { requireModestJson } from './json-size-limit.js';

const parseText: RequestHandler = (request, _response, next) => {
  const text = (request.body as string | undefined)?.trim();
  requireModestJson(text ?? '');
  try {
    request.body = text ? (JSON.parse(text) as unknown) : undefined;
  } catch (error) {
    throw invalid([`the body cannot be read as JSON: ${messageOf(error)}`]);
  }
  next();
};

/** Whatever the content type: `curl -d` calls its body a form, and Java clients call theirs Latin-1 text. */
export function jsonBody(limitBytes: number): RequestHandler[] {
  return [express.text({ type: () => true, limit: limitBytes }), parseText];
}
