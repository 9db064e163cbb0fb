// All that the device check knows of the outside world, besides the clock.
import type { PendulumError } from '../../core/basics/errors.js';

export interface Outgoing {
  topic: string;
  payload: string | Uint8Array;
  qos: 0 | 1;
  retain: boolean;
}

export interface Incoming {
  topic: string;
  payload: string;
  /** It is a copy that the broker had kept. */
  retain: boolean;
  /** The sender's connection, if the broker tells. */
  connection?: number;
}

/** Only the check's own broker reports these. */
export type ClientEvent =
  | { kind: 'connected' | 'left'; connection: number }
  | { kind: 'subscribed'; connection: number; filters: string[] }
  | { kind: 'refused'; reason: string };

export interface BrokerListener {
  onMessage(message: Incoming): void;
  onClient(event: ClientEvent): void;
  onLost(error: PendulumError): void;
}

export interface CheckBroker {
  /** Where a device finds it, with no credentials. */
  readonly url: string;
  open(topicFilters: string[], listener: BrokerListener): Promise<void>;
  publish(message: Outgoing): void;
  /** Drops every client, and retains these messages before any can return. Only the check's own broker can. */
  cutOff?: (retained: Outgoing[]) => Promise<void>;
  close(): Promise<void>;
}

export interface CheckOptions {
  name: string;
  prefix: string;
  ackTimeoutMs: number;
  /** Of the longest stop. */
  holdMs: number;
  /** For the device to come, and to come back. */
  waitMs: number;
}
