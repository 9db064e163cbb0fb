// Between the broker and the simulations' sampled loops. It shares the main thread with the stops, and must never be in
// their way. So it has a connection of its own, reads and writes no payload, and keeps only a little under way:
// samples are asked for no faster than the broker is seen to take them, and commands past a small number are refused.
//
// Nothing is kept for later. The connection has no session, and while it is down no sample is asked for.
import { commandFilters, readLoopTopic } from '../../interlock/control-loop-topics.js';
import { prefixOf } from '../../interlock/messages.js';
import { excerptOf } from '../../interlock/refused-acks.js';
import { messageOf } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { SIMULATION_NAME_PATTERN } from '../../../core/model/scenario.js';
import { LineAllowance } from '../logging/line-rate-limit.js';
import type { LoopMessage } from '../control-loop/mqtt-payloads.js';
import type { BusMessage, Clock, LoopBus } from '../io-interfaces.js';
import { ChangeSignal } from '../simulation/change-signal.js';

/** In messages, of which a large one counts as several: the most that a stop can find ahead of it at the broker. */
const MOST_UNTAKEN = 256;
const WEIGHT_BETWEEN_TRIPS = 64;
const CHARACTERS_PER_WEIGHT = 1_024;
/** Of all simulations together. */
const MOST_COMMANDS_UNDER_WAY = 4 * LIMITS.mqttCommandsUnderWay;
const ERROR_LIMIT = { burstLines: 20, linesPerSecond: 10 };

export interface LoopRelayOptions {
  cluster: string;
  loopBus: LoopBus;
  clock: Clock;
  exists(simulation: string): boolean;
  samplesOf(simulation: string, signal: AbortSignal): AsyncIterable<LoopMessage[]>;
  give(simulation: string, message: LoopMessage): Promise<unknown>;
}

export class LoopRelay {
  private isUp = false;
  /** The simulations with `control.mqtt`, each with its stream of samples if that is open. */
  private readonly streams = new Map<string, AbortController | undefined>();
  private readonly commandCounts = new Map<string, number>();
  private commandCount = 0;
  /** All names that are no simulation's share the empty one. */
  private readonly errorAllowances = new Map<string, LineAllowance>();
  private window = { sent: 0, asked: 0, taken: 0 };
  private readonly room = new ChangeSignal();

  constructor(private readonly options: LoopRelayOptions) {}

  open(): void {
    this.options.loopBus.open(commandFilters(this.options.cluster), {
      onUp: () => {
        this.isUp = true;
        this.openStreams();
      },
      onDown: () => this.close(),
      onMessage: (message) => this.hear(message),
    });
  }

  setWanted(simulation: string, isWanted: boolean): void {
    if (!isWanted) {
      this.streams.get(simulation)?.abort();
      this.streams.delete(simulation);
    } else if (!this.streams.has(simulation)) this.follow(simulation);
  }

  forget(simulation: string): void {
    this.setWanted(simulation, false);
    this.errorAllowances.delete(simulation);
  }

  /** Tells the sender of a message, the interlock's too, why it was refused. */
  reportError(simulation: string, topic: string, reason: string): void {
    // No client's name is made part of a topic unless a simulation could have it.
    if (!SIMULATION_NAME_PATTERN.test(simulation)) return;
    const key = this.options.exists(simulation) ? simulation : '';
    const allowance = this.errorAllowances.get(key) ?? this.newAllowance(key);
    if (allowance.take()) this.publishError(simulation, { topic: excerptOf(topic), reason });
  }

  beat(): void {
    for (const allowance of this.errorAllowances.values()) allowance.renew();
    this.openStreams();
  }

  close(): void {
    this.isUp = false;
    this.window = { sent: 0, asked: 0, taken: 0 };
    for (const stream of this.streams.values()) stream?.abort();
  }

  private openStreams(): void {
    for (const [simulation, stream] of this.streams) if (!stream || stream.signal.aborted) this.follow(simulation);
  }

