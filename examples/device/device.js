// An outside participant in the interlock: a machine that takes a while to stop, and as long to start again.
import { readFileSync } from 'node:fs';
import { clearTimeout, setTimeout } from 'node:timers';
import { parseArgs } from 'node:util';
import mqtt from 'mqtt';

const { values: options } = parseArgs({
  options: {
    broker: { type: 'string', default: 'mqtt://127.0.0.1:1883' },
    prefix: { type: 'string', default: 'pendulum' },
    name: { type: 'string', default: 'door' },
    'delay-ms': { type: 'string', default: '200' },
  },
});
const { broker, prefix, name } = options;
const delayMs = Number(options['delay-ms']);
if (!Number.isFinite(delayMs) || delayMs < 0) {
  console.error(`--delay-ms is ${options['delay-ms']}; it must be a number from 0`);
  process.exit(2);
}

/** The highest command seen, whether it has been carried out, and the timer that stands in for the machine. */
let latest;
/** It stands still until a status or a restart lets it go. */
let isMoving = false;

/** By epoch, then counter, then restart above stop. */
function compare(p, q) {
  const [[pEpoch, pCounter], [qEpoch, qCounter]] = [p, q].map(({ stopId }) => stopId.split('-').map(Number));
  return pEpoch - qEpoch || pCounter - qCounter || Number(q.isStop) - Number(p.isStop);
}

/** For `pendulum check-device`. The master does not read it. */
function publishState() {
  client.publish(`${prefix}/device/${name}/state`, JSON.stringify({ moving: isMoving }));
}

function acknowledge({ stopId, isStop }) {
  const status = isStop ? 'stopped' : 'restarted';
  client.publish(`${prefix}/ack/${status}`, JSON.stringify({ participant: name, status, stopId }));
  console.log(`${status} ${stopId}`);
}

function obey(command) {
  const order = latest ? compare(command, latest) : 1;
  // A repeat means that the ack was lost, or that the machine is still on its way.
  if (order === 0 && latest.isDone) acknowledge(latest);
  if (order <= 0) return;
  clearTimeout(latest?.timer);
  latest = command;
  command.timer = setTimeout(() => {
    command.isDone = true;
    isMoving = !command.isStop;
    publishState();
    acknowledge(command);
  }, delayMs);
}

function onMessage(topic, payload, { retain }) {
  const { stopId, phase } = parseJson(payload) ?? {};
  // An emergency stop has no stopId. The master relays it with one.
  if (typeof stopId !== 'string' || !/^\d+-\d+$/.test(stopId)) return;
  if (topic === `${prefix}/status`) {
    if (!['stopping', 'stopped', 'restarting', 'running'].includes(phase)) return;
    // A status is news only to a device that has missed a command. After a broker's restart it comes live, too.
    const command = { stopId, isStop: phase === 'stopping' || phase === 'stopped' };
    if (!retain && latest && compare(command, latest) <= 0) return;
    console.log(`status ${phase} ${stopId}`);
    obey(command);
  } else if (!retain) {
    obey({ stopId, isStop: topic === `${prefix}/collision/stop` });
  }
}

function parseJson(payload) {
  try {
    return JSON.parse(payload);
  } catch {
    return undefined;
  }
}

// From the environment, since any user of this machine can read a command line.
const { PENDULUM_TOKEN: token, PENDULUM_TLS_CA: caPath } = process.env;
const client = mqtt.connect(broker, {
  ...(token && { username: name, password: token }),
  ca: caPath && caPath !== 'system' ? readFileSync(caPath) : undefined,
  // A refusal may pass, as when the broker cannot check the token yet.
  reconnectOnConnackError: true,
  resubscribe: false,
  queueQoSZero: false,
});
client.on('message', onMessage);
client.on('error', (error) => console.error(`${new URL(broker).host}: ${error.message}`));
client.on('connect', () => {
  // Nagle's algorithm would add tens of milliseconds to each ack.
  client.stream.setNoDelay?.(true);
  // A change while it was cut off went unheard.
  publishState();
  const topics = ['status', 'collision/stop', 'collision/restart'].map((end) => `${prefix}/${end}`);
  client.subscribe(topics, { qos: 1 });
});
