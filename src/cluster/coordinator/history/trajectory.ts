import { LISTED } from '../../../core/basics/limits.js';
import { MECHANISM_NUMBERS } from '../../../core/model/pendulum-fields.js';
import type { EngineState, PendulumState, StateFilter } from '../../../core/model/state-types.js';
import { compareInstants, printableInstantOf, secondsOf, type Target } from '../../../core/basics/time.js';
import type { History } from './history.js';
import { checkpointFor, lastInstantOf } from './replay-to-target.js';
import type { ReplaySlices } from './replay-slices.js';
import { differenceWarning, Unfollowable } from './replay-across-versions.js';
import { flattened, hasPartFields, PART_FIELDS, READING_FIELDS } from '../../../core/model/part-fields.js';

export type Sample = Pick<
  EngineState,
  'time' | 'pendulums' | 'carts' | 'energy' | 'parameters' | 'stateHash' | 'nextId'
> & {
  warnings?: string[];
};

export interface Sampling {
  from: Target;
  to: Target;
  rate: number;
  filter?: StateFilter;
}

/** The first sample that may differ from what another physics version recorded has a warning. */
export function sampleTrajectory(
  history: History,
  { from, to, rate, filter }: Sampling,
  slices: ReplaySlices,
): AsyncGenerator<Sample> {
  const present = history.simulation.now;
  const { replay } = history.past.replayFrom(checkpointFor(history, from), lastInstantOf(to));
  return (async function* () {
    let hasWarned = false;
    for (let count = 0, at = from; count === 0 || compareInstants(at, to) <= 0;) {
      await slices.run(() => replay.stepToGiven(at, present));
      const { simulation, difference, skippedTo } = replay;
      if (!skippedTo || compareInstants(lastInstantOf(at), skippedTo) >= 0) {
        for (const message of messagesOf(simulation.state({ ...filter, limit: filter?.limit ?? Infinity }))) {
          yield difference && !hasWarned ? { ...message, warnings: [differenceWarning(difference).text] } : message;
          hasWarned = difference !== undefined;
        }
      }
      at = printableInstantOf(secondsOf(from) + ++count / rate);
    }
    if (replay.difference && !hasWarned) throw new Unfollowable(replay.difference);
  })();
}

/** Bounds on what each takes in a message. A UTF-16 unit of a name is at most three bytes. */
const BYTES = { heading: 1024, pendulum: 130, cart: 90 + 10 * READING_FIELDS.length, field: 10, wrap: 22, nameUnit: 3 };

function bytesOf(pendulum: PendulumState): number {
  // A group's own tag and length take less than one more field.
  const ofParts = hasPartFields(pendulum)
    ? PART_FIELDS.length + Object.keys(flattened(pendulum, PART_FIELDS)).length
    : 0;
  const fieldCount = MECHANISM_NUMBERS.reduce((count, field) => count + Number(field in pendulum), ofParts);
  const ofLength = pendulum.tension === undefined ? 0 : BYTES.field + BYTES.wrap * (pendulum.wraps?.length ?? 0);
  return BYTES.pendulum + BYTES.field * fieldCount + ofLength + BYTES.nameUnit * (pendulum.cart?.length ?? 0);
}

/** The first has the carts. */
function* messagesOf(state: EngineState): Generator<Sample> {
  const { time, pendulums, energy, stateHash, nextId: firstUnwantedId } = state;
  let start = 0;
  do {
    const carts = start === 0 ? state.carts : [];
    const parameters = start === 0 ? state.parameters : undefined;
    const last = Math.min(pendulums.length, start + LISTED.pendulums);
    let bytes = carts.reduce((sum, { id }) => sum + BYTES.cart + BYTES.nameUnit * id.length, BYTES.heading);
    for (const name of Object.keys(parameters ?? {})) bytes += 2 * BYTES.field + name.length;
    let end = Math.min(start + 1, last);
    while (end < last && (bytes += bytesOf(pendulums[end])) <= LISTED.replyBytes) end++;
    const nextId = pendulums.at(end)?.id ?? firstUnwantedId;
    const listed = pendulums.slice(start, end);
    yield {
      time,
      pendulums: listed,
      carts,
      energy,
      stateHash,
      ...(parameters && { parameters }),
      ...(nextId !== undefined && { nextId }),
    };
    start = end;
  } while (start < pendulums.length);
}
