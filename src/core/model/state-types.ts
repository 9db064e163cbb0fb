// What a simulation reports. Fields and units are those of proto/pendulum/v1/state.proto.
import type { Instruments } from './control-loop-types.js';
import type { MechanismNumber } from './pendulum-fields.js';
import type { Cart, Event, EventKind, Pendulum } from './scenario.js';
import type { Vector } from '../basics/physics/vector.js';
import type { PartEnergyTerm, Reading } from '../parts/joint-force-list.js';

/** Of a body with an actuator. */
interface CommandState {
  /** The latest, as it was given. */
  command?: number;
  isClipped?: boolean;
}

/** A number that a simple pendulum does not have is absent while it is 0. */
export interface PendulumState
  extends
    Omit<Pendulum, 'vertices' | MechanismNumber | keyof Instruments>,
    Partial<Pick<Pendulum, MechanismNumber>>,
    CommandState {
  x: number;
  y: number;
  measuredAngle?: number;
  measuredAngularVelocity?: number;
  /** N, of a pendulum whose length can change. Its `length` is what the hoist has left, without the pump. */
  tension?: number;
  /** Where its string is caught on pegs, from the pivot on. Absent while it is on none. */
  wraps?: Vector[];
}

/** Without the shake. An arm has `angle` and `angularVelocity`; its `position` and `velocity` are its tip's, along the circle. */
export interface CartState
  extends Pick<Cart, 'id' | 'position' | 'velocity' | 'angle' | 'angularVelocity' | Reading>, CommandState {
  measuredPosition?: number;
  measuredVelocity?: number;
  measuredAngle?: number;
  measuredAngularVelocity?: number;
}

export interface EnergyLedger extends Partial<Record<PartEnergyTerm, number>> {
  kinetic: number;
  potential: number;
  initial: number;
  torqueWork: number;
  eventWork: number;
  dampingLoss: number;
  impactLoss: number;
  restingLoss: number;
  correction: number;
  spring: number;
  driveWork: number;
  forceWork: number;
  servoWork: number;
  dragLoss: number;
  frictionLoss: number;
  /** Absent until a string has snapped taut. */
  snapLoss?: number;
}

/** A pendulum with another, with an obstacle or with a limit of its joint; or a cart alone, at an end stop. */
export interface Pair {
  pendulum?: number;
  cart?: string;
  otherPendulum?: number;
  obstacle?: string;
  limit?: 'minAngle' | 'maxAngle';
}

export interface Collision extends Pair {
  number: number;
  time: number;
  point: Vector;
  normal: Vector;
  closingSpeed: number;
  impulse: number;
  energyLost: number;
}

export interface RestingContact extends Pair {
  point: Vector;
  normal: Vector;
  force: number;
}

export const EVENT_STATUSES = ['pending', 'executed', 'failed', 'skipped', 'cancelled'] as const;
export type EventStatus = (typeof EVENT_STATUSES)[number];

export interface EventRecord {
  id: number;
  event: Event & { time: number };
  kind: EventKind;
  status: EventStatus;
  reason?: string;
}

export interface Acknowledgement {
  instanceId?: number;
  participant?: string;
  stoppedMs?: number;
  restartedMs?: number;
  stoppedIsUpperBound?: boolean;
  restartedIsUpperBound?: boolean;
}

export interface RefusedAck {
  topic: string;
  payload: string;
  reason: string;
  count: number;
}

export interface StopRecord {
  stopId: string;
  reason: 'collision' | 'emergency';
  time: number;
  timestamp: number;
  acks: Acknowledgement[];
  /** Absent in a stored record that has none. */
  refusedAcks?: RefusedAck[];
  /** Who raised an emergency stop, in their own words. */
  source?: string;
}

export type Emergency = 'held' | 'released';

/** An emergency stop that no start has ended yet. It belongs to the simulation's name. */
export interface Hold extends Pick<StopRecord, 'stopId' | 'source' | 'timestamp'> {
  simulation: string;
  emergency: Emergency;
  /** No simulation has the name now. */
  isGone: boolean;
}

export interface StateFilter {
  pendulums?: number[];
  fromId?: number;
  limit?: number;
}

/** The part of the state that depends only on the scenario and the commands. */
export interface EngineState {
  time: number;
  tick: number;
  maxTime: number;
  onCollision: string;
  restitution: number;
  pauseSeconds: number;
  sceneRevision: number;
  mode: 'real-time' | 'manual';
  timeScale: number;
  isRunning: boolean;
  isFinished: boolean;
  isPaused: boolean;
  pauseReason?: string;
  stateHash: string;
  pendulums: PendulumState[];
  carts: CartState[];
  /** As events have left them. Absent while there are none. */
  parameters?: Record<string, number>;
  pendulumCount: number;
  nextId?: number;
  collisionCount: number;
  restingContacts: RestingContact[];
  energy: EnergyLedger;
  pendingEventCount: number;
  nextEvent?: EventRecord;
  /** The latest, if the scenario has `control`. */
  sample?: number;
  /** s: when the scenario's motion was first edited after time 0. */
  editedAt?: number;
  warnings: string[];
}

export interface State extends EngineState {
  simulation: string;
  timeline: number;
  phase: 'idle' | 'running' | 'paused' | 'finished' | 'stopping' | 'stopped' | 'restarting';
  waitingFor: string[];
  collisionDetected: boolean;
  pauseRemainingSeconds: number;
  achievedTimeScale: number;
  /** It cannot keep up with its time scale. */
  isBehind: boolean;
  lastStop?: StopRecord;
  emergency?: Emergency;
  isDurable: boolean;
  retainedFrom: number;
  problems: string[];
}

export interface RunSummary {
  time: number;
  collisionCount: number;
  stopCount: number;
  eventsExecuted: number;
  stateHash: string;
  wasRunning: boolean;
}

export function describePair({ pendulum, otherPendulum, obstacle, cart, limit }: Pair): string {
  if (pendulum === undefined) return `cart ${JSON.stringify(cart)} and its end stop`;
  if (limit) return `pendulum ${pendulum} and its ${limit}`;
  return obstacle === undefined
    ? `pendulums ${pendulum} and ${otherPendulum ?? '?'}`
    : `pendulum ${pendulum} and obstacle ${JSON.stringify(obstacle)}`;
}

export function describeHold({ emergency, stopId, source }: Pick<Hold, 'emergency' | 'stopId' | 'source'>): string {
  const stop = `emergency stop ${stopId}${source === undefined ? '' : ` from ${JSON.stringify(source)}`}`;
  return emergency === 'held'
    ? `${stop} holds until it is released`
    : `${stop} is released, and nothing moves until a start`;
}

export function holdIn({ simulation, emergency, lastStop }: State): Hold | undefined {
  if (!emergency || !lastStop) return undefined;
  const { stopId, source, timestamp } = lastStop;
  return { simulation, emergency, stopId, source, timestamp, isGone: false };
}

/** The `pauseReason` of a pause that a client asked for. */
export const PAUSED_ON_REQUEST = 'Pause was called';
