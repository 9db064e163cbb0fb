import { once } from 'node:events';
import { connect } from 'node:net';
import { waitFor } from '../support/wait.js';
import { damaged, jsonOf, noise, ODD_TEXTS, SIMULATIONS } from './requests.js';

const CHANNELS = [
  'collision/stop',
  'collision/restart',
  'emergency/release',
  'ack/stopped',
  'ack/restarted',
  'status',
  'collision/other',
];
const LOOP_CHANNELS = ['command', 'pendulum/ID/torque/set', 'cart/ID/force/set', 'cart/ID/velocity/set'];
/** A simulation that only `untilHeard` touches. */
export const SENTINEL = 'sentinel';

/**
 * Those that docs/mqtt.md has the master obey, since no `stopId` here is one that it gave. All others come while no stop
 * is open, and must change nothing.
 */
const isEmergencyStop = (channel, payload) => channel === 'collision/stop' && payload !== '';

/** Releases its emergency stop, and restarts its devices. */
export async function endHold(master, simulation) {
  const { holds } = await master.call('ListSimulations', {});
  await master.call('Release', { simulation, stopId: holds.find((hold) => hold.simulation === simulation).stopId });
  await master.call('Resume', { simulation });
  await master.call('Stop', { simulation });
}

export function mqttShots(client, master, mqttUrl) {
  /** A client's messages arrive in order, so once a later one has had its effect, the earlier have been dealt with. */
  async function untilHeard() {
    const phase = async () => (await master.call('GetState', { simulation: SENTINEL })).state.phase;
    await client.publishAsync(`pendulum/sim/${SENTINEL}/collision/stop`, '{}', { qos: 1 });
    await waitFor(async () => (await phase()) !== 'idle', 'the master to hear a stop', 30_000);
    await endHold(master, SENTINEL);
  }

  const published = CHANNELS.map((channel) => (random) => {
    const simulation = random.pick([...SIMULATIONS, 'missing', '', '😀']);
    const topic = random() < 0.5 ? `pendulum/${channel}` : `pendulum/sim/${simulation}/${channel}`;
    const fields = {
      type: random.pick([undefined, 'stop', 'restart']),
      status: random.pick([undefined, 'stopped', 'restarted']),
      stopId: random.pick([undefined, '0-0', '9999999999999999-9', '-', 7]),
      instanceId: random.pick([undefined, 0, 1, -1, 1e308, 'wall']),
      participant: random.pick([undefined, ...ODD_TEXTS]),
    };
    const payload = damaged(random, Buffer.from(jsonOf(random, fields)));
    const options = { qos: 1, retain: random() < 0.1 };
    return {
      target: `MQTT ${channel}`,
      input: { topic, payload: payload.toString(), ...options },
      async fire() {
        await client.publishAsync(topic, payload, options);
        await untilHeard();
        return isEmergencyStop(channel, payload.toString()) ? {} : { refusal: 'ignored' };
      },
    };
  });

  // They have a connection of their own at the master, on which a refusal of the sentinel's marks the end.
  const commands = LOOP_CHANNELS.map((channel) => (random) => {
    const prefix = random.pick([
      'pendulum',
      ...[...SIMULATIONS, 'missing', '😀'].map((name) => `pendulum/sim/${name}`),
    ]);
    const topic = `${prefix}/${channel.replace('ID', random.pick(['0', '0', 'a', 'a', '', '-1', '%', '%ff', '__proto__']))}`;
    const value = random.pick([0.5, -1, 1e9, 1e308, 'NaN', ...ODD_TEXTS]);
    const fields = {
      sample: random.pick([60, 60, 0, -1, 0.5, 1e300]),
      torques: [{ pendulum: random.pick([0, 0, 9]), torque: value }],
      carts: random.pick([undefined, [{ cart: 'a', force: value }]]),
    };
    const payload = damaged(random, Buffer.from(channel === 'command' ? jsonOf(random, fields) : String(value)));
    return {
      target: `MQTT ${channel}`,
      input: { topic, payload: payload.toString() },
      async fire() {
        const errors = [];
        const listener = (_, text) => errors.push(JSON.parse(text));
        await client.on('message', listener).subscribeAsync(['pendulum/errors', 'pendulum/sim/+/errors']);
        const markTopic = `pendulum/sim/${SENTINEL}/command`;
        client.publish(topic, payload).publish(markTopic, '{}');
        await waitFor(() => errors.some((error) => error.topic === markTopic), 'the master to answer', 30_000);
        client.off('message', listener);
        return { refusal: errors.find((error) => error.topic === topic)?.reason };
      },
    };
  });

  const notMqtt = (random) => {
    const connectPacket = Buffer.from('100c00044d5154540402003c0000', 'hex');
    const bytes = Buffer.concat([damaged(random, connectPacket, 0.3), noise(random)]);
    return {
      target: 'MQTT port',
      input: bytes.toString('hex'),
      async fire() {
        const { hostname, port } = new URL(mqttUrl);
        const socket = connect(Number(port), hostname).end(bytes).resume();
        await once(socket, 'close').catch(() => undefined);
        return { refusal: 'ignored' };
      },
    };
  };
  return [...published, ...commands, notMqtt];
}
