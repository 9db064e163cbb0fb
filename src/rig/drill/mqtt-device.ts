import { setTimeout as delay } from 'node:timers/promises';
import type { Bus, BusMessage } from '../../cluster/coordinator/io-interfaces.js';
import { compareMarks, readMessage, topicFilters, topicOf, type Mark } from '../../cluster/interlock/messages.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import type { RestartWatch } from './detect-unreleased-restart.js';
import { keepTrying } from './retry-calls.js';

const CHANNELS = { stop: 'collision/stop', release: 'emergency/release', restart: 'collision/restart' } as const;

/** The drill's seat at the broker: an emergency button, and a device that follows every simulation's commands. */
export class DrillDevice {
  onCommand: () => void = () => undefined;
  private readonly marks = new Map<string, Mark>();
  private connectionCount = 0;
  private isUp = false;

  constructor(
    private readonly bus: Bus,
    private readonly cluster: string,
    private readonly restarts: RestartWatch,
    private readonly signal: AbortSignal,
  ) {}

  open(): void {
    this.bus.open(topicFilters(this.cluster, 'collision/+'), {
      onUp: () => {
        this.isUp = true;
        this.connectionCount++;
      },
      onDown: () => (this.isUp = false),
      onMessage: (message) => this.hear(message),
    });
  }

  isStopped(simulation: string): boolean {
    return this.marks.get(simulation)?.isStopped ?? false;
  }

  /** Resolves at the PUBACK. It is sent once on each connection until then, and never after. */
  async send(type: keyof typeof CHANNELS, payload = '{}', simulation = DEFAULT_SIMULATION): Promise<void> {
    const topic = topicOf(this.cluster, simulation, CHANNELS[type]);
    let isTaken: true | undefined;
    let sentOnConnection: number | undefined;
    const attempt = async () => {
      if (!isTaken && this.isUp && sentOnConnection !== this.connectionCount) {
        sentOnConnection = this.connectionCount;
        this.bus.publish({ topic, payload, qos: 1, retain: false }, () => (isTaken = true));
        await delay(1);
      }
      return isTaken;
    };
    await keepTrying(`the broker to acknowledge a ${type}`, attempt, this.signal);
  }

  private hear(message: BusMessage): void {
    const heard = readMessage(this.cluster, message);
    if (heard?.kind !== 'command') return;
    if (!heard.isStop) this.restarts.hearRestart(heard.simulation, heard.stopId);
    else if (message.payload.includes('"reason":"emergency"'))
      this.restarts.hearEmergencyStop(heard.simulation, heard.stopId);
    const [mark, before] = [{ stopId: heard.stopId, isStopped: heard.isStop }, this.marks.get(heard.simulation)];
    if (!before || compareMarks(mark, before) > 0) this.marks.set(heard.simulation, mark);
    if (heard.simulation === DEFAULT_SIMULATION) this.onCommand();
  }
}