  private follow(simulation: string): void {
    const stream = this.isUp ? new AbortController() : undefined;
    this.streams.set(simulation, stream);
    // Whatever ends it, such as a worker's death, is told elsewhere. The next beat opens another.
    const end = (): void => stream?.abort();
    if (stream) this.publishSamples(simulation, stream.signal).then(end, end);
  }

  private async publishSamples(simulation: string, signal: AbortSignal): Promise<void> {
    for await (const messages of this.options.samplesOf(simulation, signal)) {
      for (const message of messages) {
        if (signal.aborted) return;
        this.publish(simulation, message);
        await this.untilRoom(signal);
      }
    }
  }

  private async untilRoom(signal: AbortSignal): Promise<void> {
    while (this.window.sent - this.window.taken >= MOST_UNTAKEN && !signal.aborted)
      await this.room.passes(this.room.version, signal);
  }

  private publish(simulation: string, [channel, payload]: LoopMessage): void {
    const { window } = this;
    const { cluster, loopBus } = this.options;
    loopBus.publish({ topic: `${prefixOf(cluster, simulation)}/${channel}`, payload, qos: 0, retain: false });
    if (!this.isUp) return;
    window.sent += 1 + Math.floor(payload.length / CHARACTERS_PER_WEIGHT);
    if (window.sent - window.asked < WEIGHT_BETWEEN_TRIPS) return;
    const asked = (window.asked = window.sent);
    loopBus.afterRoundTrip(() => {
      window.taken = asked;
      this.room.raise();
    });
  }

  private publishError(simulation: string, error: { topic: string; reason: string }): void {
    // A retained command may be heard before the connection counts as up.
    if (this.window.sent - this.window.taken < 2 * MOST_UNTAKEN)
      this.publish(simulation, ['errors', JSON.stringify(error)]);
  }

  private newAllowance(key: string): LineAllowance {
    const allowance = new LineAllowance(this.options.clock, ERROR_LIMIT, (count) => {
      if (key !== '') this.publishError(key, { topic: '', reason: `${count} more messages were refused` });
    });
    this.errorAllowances.set(key, allowance);
    return allowance;
  }

  private hear({ topic, payload, retain }: BusMessage): void {
    const heard = readLoopTopic(this.options.cluster, topic);
    // An empty message is how a retained one is cleared.
    if (!heard?.isCommand || payload === '') return;
    const { simulation, channel } = heard;
    const problem = retain ? 'it is a retained copy of an old message' : this.problemWith(simulation, payload);
    if (problem !== undefined) {
      this.reportError(simulation, topic, problem);
      return;
    }
    this.countCommand(simulation, 1);
    void this.options
      .give(simulation, [channel, payload])
      .catch((error: unknown) => this.reportError(simulation, topic, messageOf(error)))
      .finally(() => this.countCommand(simulation, -1));
  }

  private problemWith(simulation: string, payload: string): string | undefined {
    const { mqttCommandBytes, mqttCommandsUnderWay } = LIMITS;
    if (!this.options.exists(simulation)) return 'there is no such simulation';
    if (payload.length > mqttCommandBytes) return `it has more than ${mqttCommandBytes} bytes`;
    const count = this.commandCounts.get(simulation) ?? 0;
    // One is always let in, so that no flood can shut another simulation's controller out.
    const isCrowded = count >= mqttCommandsUnderWay || (count > 0 && this.commandCount >= MOST_COMMANDS_UNDER_WAY);
    return isCrowded ? `${count} commands already wait for this simulation; send fewer` : undefined;
  }

  private countCommand(simulation: string, change: number): void {
    const count = (this.commandCounts.get(simulation) ?? 0) + change;
    this.commandCount += change;
    if (count === 0) this.commandCounts.delete(simulation);
    else this.commandCounts.set(simulation, count);
  }
}
