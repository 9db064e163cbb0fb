// What all of our connections to a broker have in common.
import { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { IClientOptions, MqttClient } from 'mqtt';

/** `ca` is PEM. */
export type Login = Pick<IClientOptions, 'username' | 'password' | 'ca'>;

const CONNECT_TIMEOUT_MS = 5000;
const KEEPALIVE_SECONDS = 10;
/** For the last messages to reach a broker that is there. */
const CLOSE_GRACE_MS = 500;

/** The client never connects again by itself. */
export const SINGLE_CONNECTION: IClientOptions = {
  reconnectPeriod: 0,
  connectTimeout: CONNECT_TIMEOUT_MS,
  keepalive: KEEPALIVE_SECONDS,
};

/** Nagle's algorithm would add tens of ms to each round of the interlock. */
export function sendWithoutDelay({ stream }: MqttClient): void {
  if (stream instanceof Socket) stream.setNoDelay(true);
}

/** When a name has several addresses and all fail, Node's error has a code and no message. */
export function connectionProblemIn({ message, code }: Error & { code?: unknown }): string {
  return message || String(code);
}

export async function hangUp(client: MqttClient): Promise<void> {
  // A graceful end waits for every ack, which a frozen broker never sends.
  await Promise.race([client.endAsync(!client.connected), sleep(CLOSE_GRACE_MS, undefined, { ref: false })]);
  client.stream.destroy();
}
