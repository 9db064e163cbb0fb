// The interlock's topics and payloads.
import * as z from 'zod';
import { LIMITS } from '../../core/basics/limits.js';
import type { Pair, RefusedAck, StopRecord } from '../../core/model/state-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { emergencyOf, sourceIn, type Latch } from './emergency-latch.js';

export type Channel =
  'collision/stop' | 'collision/restart' | 'ack/stopped' | 'ack/restarted' | 'status' | 'emergency/release';

export const prefixOf = (cluster: string, simulation: string): string =>
  simulation === DEFAULT_SIMULATION ? cluster : `${cluster}/sim/${simulation}`;

export function topicOf(
  cluster: string,
  simulation: string,
  channel: Channel | 'collision/+' | 'ack/+' | 'device/' | 'errors',
): string {
  return `${prefixOf(cluster, simulation)}/${channel}`;
}

/** Whether it is where one of that simulation's devices says if it is moving. The master does not read that. */
export function isDeviceStateTopic(cluster: string, simulation: string, topic: string): boolean {
  const start = topicOf(cluster, simulation, 'device/');
  return topic.startsWith(start) && topic.slice(start.length).endsWith('/state');
}

/** For every simulation of the cluster. */
export function topicFilters(cluster: string, channels: 'collision/+' | 'ack/+' | 'emergency/release'): string[] {
  return [topicOf(cluster, DEFAULT_SIMULATION, channels), topicOf(cluster, '+', channels)];
}

/** One for the whole cluster, since a connection has one last will. */
export const availabilityTopicOf = (cluster: string): string => `${cluster}/availability`;

/** The same for every master of the cluster, so that a broker can keep its messages while it is away. */
export const masterClientIdOf = (cluster: string): string => `${cluster}-master`;

export type InterlockPhase = 'running' | 'stopping' | 'stopped' | 'restarting';

/** The interlock's latest command. */
export interface Mark {
  stopId: string;
  isStopped: boolean;
}

/** By epoch, then counter. */
export function compareStopIds(p: string, q: string): number {
  const [[pEpoch, pCounter], [qEpoch, qCounter]] = [p, q].map((stopId) => stopId.split('-').map(Number));
  return pEpoch - qEpoch || pCounter - qCounter;
}

/** By id, then restart above stop. */
export function compareMarks(p: Mark, q: Mark): number {
  return compareStopIds(p.stopId, q.stopId) || Number(q.isStopped) - Number(p.isStopped);
}

export type StopHeading = Pick<StopRecord, 'stopId' | 'reason' | 'time' | 'timestamp' | 'source'>;

/** Of the collisions that caused a stop. */
export interface StopDetails {
  collisionCount?: number;
  /** The first few. */
  collisions?: Pair[];
}

export interface Publication {
  channel: Channel;
  /** `packetOf` leaves out what does not fit. */
  payload: { time?: number; source?: string; collisions?: Pair[]; [field: string]: unknown };
}

export function stopCommand(
  { stopId, reason, time, timestamp, source }: StopHeading,
  { collisions, collisionCount = collisions?.length }: StopDetails = {},
): Publication {
  const payload = { type: 'stop', reason, timestamp, stopId, time, source, collisionCount, collisions };
  return { channel: 'collision/stop', payload };
}

export function restartCommand(stopId: string, timestamp: number): Publication {
  return { channel: 'collision/restart', payload: { type: 'restart', timestamp, stopId } };
}

export function statusReport(
  standing: Latch & { phase: InterlockPhase; stop?: StopHeading },
  stopId: string,
  timestamp: number,
): Publication {
  const emergency = emergencyOf(standing);
  const source = emergency && standing.stop?.source;
  return { channel: 'status', payload: { phase: standing.phase, stopId, timestamp, emergency, source } };
}

export interface HeardCommand {
  kind: 'command';
  isStop: boolean;
  stopId: string;
}

/** What a person asks for: an emergency stop, its release, or the restart after that. */
export type HeardRequest =
  | { kind: 'emergency'; source?: string }
  | { kind: 'release'; stopId: string }
  | { kind: 'restart'; timestamp?: number };

export interface HeardAck {
  kind: 'ack';
  isStop: boolean;
  stopId?: string;
  instanceId?: number | string;
  participant?: string;
}

/** A message on one of the interlock's topics that can have no effect. */
export interface HeardFlaw {
  kind: 'flaw';
  isAck: boolean;
  reason: string;
}

/** A message, as the log and a stop's record quote it. */
export type Quotation = Pick<RefusedAck, 'topic' | 'payload'>;

export type Heard = HeardCommand | HeardRequest | HeardAck | HeardFlaw;

