// Every call of the master's contracts, as JSON.
import { Router } from 'express';
import { checkedRequest, methodNamed } from '../../client/request-check.js';
import {
  type MasterApi,
  type RequestOf,
  STREAM_CALLS,
  UNARY_CALLS,
  type UnaryMethod,
  type WatchMethod,
} from '../../coordinator/api-types.js';
import { messageOf } from '../../../core/basics/errors.js';
import { masterMethods } from '../../rpc/protos.js';
import { check, describeValue, invalid, shortened } from '../../../core/scenario/input-checks.js';
import { scenarioSchema } from '../../../core/scenario/schema.js';
import { sendEvents } from './event-stream.js';
import { jsonRoute } from './request-helpers.js';
import { requireModestJson } from './json-size-limit.js';

export function genericRoutes(master: MasterApi): Router {
  const callUnary = jsonRoute(async (body, signal, { params }) => {
    const method = methodFor('POST', String(params.method)) as UnaryMethod;
    const request = checkedRequest(UNARY_CALLS, method, body as RequestOf<UnaryMethod>);
    if (method === 'Validate' && 'scenario' in request) {
      // Its scenario may be wrong in ways that protobuf cannot carry to the master.
      const { errors } = check(scenarioSchema, request.scenario, 'scenario');
      if (errors) return { valid: false, errors: shortened(errors), warnings: [] };
    }
    return withBase64(await master.call(method, request, signal));
  });

  return Router()
    .post('/:method', callUnary)
    .get('/:method', async ({ params, query }, response) => {
      const method = methodFor('GET', params.method) as WatchMethod;
      // A bad request is refused inside the stream, since an EventSource cannot read the body of an error.
      await sendEvents(response, async function* (signal) {
        const request = checkedRequest(STREAM_CALLS, method, requestIn(query) as RequestOf<WatchMethod>);
        for await (const item of master.watch(method, request, signal)) yield withBase64(item);
      });
    });
}

function methodFor(verb: 'GET' | 'POST', name: string): string {
  const method = methodNamed(masterMethods, name, 'NOT_FOUND');
  const otherWay = name === 'Control' ? 'gRPC, MQTT or POST /api/StepOnce' : `POST /api/${name}Once`;
  if (method.requestStream) throw invalid([`HTTP cannot stream requests to ${name}; use ${otherWay}`]);
  const rightVerb = method.responseStream ? 'GET' : 'POST';
  if (verb !== rightVerb) throw invalid([`${name} is called with ${rightVerb}, not ${verb}`]);
  return name;
}

function requestIn({ request = '{}', ...others }: Record<string, unknown>): unknown {
  if (typeof request !== 'string' || Object.keys(others).length > 0) {
    throw invalid(['the query must be one parameter, request, that holds JSON']);
  }
  requireModestJson(request);
  try {
    return JSON.parse(request);
  } catch (error) {
    throw invalid([`request is ${describeValue(request)}; it must be JSON (${messageOf(error)})`]);
  }
}

/** The contracts have bytes only at a response's top level. */
function withBase64(response: object): object {
  return Object.fromEntries(
    Object.entries(response).map(([field, value]: [string, unknown]) => [
      field,
      Buffer.isBuffer(value) ? value.toString('base64') : value,
    ]),
  );
}
