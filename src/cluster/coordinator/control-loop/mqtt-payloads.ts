// The loop's payloads. They are written and read on a simulation's worker, so the main thread only passes text on.
import { BARE_READINGS, readingChannelOf } from '../../interlock/control-loop-topics.js';
import { badInput } from '../../../core/basics/errors.js';
import { LIMITS } from '../../../core/basics/limits.js';
import type { BodyId, LoopSample } from '../../../core/model/control-loop-types.js';
import { describeValue } from '../../../core/scenario/input-checks.js';

export type LoopMessage = [channel: string, payload: string];

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export function messagesOf(sample: LoopSample): LoopMessage[] {
  const { pendulums, carts } = sample;
  const whole: LoopMessage = ['sample', JSON.stringify(sample)];
  if (pendulums.length + carts.length > LIMITS.mqttBareBodies) return [whole];
  return [
    whole,
    ...pendulums.flatMap((pendulum) => bareMessagesOf(pendulum, BARE_READINGS.pendulum)),
    ...carts.flatMap((cart) => bareMessagesOf(cart, BARE_READINGS.cart)),
  ];
}

function bareMessagesOf<Name extends string>(
  body: { id: BodyId } & Partial<Record<NoInfer<Name>, number>>,
  names: readonly Name[],
): LoopMessage[] {
  return names
    .filter((name) => body[name] !== undefined)
    .map((name) => [readingChannelOf(body.id, name), String(body[name])]);
}

/** What a message on a command's topic says, still to be checked. A bare number answers `latestSample`. */
export function commandIn([channel, payload]: LoopMessage, latestSample: number): unknown {
  if (channel === 'command') return jsonIn(payload);
  const [noun, level, input] = channel.split('/');
  if (!DECIMAL.test(payload.trim()))
    throw badInput(`the payload is ${describeValue(payload)}; it must be a bare number, such as 0.4`);
  const value = Number(payload);
  if (noun === 'cart') return { sample: latestSample, carts: [{ cart: cartIdIn(level), [input]: value }] };
  return { sample: latestSample, torques: [{ pendulum: /^\d+$/.test(level) ? Number(level) : level, [input]: value }] };
}

function jsonIn(payload: string): unknown {
  try {
    // With a reviver, what is nested too deeply to be quoted in a refusal fails here.
    return JSON.parse(payload, (_, value: unknown) => value);
  } catch {
    throw badInput(`the payload is ${describeValue(payload)}; it must be JSON, such as {"sample":7,"torques":[…]}`);
  }
}

function cartIdIn(level: string): string {
  try {
    return decodeURIComponent(level);
  } catch {
    throw badInput(`the cart's id is ${describeValue(level)}; it must be percent-encoded, with "%25" for "%"`);
  }
}
