// What the main thread and a worker say to each other. Every method is one message of plain data, and messages keep their
// order. A large typed array is handed over: its sender must not use it again.
import type { Standing } from '../interlock/master-interlock.js';
import type { HeardAck, HeardFlaw, Publication, Quotation } from '../interlock/messages.js';
import type { Failure } from '../../core/basics/errors.js';
import type { Answer, Order } from '../common/master-instance-messages.js';
import type { LoopCounts } from '../../core/model/control-loop-types.js';
import type { State } from '../../core/model/state-types.js';
import type { Placement } from './instances/placement.js';
import type { LoopMemory } from './control-loop/state-across-workers.js';
import type { Logger } from './io-interfaces.js';

export interface InstanceReport {
  id: number;
  address: string;
  pid?: number;
  restarts: number;
  /** Absent while it takes orders. */
  problem?: string;
}

/** What a simulation needs to know of the cluster around it. */
export interface ClusterView {
  epoch: number;
  isBrokerUp: boolean;
  isAwaitingBacklog: boolean;
  instances: InstanceReport[];
  placement: Placement;
  problems: string[];
}

/** What a simulation's devices have been told, and how many emergency stops, releases and restarts that takes in. */
export interface Briefing {
  standing?: Standing;
  emergencyCount: number;
  /** The count at the latest emergency stop. */
  countAtStop: number;
  /** Of the latest release under this master. */
  releasedAtMs?: number;
}

export interface CallMessage {
  id: number;
  method: string;
  simulation: string;
  /** A plain object, or its bytes as they came. */
  request: unknown;
  /** Tells one token's calls from another's. */
  caller: string;
  /** When the main thread got it. */
  arrivedAtMs: number;
  /** How far it had got on another worker. */
  progress?: unknown;
  /** Present if the call may make a simulation, whose name has been set aside for it. */
  creation?: Briefing;
}

/** What a simulation tells its devices. */
export interface Announcement extends Required<Pick<Briefing, 'standing' | 'emergencyCount'>> {
  /** Of a stop that was cut short. */
  closedStopId?: string;
  publications: Publication[];
}

/** How one simulation has used its worker since the last report. */
export interface Usage extends LoopCounts {
  simulation: string;
  time: number;
  /** Of the wall time. */
  workShare: number;
  isPaced: boolean;
  /** A stop is in force. */
  isHolding: boolean;
  /** Nothing about it would hold up the simulations beside it. */
  isLight: boolean;
  lagSeconds: number;
  achievedTimeScale: number;
  ticks: number;
  collisions: number;
  solverIterations: number;
}

export interface AckTiming {
  command: 'stop' | 'restart';
  source: 'instance' | 'participant';
  seconds: number;
}

export interface WorkerReport {
  usages: Usage[];
  /** All if they were asked for, and now and then those that have changed. They list no pendulums. */
  states: State[];
  tickSeconds: number[];
  ackTimings: AckTiming[];
}

export interface WorkerCommands {
  call(message: CallMessage): void;
  /** Asks a stream for so many more items. */
  pull(id: number, itemCount: number): void;
  abort(id: number, reason: Failure | undefined): void;
  /** Takes a simulation up from the store. It stands still until `wake`, so that its waiting calls come first. */
  adopt(simulation: string, briefing: Briefing, isRecovery: boolean, loop?: LoopMemory): void;
  wake(simulation: string): void;
  /** Stores the simulation, and lets it go to another worker. */
  handOver(simulation: string): void;
  /** Ends the simulation and stores no more of it. */
  discard(simulation: string): void;
  /** With an id, that instance may have lost its portion. */
  updateCluster(view: ClusterView, instanceId?: number): void;
  answer(instanceId: number, answer: Answer): void;
  hearEmergency(simulation: string, briefing: Briefing): void;
  hearAck(simulation: string, ack: HeardAck | HeardFlaw, quotation: Quotation, heardAtMs: number): void;
  /** Asks for `onReport`. A beat also sets off what is due regularly. */
  report(purpose: 'beat' | 'metrics' | 'states'): void;
  /** Stores every simulation, and ends them. */
  close(): void;
}

export interface WorkerEvents {
  /** A call's response, or an item of its stream. */
  onResponse(id: number, response: unknown): void;
  /** A stream has ended, or a call has failed. */
  onEnd(id: number, failure?: Failure): void;
  /** The call cannot be served here: its simulation has gone or, with `isHeavy`, it needs a worker for heavy work. */
  onBounce(id: number, bounce: Pick<CallMessage, 'request' | 'progress'> & { isHeavy: boolean }): void;
  /** The simulation has been made or adopted, or has been asked to go and cannot. */
  onSettled(state: State, isRecovered?: boolean): void;
  /** It is in the store, and no longer here. */
  onLeft(simulation: string, loop?: LoopMemory): void;
  /** It broke down here, and the store has what it last committed. */
  onCrashed(simulation: string, reason: string): void;
  /** It cannot be taken up: for that reason, or because the store has nothing of it. */
  onUnusable(simulation: string, reason?: Failure): void;
  onOrder(instanceId: number, order: Order): void;
  onAnnouncement(simulation: string, announcement: Announcement): void;
  onRefusedAck(simulation: string, quotation: Quotation, reason: string): void;
  /** Whether the broker is to have its samples. */
  onLoopOverMqtt(simulation: string, isWanted: boolean): void;
  onReport(report: WorkerReport): void;
  onLog(level: keyof Logger, message: string, fields?: object): void;
  onClosed(): void;
}

export interface WorkerSetup {
  /** Below the pool's size, and of no other living worker. */
  index: number;
  /** It refuses heavy work, for the sake of its many simulations. */
  isLight: boolean;
  counters: ArrayBufferLike;
  checkpointEveryMs: number;
  view: ClusterView;
}

export interface WorkerLink {
  readonly commands: WorkerCommands;
  /** Resolves once the worker can no longer reach the store. `onDeath` is not called. */
  terminate(): Promise<void>;
}

/** `onDeath` is called once, after the worker's last event. No event is raised from inside a command, but for `close`. */
export type StartWorker = (setup: WorkerSetup, events: WorkerEvents, onDeath: (reason: string) => void) => WorkerLink;

/** An object each of whose methods is passed on by name. */
export function forwarding<Methods extends object>(
  send: (method: keyof Methods & string, parameters: unknown[]) => unknown,
): Methods {
  return new Proxy({} as Methods, {
    // With a `then`, it would pass for a promise.
    get: (_, method) =>
      method === 'then' ? undefined : (...parameters: unknown[]) => send(method as keyof Methods & string, parameters),
  });
}

export function invoke<Methods extends object>(target: Methods, method: keyof Methods, parameters: unknown[]): unknown {
  return (target[method] as (...parameters: unknown[]) => unknown)(...parameters);
}
