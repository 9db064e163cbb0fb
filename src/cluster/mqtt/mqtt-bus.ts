import { randomBytes } from 'node:crypto';
import mqtt, { type ISubscriptionMap, type MqttClient } from 'mqtt';
import type { BusListener, BusMessage, Logger, LoopBus } from '../coordinator/io-interfaces.js';
import { availabilityTopicOf, masterClientIdOf, topicFilters } from '../interlock/messages.js';
import { messageOf } from '../../core/basics/errors.js';
import { isLoopback } from '../supervisor/settings/addresses.js';
import { Backoff } from './backoff.js';
import { connectionProblemIn, hangUp, sendWithoutDelay, SINGLE_CONNECTION, type Login } from './connection.js';

export interface MqttBusOptions {
  url: string;
  /** Besides what the URL holds. */
  login?: Login;
  cluster: string;
  /** The "master" has a session that the broker keeps, and tells of its availability. The "loop" uses only QoS 0. */
  role: string;
  logger: Logger;
}

const MQTT_3_1_1 = 4;
/** Mosquitto keeps 1,000 messages, and hands over 20 a trip. Live ones must not keep the master from being up. */
const MOST_BACKLOG_TRIPS = 100;

export class MqttBus implements LoopBus {
  private client: MqttClient | undefined;
  private listener: BusListener | undefined;
  private loggedProblem: string | undefined;
  private reconnection: NodeJS.Timeout | undefined;
  private readonly backoff: Backoff;
  private readonly isMaster: boolean;
  private readonly clientId: string;

  constructor(private readonly options: MqttBusOptions) {
    const { url, cluster, role } = options;
    this.backoff = new Backoff(isLoopback(new URL(url).hostname.replace(/^\[|\]$/g, '')));
    this.isMaster = role === 'master';
    // Equal ids evict each other, so only the one master has a fixed one.
    this.clientId = this.isMaster ? masterClientIdOf(cluster) : `${cluster}-${role}-${randomBytes(3).toString('hex')}`;
  }

  open(filters: string[], listener: BusListener): void {
    this.listener = listener;
    // In a kept session, acks would only go stale, and take the room that stops need.
    const unkept = this.isMaster ? topicFilters(this.options.cluster, 'ack/+') : [];
    const qosOf = (filter: string) => (this.options.role === 'loop' || unkept.includes(filter) ? 0 : 1);
    this.connect(Object.fromEntries(filters.map((filter) => [filter, { qos: qosOf(filter) }])));
  }

  publish({ topic, payload, qos, retain }: BusMessage, onTaken?: () => void): void {
    const { client } = this;
    if (!client?.connected) return;
    client.publish(topic, payload, { qos, retain }, (error) => {
      if (!error && this.listener) onTaken?.();
    });
  }

  afterRoundTrip(task: () => void): void {
    if (!this.client?.connected) return;
    this.client.unsubscribe(availabilityTopicOf(this.options.cluster), (error) => {
      if (!error && this.listener) task();
    });
  }

  async close(): Promise<void> {
    const { client } = this;
    clearTimeout(this.reconnection);
    // A broker drops the will of a client that says goodbye.
    if (this.isMaster) this.publish(this.availability('offline'));
    this.client = this.listener = undefined;
    if (client) await hangUp(client);
  }

  private availability(payload: 'online' | 'offline'): BusMessage {
    return { topic: availabilityTopicOf(this.options.cluster), payload, qos: 1, retain: true };
  }

  /** Each attempt has a client of its own, so that nothing unacknowledged is sent again on the next, however stale. */
  private connect(subscriptions: ISubscriptionMap): void {
    const client = (this.client = mqtt.connect(this.options.url, {
      ...this.options.login,
      protocolVersion: MQTT_3_1_1,
      clientId: this.clientId,
      clean: !this.isMaster,
      will: this.isMaster ? this.availability('offline') : undefined,
      ...SINGLE_CONNECTION,
      resubscribe: false,
    }));
    let upSinceMs: number | undefined;
    let wasPortClosed = false;
    let keptCount = 0;
    // The broker gets its PUBACK after this returns, so what the master is killed over comes again.
    client.on('message', (topic, payload, { qos, retain }) => {
      if (qos > 0 && !retain) keptCount++;
      this.listener?.onMessage({ topic, payload: payload.toString(), qos: qos === 0 ? 0 : 1, retain });
    });
    // A close that is under way must not acknowledge what nobody has heard.
    client.handleMessage = (_packet, done) => done(this.listener ? undefined : new Error('the bus is closed'));
    client.on('error', (error: Error & { code?: string | number }) => {
      wasPortClosed = error.code === 'ECONNREFUSED';
      this.logProblem(connectionProblemIn(error));
    });
    client.once('connect', () => {
      sendWithoutDelay(client);
      this.subscribe(client, subscriptions, () => keptCount).then(
        () => {
          if (!client.connected || !this.listener) return;
          upSinceMs = performance.now();
          this.loggedProblem = undefined;
          this.listener.onUp();
          if (this.isMaster) this.publish(this.availability('online'));
        },
        (error: unknown) => {
          this.logProblem(messageOf(error));
          client.stream.destroy();
        },
      );
    });
    client.once('close', () => {
      if (!this.listener) return;
      this.client = undefined;
      client.end(true);
      const connectedForMs = upSinceMs === undefined ? 0 : performance.now() - upSinceMs;
      const delayMs = this.backoff.delayMsAfter({ connectedForMs, wasPortClosed });
      this.reconnection = setTimeout(() => this.connect(subscriptions), delayMs);
      if (upSinceMs !== undefined) this.listener.onDown();
    });
  }

  /** MQTT does not mark the end of what a session has kept, so a master makes idle round trips until one brings none. */
  private async subscribe(client: MqttClient, subscriptions: ISubscriptionMap, keptCount: () => number): Promise<void> {
    await client.subscribeAsync(subscriptions);
    for (
      let trips = 0, countBefore;
      this.isMaster && countBefore !== keptCount() && trips < MOST_BACKLOG_TRIPS;
      trips++
    ) {
      countBefore = keptCount();
      await client.unsubscribeAsync(availabilityTopicOf(this.options.cluster));
    }
  }

  /** Once an outage, though every attempt to reconnect fails alike. */
  private logProblem(problem: string): void {
    if (!this.listener || problem === this.loggedProblem) return;
    this.loggedProblem = problem;
    const purpose = this.options.role === 'loop' ? ' for the control loop' : '';
    this.options.logger.warn(`cannot use the MQTT broker${purpose}; trying again`, { problem });
  }
}
