// The interlock's topics and payloads.
import { z } from 'zod';
import { LIMITS } from '../model/limits.js';
import { DEFAULT_SIMULATION } from '../model/scenario.js';

export type Channel = 'collision/stop' | 'collision/restart' | 'ack/stopped' | 'ack/restarted' | 'status';

export function topicOf(cluster: string, simulation: string, channel: Channel | 'collision/+' | 'ack/+'): string {
  return simulation === DEFAULT_SIMULATION ? `${cluster}/${channel}` : `${cluster}/sim/${simulation}/${channel}`;
}

/** For every simulation of the cluster. */
export function topicFilters(cluster: string, channels: 'collision/+' | 'ack/+'): string[] {
  return [topicOf(cluster, DEFAULT_SIMULATION, channels), topicOf(cluster, '+', channels)];
}

/** The interlock's latest command. */
export interface Mark {
  stopId: string;
  isStopped: boolean;
}

/** By epoch, then counter, then restart above stop. */
export function compareMarks(p: Mark, q: Mark): number {
  const [[pEpoch, pCounter], [qEpoch, qCounter]] = [p, q].map(({ stopId }) => stopId.split('-').map(Number));
  return pEpoch - qEpoch || pCounter - qCounter || Number(q.isStopped) - Number(p.isStopped);
}

export interface HeardCommand {
  kind: 'command';
  isStop: boolean;
  /** Absent in an emergency stop, and in its release. */
  stopId?: string;
}

export interface HeardAck {
  kind: 'ack';
  isStop: boolean;
  stopId?: string;
  instanceId?: number | string;
  participant?: string;
}

const stopId = z
  .string()
  .regex(/^\d{1,16}-\d{1,16}$/)
  .nullish();
const commandSchema = z.object({ type: z.string().optional(), stopId });
const ackSchema = z.object({
  status: z.string().optional(),
  stopId,
  instanceId: z.union([z.number(), z.string()]).optional(),
  participant: z.string().optional(),
});
const TOPIC_PATTERN = /^(?:sim\/([^/]+)\/)?(?:collision\/(stop|restart)|ack\/(stopped|restarted))$/;

/** Undefined for what is to be ignored: other topics, and retained, oversized or malformed messages. */
export function readMessage(
  cluster: string,
  { topic, payload, retain }: { topic: string; payload: string; retain: boolean },
): ((HeardCommand | HeardAck) & { simulation: string }) | undefined {
  const match = !retain && topic.startsWith(`${cluster}/`) && TOPIC_PATTERN.exec(topic.slice(cluster.length + 1));
  if (!match || payload.length > LIMITS.interlockPayloadBytes) return undefined;
  const [, simulation = DEFAULT_SIMULATION, type, status] = match as (string | undefined)[];
  const json = parseJson(payload);
  if (type) {
    const { data } = commandSchema.safeParse(json);
    if (!data || (data.type ?? type) !== type) return undefined;
    return { kind: 'command', simulation, isStop: type === 'stop', stopId: data.stopId ?? undefined };
  }
  const { data } = ackSchema.safeParse(json);
  if (!data || (data.status ?? status) !== status) return undefined;
  const { instanceId, participant } = data;
  return {
    kind: 'ack',
    simulation,
    isStop: status === 'stopped',
    stopId: data.stopId ?? undefined,
    instanceId,
    participant,
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
