// Keeps the pages of other sites from driving the gateway through a visitor's browser.
import cors from 'cors';
import type { RequestHandler, Response } from 'express';
import { describeValue } from '../../../core/scenario/input-checks.js';
import { isLoopback } from '../../supervisor/settings/addresses.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { failure } from './http-errors.js';

const SECURITY_HEADERS = {
  'Content-Security-Policy':
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-cache',
};

/** A worker has its script's policy. The page's runs the engine, which compiles WebAssembly, and needs nothing else. */
const BACKGROUND_POLICY = "default-src 'none'; script-src 'wasm-unsafe-eval'; frame-ancestors 'none'";

const allowOrigin = cors({
  origin: true,
  methods: 'GET, POST',
  allowedHeaders: 'Authorization, Content-Type',
  maxAge: 600,
});

export const setSecurityHeaders: RequestHandler = (request, response, next) => {
  response.set(SECURITY_HEADERS);
  if (request.path === '/background.js') response.set('Content-Security-Policy', BACKGROUND_POLICY);
  next();
};

/** A site that points its own name at 127.0.0.1 is same-origin to the browser, and only the Host header shows it. */
export function guardHost({ host, allowedOrigins }: Settings): RequestHandler {
  const listedNames = allowedOrigins.map((origin) => new URL(origin).hostname);
  return (request, response, next) => {
    const name = request.headers.host ? request.hostname.toLowerCase() : host;
    if (!isLoopback(host) || isLoopback(name.replace(/^\[(.*)\]$/, '$1')) || listedNames.includes(name)) next();
    else forbid(response, `the host ${describeValue(name)} is not this machine`);
  };
}

export function guardOrigin({ allowedOrigins }: Settings): RequestHandler {
  return (request, response, next) => {
    const { origin, host = '', 'sec-fetch-site': site = 'none' } = request.headers;
    response.vary('Origin');
    if (origin !== undefined && allowedOrigins.includes(origin)) {
      allowOrigin(request, response, next);
    } else if (origin !== undefined && origin !== `${request.protocol}://${host}`) {
      forbid(response, `the origin ${describeValue(origin)} is another site`);
    } else if (site !== 'none' && site !== 'same-origin') {
      // An image or a link sends no Origin.
      forbid(response, 'the request comes from another site');
    } else {
      next();
    }
  };
}

function forbid(response: Response, cause: string): void {
  const message = `${cause}; to allow it, list its origin in PENDULUM_ALLOWED_ORIGINS`;
  response.status(403).json(failure('PERMISSION_DENIED', message));
}
