// Everything that the coordinator and the instances know of the outside world.
import type { FlightRequest, FlightResponse } from '../common/master-instance-messages.js';

export type Cancel = () => void;

export interface Clock {
  monotonicMs(): number;
  /** Since 1970. */
  wallMs(): number;
  /**
   * A delay of 0 runs the task once pending I/O, and the tasks already due, have had their turn. Any other may run over by a ms or so, unless it
   * `isExact`, which costs processor time.
   */
  after(delayMs: number, task: () => void, isExact?: boolean): Cancel;
}

export interface Logger {
  info(message: string, fields?: object): void;
  warn(message: string, fields?: object): void;
  error(message: string, fields?: object): void;
}

export interface BusMessage {
  topic: string;
  payload: string;
  qos: 0 | 1;
  retain: boolean;
}

export interface BusListener {
  /** Connected and subscribed, for the first time or again. What the broker had kept has been heard before. */
  onUp(): void;
  onDown(): void;
  onMessage(message: BusMessage): void;
}

/** An MQTT connection that keeps reconnecting. Its listener is never called from inside one of its methods. */
export interface Bus {
  /** Subscribes to the filters at QoS 1. Called once. */
  open(topicFilters: string[], listener: BusListener): void;
  /** Dropped while the broker is away: the interlock repeats what still matters. `onTaken` follows the PUBACK. */
  publish(message: BusMessage, onTaken?: () => void): void;
}

/** The sampled loop's connection. It subscribes at QoS 0, and has no session. */
export interface LoopBus extends Bus {
  /** Runs the task once the broker has read all that has been published so far; never, if the connection ends first. */
  afterRoundTrip(task: () => void): void;
}

export interface LinkListener {
  /** A fresh stream is open, and awaits a hello. */
  onOpen(): void;
  /** The stream has ended, or could not be opened. */
  onClose(reason: string): void;
  onResponse(response: FlightResponse): void;
}

/** The stream to one instance, which keeps reopening. Its listener is never called from inside one of its methods. */
export interface InstanceLink {
  readonly address: string;
  /** Called once. */
  open(listener: LinkListener): void;
  /** Dropped while no stream is open. */
  send(request: FlightRequest): void;
  /** Abandons the present stream, with whatever is queued on it, and opens another. */
  reopen(): void;
}
