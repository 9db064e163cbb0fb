// Slopes from the engine's variational equations. A field reaches a flight only through the program's inputs and the
// starting state, so its change is a direction in those, which building the scene a little to either side shows. They
// are short sums and products of the fields, so that loses nothing as the flight grows long.
import { withValues } from '../../../core/scenario/parse-field-path.js';
import { LocalEngine } from '../../runs/in-process-engine.js';
import { STARTING_FIELDS } from '../free-fields.js';
import { rmsOf } from '../search/least-squares.js';
import { type Model, sizeOf, unlessRefused } from './model.js';
import { type Change, type Numbers, type SampledMechanism, sampledMechanismsOf } from './sampled-mechanism.js';
import type { Sampling } from './sampling.js';

/** Of a value's size. */
const [BOTH_WAYS_SHARE, ONE_WAY_SHARE] = [1e-5, 1e-7];
/** A field of 0 has no part in the equations. With this it has one, and moves nothing. */
const ALMOST_ZERO = 1e-30;
/** A share of the motion's size. */
const RETRACING_GAP = 1e-7;

/**
 * By unknown. They exist where a smooth flight retraces the run's `readings`, so not with events, nor after an impact, a
 * stuck joint or a slack string. One unknown has none if it changes the form of the equations, as an exponent does.
 */
export function exactSlopesOf(
  { scenario, unknowns }: Model,
  given: readonly number[],
  samplings: readonly Sampling[],
  readings: Float64Array,
): (Float64Array | undefined)[] {
  if (scenario.events?.length) return [];
  const values = given.map((value, at) =>
    value === 0 && !STARTING_FIELDS.includes(unknowns[at].field) ? ALMOST_ZERO : value,
  );
  const builtWith = (tried: readonly number[]) =>
    unlessRefused(() =>
      sampledMechanismsOf(new LocalEngine(withValues(scenario, unknowns, tried)).simulation.world.bodies, samplings),
    );
  const mechanisms = builtWith(values);
  if (!mechanisms) return [];
  const topologies = mechanisms.map(({ topology }) => topology);

  const changesBy = (index: number): Numbers[] | undefined => {
    const movedBy = (share: number) => {
      const value = values[index] + share * sizeOf(unknowns[index], values[index]);
      const built = builtWith(values.with(index, value));
      return built?.every(({ topology }, at) => topology === topologies[at]) ? { value, built } : undefined;
    };
    const here = { value: values[index], built: mechanisms };
    const below = movedBy(-BOTH_WAYS_SHARE);
    if (below && STARTING_FIELDS.includes(unknowns[index].field)) {
      const changes = changesBetween(below, here);
      if (isOneNumberOfState(changes)) return changes;
    }
    const above = below && movedBy(BOTH_WAYS_SHARE);
    const [from, to] = above ? [below, above] : [here, movedBy(below ? -ONE_WAY_SHARE : ONE_WAY_SHARE)];
    const changes = to && changesBetween(from, to);
    return changes?.every((change, at) => mechanisms[at].canFollow(change)) ? changes : undefined;
  };
  const followed = unknowns.map((_, index) => {
    const changes = changesBy(index);
    return changes && { changes, slopes: new Float64Array(readings.length) };
  });

  const mostGap = RETRACING_GAP * rmsOf(readings);
  const isSmooth = unlessRefused(() =>
    mechanisms.every((mechanism, at) => {
      const changes = followed.flatMap((each): Change | [] =>
        each ? { ...each.changes[at], slopes: each.slopes } : [],
      );
      return mechanism.readSlopes(changes.filter(changesAnything), readings, mostGap);
    }),
  );
  return isSmooth ? followed.map((each) => each?.slopes) : [];
}

interface Scene {
  /** Of the unknown that is moved. */
  value: number;
  built: SampledMechanism[];
}

const changesBetween = (from: Scene, to: Scene): Numbers[] =>
  to.built.map((mechanism, at) => changeBetween(from.built[at], mechanism, to.value - from.value));

/** A starting field that moves nothing else is that number, so one side shows its change exactly. */
const isOneNumberOfState = (changes: Numbers[]): boolean =>
  changes.every(({ inputs }) => inputs.every((rate) => rate === 0)) &&
  changes.flatMap(({ state }) => state).filter((rate) => rate !== 0).length === 1;

function changeBetween(from: SampledMechanism, to: SampledMechanism, step: number): Numbers {
  const rates = (before: readonly number[], after: readonly number[]) =>
    after.map((value, at) => (Object.is(value, before[at]) ? 0 : (value - before[at]) / step));
  return { inputs: rates(from.inputs, to.inputs), state: rates(from.state, to.state) };
}

const changesAnything = ({ inputs, state }: Numbers): boolean => [...inputs, ...state].some((rate) => rate !== 0);
