// The controller on the Control stream. It waits for the master and the simulation, and outlasts both.
import { readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { connect } from 'pendulum-cluster';
import { createController } from './controller.js';

const RETRY_MS = 200;
const PASSING_CODES = ['UNAVAILABLE', 'NOT_FOUND', 'CANCELLED'];

const { server, simulation } = parseArgs({
  options: {
    server: { type: 'string', default: '127.0.0.1:50051' },
    simulation: { type: 'string', default: 'lqr' },
  },
}).values;
const { PENDULUM_TOKEN: token, PENDULUM_TLS_CA: caPath } = process.env;
const tls = caPath ? { ca: caPath === 'system' ? undefined : readFileSync(caPath, 'utf8') } : undefined;
const client = connect(server, { token, tls });
const answer = createController();

for (let lastProblem; ; await delay(RETRY_MS)) {
  try {
    const stream = await client.control({ simulation });
    console.log(`attached to ${simulation}`);
    lastProblem = undefined;
    for await (const response of stream) {
      if (response.refusal) console.error(`refused: ${response.refusal.reason}`);
      else stream.send(answer(response));
    }
  } catch (error) {
    if (!PASSING_CODES.includes(error.code)) throw error;
    const problem = error.code === 'NOT_FOUND' ? `simulation "${simulation}" is yet to be created` : error.message;
    if (problem !== lastProblem) console.error(`waiting: ${problem}`);
    lastProblem = problem;
  }
}
