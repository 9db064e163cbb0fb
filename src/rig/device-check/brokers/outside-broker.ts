import { randomBytes } from 'node:crypto';
import mqtt, { type MqttClient } from 'mqtt';
import { PendulumError } from '../../../core/basics/errors.js';
import {
  connectionProblemIn,
  hangUp,
  sendWithoutDelay,
  SINGLE_CONNECTION,
  type Login,
} from '../../../cluster/mqtt/connection.js';
import { withoutCredentials } from '../../../cluster/supervisor/settings/addresses.js';
import type { BrokerListener, CheckBroker, Outgoing } from '../io-interfaces.js';

/** One connection, never renewed: a device must not be blamed for what an outage has lost. */
export class OutsideBroker implements CheckBroker {
  readonly url: string;
  private client: MqttClient | undefined;

  constructor(
    private readonly fullUrl: string,
    private readonly login: Login,
  ) {
    this.url = withoutCredentials(fullUrl);
  }

  async open(topicFilters: string[], listener: BrokerListener): Promise<void> {
    const failure = (error: Error) =>
      new PendulumError('UNAVAILABLE', `cannot use the broker at ${this.url} (${connectionProblemIn(error)})`);
    const client = (this.client = mqtt.connect(this.fullUrl, {
      ...this.login,
      clientId: `check-device-${randomBytes(4).toString('hex')}`,
      ...SINGLE_CONNECTION,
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
        sendWithoutDelay(client);
        client.subscribeAsync(topicFilters, { qos: 1 }).then(() => done(), lose);
      });
    });
  }

  publish({ topic, payload, qos, retain }: Outgoing): void {
    this.client?.publish(topic, Buffer.from(payload), { qos, retain });
  }

  async close(): Promise<void> {
    if (this.client) await hangUp(this.client);
  }
}
