// The sampled loop's topics, which stand beside the interlock's under a simulation's prefix.
import { CART_INPUTS, type BodyId } from '../../core/model/control-loop-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { prefixOf } from './messages.js';

const INBOUND_FILTERS = ['command', 'pendulum/+/torque/set', ...CART_INPUTS.map((input) => `cart/+/${input}/set`)];
const INBOUND = new RegExp(`^(?:command|pendulum/[^/]*/torque/set|cart/[^/]*/(?:${CART_INPUTS.join('|')})/set)$`);
const OUTBOUND = /^(?:sample|errors|pendulum\/[^/]+\/angle|cart\/[^/]+\/position)$/;

/** For every simulation of the cluster. */
export function commandFilters(cluster: string): string[] {
  const prefixes = [DEFAULT_SIMULATION, '+'].map((simulation) => prefixOf(cluster, simulation));
  return prefixes.flatMap((prefix) => INBOUND_FILTERS.map((filter) => `${prefix}/${filter}`));
}

/** A cart's id is percent-encoded, so that it is one level, and no wildcard. */
export const readingChannelOf = (id: BodyId): string =>
  typeof id === 'number' ? `pendulum/${id}/angle` : `cart/${encodeURIComponent(Buffer.from(id).toString())}/position`;

export interface LoopTopic {
  simulation: string;
  /** What follows the prefix. */
  channel: string;
  isCommand: boolean;
}

/** Undefined for a topic that is not the loop's. */
export function readLoopTopic(cluster: string, topic: string): LoopTopic | undefined {
  if (!topic.startsWith(`${cluster}/`)) return undefined;
  const match = /^(?:sim\/([^/]+)\/)?(.*)$/s.exec(topic.slice(cluster.length + 1));
  const [, simulation = DEFAULT_SIMULATION, channel = ''] = (match ?? []) as (string | undefined)[];
  const isCommand = INBOUND.test(channel);
  return isCommand || OUTBOUND.test(channel) ? { simulation, channel, isCommand } : undefined;
}
