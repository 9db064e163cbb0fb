// A controller is two calls: a stream of samples, and one call for each command. So both follow a simulation from worker
// to worker as any call does. Control is such a pair, and so is the main thread's link to the broker.
import * as z from 'zod';
import { commandOfAnswer } from '../../../core/engine/commands.js';
import { badInput, PendulumError, refusal } from '../../../core/basics/errors.js';
import type { LoopSample } from '../../../core/model/control-loop-types.js';
import { describeValue, parse } from '../../../core/scenario/input-checks.js';
import { answerSchema } from '../../../core/scenario/control-loop-schema.js';
import type { Listener } from '../control-loop/sample-queue.js';
import { commandIn, messagesOf, type LoopMessage } from '../control-loop/mqtt-payloads.js';
import { defineCall, type CallContext } from './define-call.js';
import { goesOn } from './watch-calls.js';

export const LOOP_READS = {
  GetLoopStats: defineCall('read', {}, (_, { runner }) => runner.loop.stats()),
};

/** Its reader asks for the next batch only once it has sent the last. */
function samples<Item>(context: CallContext, kind: Listener['kind'], itemsOf: (sample: LoopSample) => Item[]) {
  const { runner, signal, services } = context;
  let heardSample = context.progress as number | undefined;
  const listener = runner.loop.listen(kind, signal, heardSample);
  runner.ending.subscribeUntil(signal, () => listener.changes.raise());
  runner.wake();
  return (async function* () {
    while (goesOn(runner, signal, heardSample)) {
      if (listener.failure) throw listener.failure;
      const batch = listener.take(services.clock.monotonicMs());
      if (batch.length > 0) {
        heardSample = batch.at(-1)?.sample.sample;
        yield batch.flatMap(({ sample }) => itemsOf(sample));
        for (const outgoing of batch) runner.loop.noteSent(outgoing);
      } else await listener.changes.passes(listener.changes.version, signal);
    }
  })();
}

function give({ runner, arrivedAtMs }: CallContext, read: () => unknown): object {
  try {
    const { sample, ...inputs } = parse(answerSchema, read(), 'the command');
    runner.answer(commandOfAnswer(sample, inputs), arrivedAtMs);
  } catch (error) {
    if (error instanceof PendulumError) runner.loop.noteRefusal();
    throw error;
  }
  return {};
}

/** Checked in `give`, which counts the refusals. */
const uncheckedCommand = {
  sample: z.unknown().optional(),
  torques: z.array(z.unknown()).optional(),
  carts: z.array(z.unknown()).optional(),
};

export const LOOP_CALLS = {
  /** Its request is empty, but for the lists that decoding gives it. */
  Control: defineCall(
    { need: 'control', stream: 'controllers', encodedAs: 'Control' },
    uncheckedCommand,
    (_, context) => samples(context, 'stream', (sample) => [sample]),
  ),

  /** One with nothing in it is how a stream opens. */
  ControlCommand: defineCall({ need: 'control', encodedAs: 'Control' }, uncheckedCommand, (request, context) => {
    const { simulation = '', ...command } = request as typeof request & { simulation?: string };
    const isEmpty = command.sample === undefined && !command.torques?.length && !command.carts?.length;
    if (simulation !== '' && simulation !== context.name)
      throw badInput(
        `simulation is ${describeValue(simulation)}; it must be this stream's, "${context.name}", or be left out`,
      );
    return isEmpty ? {} : give(context, () => command);
  }),

  MqttSamples: defineCall({ need: 'cluster', stream: 'mqtt', encodedAs: 'nothing' }, {}, (_, context) =>
    samples(context, 'mqtt', messagesOf),
  ),

  MqttCommand: defineCall(
    { need: 'cluster', encodedAs: 'nothing' },
    { message: z.custom<LoopMessage>() },
    ({ message }, context) =>
      give(context, () => {
        const { settings, latestSample } = context.runner.history.simulation.loop;
        if (!settings.mqtt) throw refusal("the scenario's control.mqtt is not set, so MQTT gives no commands");
        return commandIn(message, latestSample);
      }),
  ),
};
