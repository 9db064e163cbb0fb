import type { Answer, Hello, FlightResponse, Order, Welcome } from '../../common/master-instance-messages.js';
import type { Clock, InstanceLink, Logger } from '../io-interfaces.js';
import { AdaptiveTimeout } from './adaptive-timeout.js';

/** Heartbeats unanswered before an instance counts as frozen. Counting beats forgives a stall of the master itself. */
const MOST_SILENT_BEATS = 4;
/** Many, since the heartbeats between two heavy windows are answered promptly. */
const PROMPT_ANSWERS_TO_HALVE = 32;

export interface PeerHost {
  clock: Clock;
  logger: Logger;
  hello(instanceId: number): Hello;
  /** An instance has seen this epoch from an earlier master, so the next hello must not be below it. */
  outrank(epoch: number): void;
  onAnswer(instanceId: number, answer: Answer): void;
  onChange(peer: InstancePeer): void;
}

/** The master's end of one instance's stream: the handshake, the heartbeat, and batching of orders. */
export class InstancePeer {
  /** Why it cannot take orders, if it cannot. */
  problem: string | undefined = 'not connected yet';
  awaySinceMs: number;
  pid: number | undefined;
  restarts = 0;
  private isOpen = false;
  private silentBeats = 0;
  private readonly timeout = new AdaptiveTimeout(MOST_SILENT_BEATS, PROMPT_ANSWERS_TO_HALVE);
  private orders: Order[] = [];
  private forgotten: string[] = [];

  constructor(
    readonly id: number,
    private readonly link: InstanceLink,
    private readonly host: PeerHost,
  ) {
    this.awaySinceMs = host.clock.monotonicMs();
  }

  open(): void {
    this.link.open({
      onOpen: () => {
        this.isOpen = true;
        this.silentBeats = 0;
        this.greet();
      },
      onClose: (reason) => {
        this.isOpen = false;
        this.lose(reason);
      },
      onResponse: (response) => this.receive(response),
    });
  }

  get address(): string {
    return this.link.address;
  }

  get isReady(): boolean {
    return this.problem === undefined;
  }

  send(order: Order): void {
    if (!this.isReady) return;
    this.flushSoon();
    this.orders.push(order);
  }

  forget(simulation: string): void {
    if (!this.isReady) return;
    this.orders = this.orders.filter((order) => order.simulation !== simulation);
    this.flushSoon();
    this.forgotten.push(simulation);
  }

  beat(): void {
    if (!this.isOpen) return;
    if (this.hasBeenSilentTooLong()) {
      this.isOpen = false;
      this.lose('it does not answer');
      this.link.reopen();
    } else if (this.isReady) this.link.send({ orders: [], forget: [] });
    else this.greet();
  }

  /** A greeting is no work, so only an instance that has been given some earns patience. */
  private hasBeenSilentTooLong(): boolean {
    this.silentBeats++;
    return this.isReady ? this.timeout.runsOutAt(this.silentBeats) : this.silentBeats > MOST_SILENT_BEATS;
  }

  private greet(): void {
    this.link.send({ hello: this.host.hello(this.id), orders: [], forget: [] });
  }

  /** After the present turn of the event loop, so that simulations that wake together share a frame. */
  private flushSoon(): void {
    if (this.orders.length + this.forgotten.length > 0) return;
    void Promise.resolve().then(() => {
      const [orders, forget] = [this.orders.splice(0), this.forgotten.splice(0)];
      if (this.isReady && orders.length + forget.length > 0) this.link.send({ orders, forget });
    });
  }

  private receive({ welcome, answers }: FlightResponse): void {
    this.timeout.noteAnswerAfter(this.silentBeats);
    this.silentBeats = 0;
    if (welcome) this.welcome(welcome);
    if (this.isReady) for (const answer of answers) this.host.onAnswer(this.id, answer);
  }

  private welcome({ pid, epoch, refusal }: Welcome): void {
    if (refusal !== '') {
      // Only at first contact: two live masters must not take an instance from each other in turn.
      if (this.pid === undefined) this.host.outrank(epoch);
      this.lose(`refused, because ${refusal}`);
      return;
    }
    if (this.isReady) return;
    if (this.pid !== undefined && this.pid !== pid) this.restarts++;
    this.pid = pid;
    this.problem = undefined;
    this.host.logger.info(`instance ${this.id} connected`, { address: this.address, pid, restarts: this.restarts });
    this.host.onChange(this);
  }

  private lose(problem: string): void {
    const { isReady: wasReady } = this;
    const isNew = problem !== this.problem;
    const isNewRefusal = isNew && problem.startsWith('refused');
    this.problem = problem;
    if (wasReady || isNewRefusal)
      this.host.logger.warn(`instance ${this.id} is away: ${problem}`, { address: this.address });
    if (wasReady) this.awaySinceMs = this.host.clock.monotonicMs();
    if (isNew) this.host.onChange(this);
  }
}
