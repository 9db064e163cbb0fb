import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { clusterService, publicDefinitions, simulationService } from '../../src/cluster/rpc/protos.js';
import { descriptorIn } from '../../src/cluster/rpc/server/request-size.js';
import { QUIET_STREAM_MS, REFUSALS } from './grpc-shots.js';
import { damaged, jsonOf, requestFor } from './requests.js';

const ODD_SEGMENTS = [
  '-1',
  '1e3',
  '99999999999999999999',
  '%',
  '%00',
  '%ff',
  '..%2f..',
  '__proto__',
  'x'.repeat(20_000),
];
const ODD_HEADERS = [
  { 'Content-Encoding': 'gzip' },
  { 'Content-Encoding': 'nonsense' },
  { 'Content-Type': 'application/json; charset=utf-16' },
  { 'Content-Type': ';;=' },
  { Host: '[' },
  { Origin: 'null' },
  { Range: 'bytes=9999999999-' },
  { 'If-Match': '"x"' },
  { Authorization: 'Bearer \u00ff' },
  { Cookie: '%=%; ;' },
];

/** The manual is the contract of the fixed routes. */
function fixedRoutes() {
  const manual = readFileSync(new URL('../../docs/rest.md', import.meta.url), 'utf8');
  return [...manual.matchAll(/`(GET|POST) (\/[\w/:-]*)`/g)].map(([, verb, path]) => ({ verb, path }));
}

function fixedBodyFor(random, path) {
  if (path.startsWith('/configure')) return requestFor(random, descriptorIn(publicDefinitions, 'Pendulum'));
  const amount = random.pick([0, 0.5, 3, -1, 1e9, 1e308]);
  const bodies = {
    '/control': { action: random.pick(['start', 'start', 'stop', 'go']) },
    '/simulator/time/advance': { duration_seconds: amount },
    '/simulator/time/set': { time: amount, execute_skipped: random() < 0.5 },
  };
  return bodies[path] ?? {};
}

async function send({ hostname, port }, { verb, path, headers, body }) {
  const length = { 'Content-Length': body.length };
  const request = httpRequest({ hostname, port, path, method: verb, headers: { ...length, ...headers }, agent: false });
  // A refusal may come, and the connection close, before all of the request is sent.
  request.on('error', () => undefined).end(body);
  const [response] = await once(request, 'response');
  if (response.statusCode === 431) return { refusal: 'the head is too large' };
  if (!response.headers['content-type']?.includes('event-stream')) {
    const content = await text(response);
    if (response.statusCode >= 500) throw new Error(`${response.statusCode}: ${content}`);
    return response.statusCode < 400 ? {} : { refusal: content && JSON.parse(content).error };
  }
  const [first] = await once(response, 'data', { signal: AbortSignal.timeout(QUIET_STREAM_MS) }).catch(() => ['']);
  response.destroy();
  const failure = /^event: failure\ndata: (.*)\n/.exec(first)?.[1];
  const refusals = headers.Authorization ? [...REFUSALS, 'UNAUTHENTICATED'] : REFUSALS;
  if (failure && !refusals.includes(JSON.parse(failure).code)) throw new Error(failure);
  return { refusal: failure };
}

export function httpShots(gatewayUrl) {
  const shot = (target, random, { verb, path, json }) => {
    const request = {
      verb: random() < 0.05 ? random.pick(['GET', 'POST', 'PUT', 'DELETE', 'OPTIONS']) : verb,
      path:
        random() < 0.05
          ? `${path}${random.pick(['/', '?', '?request=', '&request='])}${random.pick(ODD_SEGMENTS)}`
          : path,
      headers: random() < 0.1 ? random.pick(ODD_HEADERS) : {},
      body: damaged(random, Buffer.from(json), 0.1),
    };
    return {
      target,
      input: { ...request, body: request.body.toString() },
      fire: () => send(new URL(gatewayUrl), request),
    };
  };
  const fixed = [...fixedRoutes(), { verb: 'GET', path: '/' }, { verb: 'GET', path: '/:id' }].map(
    ({ verb, path }) =>
      (random) =>
        shot(`${verb} ${path}`, random, {
          verb,
          path: path.replace(':id', random() < 0.7 ? random.below(4) : random.pick(ODD_SEGMENTS)),
          json: jsonOf(random, fixedBodyFor(random, path)),
        }),
  );
  const generic = Object.entries({ ...simulationService.methods, ...clusterService.methods }).map(
    ([name, method]) =>
      (random) => {
        const path = `/api/${name}`;
        const json = jsonOf(random, requestFor(random, method.requestType.type));
        const query = encodeURIComponent(json.slice(0, 20_000).toWellFormed()).replace(/%5[BD]/g, decodeURIComponent);
        const route = method.responseStream
          ? { verb: 'GET', path: `${path}?request=${query}`, json: '' }
          : { verb: 'POST', path, json };
        return shot(path, random, route);
      },
  );
  return [...fixed, ...generic];
}
