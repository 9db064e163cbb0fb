import { randomBytes, randomInt } from 'node:crypto';
import { join } from 'node:path';
import { PendulumError } from '../../core/basics/errors.js';
import { isPortFree } from '../../cluster/supervisor/process/listen.js';

const HOST = '127.0.0.1';
// Below the range from which the kernel picks for outgoing connections, so a port stays free while its daemon is down.
const LOWEST_PORT = 10_000;
const HIGHEST_PORT = 32_000;
const MAX_PORT_ATTEMPTS = 100;

/** Points this process, and so PM2 and the daemons that it starts, away from any cluster of the user's. */
export async function enterScratchEnvironment(
  directory: string,
  instanceCount: number,
  brokerUrl?: string,
): Promise<void> {
  const firstPort = await freePorts(3 + instanceCount);
  for (const name of Object.keys(process.env)) {
    if (/^(PENDULUM|PM2)_/.test(name)) Reflect.deleteProperty(process.env, name);
  }
  Object.assign(process.env, {
    PM2_HOME: join(directory, 'pm2'),
    PENDULUM_HOME: join(directory, 'home'),
    PENDULUM_HOST: HOST,
    PENDULUM_PORT: String(firstPort),
    PENDULUM_HTTP_PORT: String(firstPort + 1),
    PENDULUM_MQTT_PORT: String(firstPort + 2),
    PENDULUM_INSTANCE_PORT: String(firstPort + 3),
    PENDULUM_INSTANCES: String(instanceCount),
    // A name of its own keeps it from the devices and the master of a cluster on the same broker.
    ...(brokerUrl && { PENDULUM_MQTT_URL: brokerUrl, PENDULUM_NAME: `drill-${randomBytes(4).toString('hex')}` }),
  });
}

/** The first of `count` in a row. Not seeded, so that two drills with one seed can run side by side. */
async function freePorts(count: number): Promise<number> {
  for (let attempt = 0; attempt < MAX_PORT_ATTEMPTS; attempt++) {
    const first = randomInt(LOWEST_PORT, HIGHEST_PORT - count);
    const areFree = await Promise.all(
      Array.from({ length: count }, (_, offset) => isPortFree(HOST, first + offset, 'the loopback interface')),
    );
    if (areFree.every(Boolean)) return first;
  }
  throw new PendulumError('UNAVAILABLE', `found no ${count} free ports in a row on ${HOST}`);
}