export const STOP_ID_PATTERN = /^\d{1,16}-\d{1,16}$/;
const STOP_ID_ALLOWED = 'its stopId must be the text that the command had, such as "17-4"';
const stopId = z.string({ error: STOP_ID_ALLOWED }).regex(STOP_ID_PATTERN, { error: STOP_ID_ALLOWED });
const AN_OBJECT = { error: 'it must be a JSON object' };
const exactly = (field: string, value: string) =>
  z.literal(value, { error: `its ${field} must be "${value}", or be left out` }).optional();
const commandSchema = (type: string) => z.object({ type: exactly('type', type), stopId }, AN_OBJECT);
/** A field that is not understood may mean "do not", as in {"restart":false}. */
const requestSchema = <Id extends z.ZodType>(type: string, id: Id) =>
  z.strictObject(
    { type: exactly('type', type), stopId: id, timestamp: z.unknown().optional(), source: z.unknown().optional() },
    {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `it has a field that no ${type} has; only type, timestamp${type === 'release' ? ', stopId' : ''} and source may be given`
          : AN_OBJECT.error,
    },
  );
const ackSchema = (status: string) =>
  z.object(
    {
      status: exactly('status', status),
      stopId: stopId.nullish(),
      instanceId: z.union([z.number(), z.string()], { error: 'its instanceId must be a name or a number' }).optional(),
      participant: z.string({ error: 'its participant must be text' }).optional(),
    },
    AN_OBJECT,
  );
const [STOP, RESTART] = ['stop', 'restart'].map(commandSchema);
const EMERGENCY_STOP = z.object({ source: z.unknown().optional() });
const RELEASE = requestSchema('release', stopId);
const RESTART_REQUEST = requestSchema('restart', z.null({ error: 'it must have no stopId' }).optional());
const [STOPPED, RESTARTED] = ['stopped', 'restarted'].map(ackSchema);
const TOPIC_PATTERN =
  /^(?:sim\/([^/]+)\/)?(?:(collision\/(?:stop|restart)|emergency\/release)|ack\/(stopped|restarted))$/;

/** Undefined for another topic, and for an empty command, which is how a retained one is cleared. */
export function readMessage(
  cluster: string,
  { topic, payload, retain }: { topic: string; payload: string; retain: boolean },
): (Heard & { simulation: string }) | undefined {
  const match = topic.startsWith(`${cluster}/`) && TOPIC_PATTERN.exec(topic.slice(cluster.length + 1));
  if (!match) return undefined;
  const [, simulation = DEFAULT_SIMULATION, type, status] = match as (string | undefined)[];
  if (type && payload === '') return undefined;
  if (retain) return { kind: 'flaw', simulation, isAck: !type, reason: 'it is a retained copy of an old message' };
  return { simulation, ...(type ? commandIn(payload, type) : ackIn(payload, status === 'stopped')) };
}

/** Whoever writes on the stop topic means to stop, however they spell it. Letting things move takes the exact words. */
function commandIn(payload: string, channel: string): Heard {
  const flaw = (reason: string): Heard => ({ kind: 'flaw', isAck: false, reason });
  if (channel === 'emergency/release') {
    const { fields, reason } = parsed(RELEASE, payload);
    return fields ? { kind: 'release', stopId: fields.stopId } : flaw(reason);
  }
  const isStop = channel === 'collision/stop';
  const numbered = parsed(isStop ? STOP : RESTART, payload).fields;
  if (numbered) return { kind: 'command', isStop, stopId: numbered.stopId };
  if (isStop) return { kind: 'emergency', source: sourceIn(parsed(EMERGENCY_STOP, payload).fields?.source) };
  const { fields, reason } = parsed(RESTART_REQUEST, payload);
  if (!fields) return flaw(reason);
  return { kind: 'restart', ...(typeof fields.timestamp === 'number' && { timestamp: fields.timestamp }) };
}

function ackIn(payload: string, isStop: boolean): Heard {
  const { fields, reason } = parsed(isStop ? STOPPED : RESTARTED, payload);
  if (!fields) return { kind: 'flaw', isAck: true, reason };
  const { instanceId, participant } = fields;
  return { kind: 'ack', isStop, stopId: fields.stopId ?? undefined, instanceId, participant };
}

function parsed<Fields>(schema: z.ZodType<Fields>, payload: string): { fields?: Fields; reason: string } {
  if (payload.length > LIMITS.interlockPayloadBytes)
    return { reason: `it has more than ${LIMITS.interlockPayloadBytes} bytes` };
  let json: unknown;
  try {
    json = JSON.parse(payload);
  } catch {
    return { reason: 'it is not valid JSON' };
  }
  const { data, error } = schema.safeParse(json);
  return { fields: data, reason: error?.issues[0].message ?? '' };
}
