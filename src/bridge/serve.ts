// Answers Python, one frame at a time.
import { failureIn, PendulumError } from '../core/basics/errors.js';
import { type Frame, readFrame, writeFrame } from './frames.js';
import { type Exchanger, heldBy, release } from './held.js';
import { valueIn, writeValue } from './values.js';

export const REPLY = { result: 0, failure: 1, question: 2 };

/** Takes the keywords of `Child.call`, and gives plain data, in which a Float64Array becomes a NumPy array. */
export type Call = (request: never) => unknown;

interface Request {
  call: string;
  request: never;
  released: number[];
}

export async function serve(calls: Record<string, Call>): Promise<never> {
  for (;;) {
    const frame = readFrame();
    try {
      if (frame.tag === 0) writeValue(REPLY.result, await answer(calls, frame));
      else writeFrame(REPLY.result, (heldBy(frame.tag) as Exchanger).exchange(frame.doubles));
    } catch (error) {
      const stack = error instanceof Error && !(error instanceof PendulumError) ? error.stack : undefined;
      writeValue(REPLY.failure, { ...failureIn(error), stack });
    }
  }
}

function answer(calls: Record<string, Call>, frame: Frame): unknown {
  const { call, request, released } = valueIn(frame) as Request;
  released.forEach(release);
  if (!Object.hasOwn(calls, call)) throw new PendulumError('INTERNAL', `the engine has no call named ${call}`);
  return calls[call](request);
}
