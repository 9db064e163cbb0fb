// The controller with MQTT alone. The client connects again by itself, and a restarted master sends its sample again.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import mqtt from 'mqtt';
import { createController } from './controller.js';

const { broker, prefix } = parseArgs({
  options: {
    broker: { type: 'string', default: 'mqtt://127.0.0.1:1883' },
    prefix: { type: 'string', default: 'pendulum/sim/lqr' },
  },
}).values;
const { PENDULUM_TOKEN: token, PENDULUM_TLS_CA: caPath } = process.env;
const client = mqtt.connect(broker, {
  ...(token && { username: 'lqr', password: token }),
  ca: caPath && caPath !== 'system' ? readFileSync(caPath) : undefined,
  reconnectOnConnackError: true,
  // A command is of no use once the connection is back.
  queueQoSZero: false,
});
const answer = createController();

client.on('error', (error) => console.error(`${new URL(broker).host}: ${error.message}`));
client.on('connect', () => {
  // Nagle's algorithm would add tens of milliseconds to each command.
  client.stream.setNoDelay?.(true);
  client.subscribe([`${prefix}/sample`, `${prefix}/errors`], () => console.log(`listening under ${prefix}`));
});
client.on('message', (topic, payload) => {
  if (topic === `${prefix}/errors`) console.error(`refused: ${payload}`);
  else client.publish(`${prefix}/command`, JSON.stringify(answer(JSON.parse(payload))));
});
