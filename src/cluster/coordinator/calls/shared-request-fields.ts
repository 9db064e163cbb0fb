// The fields that requests share, and their checking.
import type { z } from 'zod';
import { LIMITS, LISTED } from '../../../core/basics/limits.js';
import { DEFAULT_SIMULATION } from '../../../core/model/scenario.js';
import { listOf, objectOf, parse, textMatching, wholeNumberIn } from '../../../core/scenario/input-checks.js';
import { present } from '../../../core/basics/without-undefined.js';
import { pendulumId } from '../../../core/scenario/schema.js';
import type { CallTraits, Heading, Need } from './call-routing-traits.js';

const COMMON_FIELDS = {
  simulation: textMatching(/^[\w-]{0,64}$/, 'at most 64 letters, digits, "_" and "-"').optional(),
};
export const COMMON_SCHEMA = objectOf(COMMON_FIELDS);

export const requestId = textMatching(/^.{0,128}$/s, 'text of at most 128 characters').optional();

export const filter = objectOf({
  pendulums: listOf(pendulumId, LIMITS.pendulums),
  fromId: pendulumId,
  limit: wholeNumberIn(0, LISTED.pendulums),
})
  .partial()
  .optional();

export type RequestWith<Fields extends z.ZodRawShape> = z.input<z.ZodObject<typeof COMMON_FIELDS & Fields>>;
export type Checked<Fields extends z.ZodRawShape> = z.output<z.ZodObject<Fields>>;

/** A call of the API. `Context` is that of the thread which answers it. */
export interface Call<Request, Context, Response> {
  (request: Request, context: Context): Response;
  /** For those who must check a request before protobuf drops or coerces what is wrong with it. */
  readonly schema: z.ZodType;
  readonly traits: CallTraits;
}

export function checkedCall<Fields extends z.ZodRawShape, Context, Response>(
  traits: Need | CallTraits,
  fields: Fields,
  answer: (request: Checked<Fields>, context: Context) => Response,
): Call<RequestWith<Fields>, Context, Response> {
  const schema = objectOf({ ...COMMON_FIELDS, ...fields });
  const call = (input: unknown, context: Context): Response =>
    answer(present(parse(schema, input, 'the request')) as Checked<Fields>, context);
  return Object.assign(call, { schema, traits: typeof traits === 'string' ? { need: traits } : traits });
}

export function simulationIn({ simulation }: Heading): string {
  const name = parse(COMMON_SCHEMA, { simulation }, 'the request').simulation ?? '';
  return name === '' ? DEFAULT_SIMULATION : name;
}
