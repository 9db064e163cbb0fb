// The sampled loop's topics, which stand beside the interlock's under a simulation's prefix.
import { CART_INPUTS, PENDULUM_INPUTS, type BodyId } from '../../core/model/control-loop-types.js';
import { DEFAULT_SIMULATION } from '../../core/model/scenario.js';
import { wellFormed } from '../common/utf8.js';
import { prefixOf } from './messages.js';

/** What goes out as bare numbers, of the bodies that have it. */
export const BARE_READINGS = {
  pendulum: ['angle', 'length', 'stretch', 'current'],
  cart: ['position', 'angle', 'current'],
} as const;

const INBOUND_FILTERS = [
  'command',
  ...PENDULUM_INPUTS.map((input) => `pendulum/+/${input}/set`),
  ...CART_INPUTS.map((input) => `cart/+/${input}/set`),
];
const OUTBOUND_FILTERS = [
  'sample',
  'errors',
  ...Object.entries(BARE_READINGS).flatMap(([noun, names]) => names.map((name) => `${noun}/+/${name}`)),
];
const INBOUND = new RegExp(`^(?:${INBOUND_FILTERS.join('|').replaceAll('+', '[^/]*')})$`);
const OUTBOUND = new RegExp(`^(?:${OUTBOUND_FILTERS.join('|').replaceAll('+', '[^/]+')})$`);

/** For every simulation of the cluster. */
export function commandFilters(cluster: string): string[] {
  const prefixes = [DEFAULT_SIMULATION, '+'].map((simulation) => prefixOf(cluster, simulation));
  return prefixes.flatMap((prefix) => INBOUND_FILTERS.map((filter) => `${prefix}/${filter}`));
}

/** A cart's id is percent-encoded, so that it is one level, and no wildcard. */
export const readingChannelOf = (id: BodyId, name: string): string =>
  typeof id === 'number' ? `pendulum/${id}/${name}` : `cart/${encodeURIComponent(wellFormed(id))}/${name}`;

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
