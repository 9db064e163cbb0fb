import { randomBytes } from 'node:crypto';
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import mqtt, { type MqttClient } from 'mqtt';
import type { Bus, BusListener, BusMessage, Logger } from '../coordinator/ports.js';

export interface MqttBusOptions {
  url: string;
  /** Besides what the URL holds. `ca` is PEM. */
  login?: { username?: string; password?: string; ca?: string };
  cluster: string;
  role: string;
  logger: Logger;
}

const MQTT_3_1_1 = 4;
const RECONNECT_PERIOD_MS = 100;
const CONNECT_TIMEOUT_MS = 5000;
const KEEPALIVE_SECONDS = 10;
/** For the last messages to reach a broker that is there. */
const CLOSE_GRACE_MS = 500;

export class MqttBus implements Bus {
  private client: MqttClient | undefined;
  private listener: BusListener | undefined;
  private isUp = false;
  private loggedProblem: string | undefined;

  constructor(private readonly options: MqttBusOptions) {}

  open(topicFilters: string[], listener: BusListener): void {
    const { url, login, cluster, role } = this.options;
    const client = mqtt.connect(url, {
      ...login,
      protocolVersion: MQTT_3_1_1,
      // Equal ids would evict each other without end.
      clientId: `${cluster}-${role}-${randomBytes(3).toString('hex')}`,
      reconnectPeriod: RECONNECT_PERIOD_MS,
      reconnectOnConnackError: true,
      connectTimeout: CONNECT_TIMEOUT_MS,
      keepalive: KEEPALIVE_SECONDS,
      // The library's own resubscription does not say when it is done.
      resubscribe: false,
    });
    this.client = client;
    this.listener = listener;
    client.on('connect', () => this.onConnect(client, topicFilters));
    client.on('close', () => this.onClose(client));
    client.on('error', (error) => this.logProblem(error));
    client.on('message', (topic, payload, { qos, retain }) => {
      this.listener?.onMessage({ topic, payload: payload.toString(), qos: qos === 0 ? 0 : 1, retain });
    });
  }

  publish({ topic, payload, qos, retain }: BusMessage): void {
    if (this.client?.connected) this.client.publish(topic, payload, { qos, retain });
  }

  async close(): Promise<void> {
    const { client } = this;
    this.client = this.listener = undefined;
    if (!client) return;
    // A graceful end waits for every ack, which a frozen broker never sends.
    await Promise.race([client.endAsync(!client.connected), sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
    client.stream.destroy();
  }

  private onConnect(client: MqttClient, topicFilters: string[]): void {
    // Nagle's algorithm would add tens of ms to each round of the interlock.
    if (client.stream instanceof Socket) client.stream.setNoDelay(true);
    client.subscribe(topicFilters, { qos: 1 }, (error) => {
      if (error) {
        this.logProblem(error);
        client.stream.destroy();
      } else if (client.connected) {
        this.isUp = true;
        this.loggedProblem = undefined;
        this.listener?.onUp();
      }
    });
  }

  private onClose(client: MqttClient): void {
    // The library would replay what is unacknowledged on the next connection, however stale.
    for (const messageId of Object.keys(client.outgoing)) client.removeOutgoingMessage(Number(messageId));
    if (!this.isUp) return;
    this.isUp = false;
    this.listener?.onDown();
  }

  /** Once an outage, though every attempt to reconnect fails alike. */
  private logProblem(error: Error & { code?: string | number }): void {
    // When a name has several addresses and all fail, Node's error has a code and no message.
    const problem = error.message || String(error.code);
    if (!this.listener || problem === this.loggedProblem) return;
    this.loggedProblem = problem;
    this.options.logger.warn('cannot use the MQTT broker; trying again', { problem });
  }
}
