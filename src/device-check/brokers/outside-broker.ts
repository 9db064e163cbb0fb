import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt, { type IClientOptions, type MqttClient } from 'mqtt';
import { PendulumError } from '../../model/errors.js';
import { withoutCredentials } from '../../supervisor/addresses.js';
import type { BrokerListener, CheckBroker, Outgoing } from '../ports.js';

const CONNECT_TIMEOUT_MS = 5000;
const KEEPALIVE_SECONDS = 10;
const CLOSE_GRACE_MS = 500;

/** One connection, never renewed: a device must not be blamed for what an outage has lost. */
export class OutsideBroker implements CheckBroker {
  readonly url: string;
  private client: MqttClient | undefined;

  constructor(
    private readonly fullUrl: string,
    private readonly login: Pick<IClientOptions, 'username' | 'password' | 'ca'>,
  ) {
    this.url = withoutCredentials(fullUrl);
  }

  async open(topicFilters: string[], listener: BrokerListener): Promise<void> {
    // When a name has several addresses and all fail, Node's error has a code and no message.
    const failure = ({ message, code }: Error & { code?: unknown }) =>
      new PendulumError('UNAVAILABLE', `cannot use the broker at ${this.url} (${message || String(code)})`);
    const client = (this.client = mqtt.connect(this.fullUrl, {
      ...this.login,
      clientId: `check-device-${randomBytes(4).toString('hex')}`,
      reconnectPeriod: 0,
      connectTimeout: CONNECT_TIMEOUT_MS,
      keepalive: KEEPALIVE_SECONDS,
    }));
    client.on('message', (topic, payload, { retain }) =>
      listener.onMessage({ topic, payload: payload.toString(), retain }),
    );
    await new Promise<void>((done, fail) => {
      const lose = (error: Error) => {
        fail(failure(error));
        listener.onLost(failure(error));
      };
      client.on('error', lose).on('close', () => lose(new Error('it closed the connection')));
      client.once('connect', () => {
        // Nagle's algorithm would add tens of ms to each ack's time.
        if (client.stream instanceof Socket) client.stream.setNoDelay(true);
        client.subscribeAsync(topicFilters, { qos: 1 }).then(() => done(), lose);
      });
    });
  }

  publish({ topic, payload, qos, retain }: Outgoing): void {
    this.client?.publish(topic, Buffer.from(payload), { qos, retain });
  }

  async close(): Promise<void> {
    const { client } = this;
    if (!client) return;
    // A graceful end waits for every ack, which a frozen broker never sends.
    await Promise.race([client.endAsync(!client.connected), sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
    client.stream.destroy();
  }
}
