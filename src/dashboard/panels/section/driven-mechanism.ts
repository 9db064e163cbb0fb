// The mechanism whose section is shown, as it is at the moment shown.
import { PENDULUM_FIELDS } from '../../../core/model/pendulum-fields.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';
import { bodiesNamedBy, bodyOfForce } from '../../../core/model/force.js';
import type { PendulumState } from '../../../core/model/state-types.js';
import {
  sectionFrequencyOf,
  waveOfCart,
  wavesOfPendulum,
} from '../../../lab/measures/judging/common-drive-frequency.js';
import type { Scenery } from '../../../lab/runs/scenery.js';
import type { FullMoment } from '../shown-moment.js';
import type { Forecast } from './settled-cycle.js';

const MOST_FORECAST_LINKS = 4;
const MOVING_FIELDS = ['angle', 'angularVelocity', 'stretch', 'stretchVelocity', 'current'];

export interface Mechanism {
  id: number;
  members: Set<BodyId>;
  hertz: number;
}

/** The ids of the pendulums and carts that parents, carts, springs and formulas join to it, and its own. */
function membersWith(id: number, { pendulums }: FullMoment, scenery: Scenery): Set<BodyId> {
  const neighbours = new Map<BodyId, BodyId[]>();
  const join = (one: BodyId, other: BodyId | undefined) => {
    if (other === undefined) return;
    for (const [from, to] of [
      [one, other],
      [other, one],
    ]) {
      if (!neighbours.get(from)?.push(to)) neighbours.set(from, [to]);
    }
  };
  for (const pendulum of pendulums) join(pendulum.id, pendulum.parent ?? pendulum.cart);
  for (const { pendulum, otherPendulum } of scenery.springs) join(pendulum, otherPendulum);
  for (const force of scenery.forces) for (const body of bodiesNamedBy(force)) join(bodyOfForce(force), body);
  const members = new Set<BodyId>([id]);
  for (const member of members) for (const next of neighbours.get(member) ?? []) members.add(next);
  return members;
}

/** Nothing, unless it is driven at one frequency. */
export function drivenMechanismOf(id: number, moment: FullMoment, scenery: Scenery): Mechanism | undefined {
  const members = membersWith(id, moment, scenery);
  const hertz = sectionFrequencyOf([
    ...moment.pendulums.filter((each) => members.has(each.id)).flatMap(wavesOfPendulum),
    ...[...scenery.carts].filter(([cartId]) => members.has(cartId)).map(([, cart]) => waveOfCart(cart)),
  ]);
  return hertz === undefined ? undefined : { id, members, hertz };
}

const fieldsOf = (pendulum: PendulumState) =>
  Object.entries(pendulum).filter(([name]) => Object.hasOwn(PENDULUM_FIELDS, name));

/** Differs between two moments if the mechanism or its drive was changed between them. */
export function settingsOf({ members }: Mechanism, { pendulums, energy, parameters }: FullMoment): string {
  const own = pendulums.filter(({ id }) => members.has(id));
  const settings = own.map((pendulum) => {
    const isSteered = pendulum.command !== undefined || Boolean(pendulum.hoistSpeed);
    const moving = isSteered ? [...MOVING_FIELDS, 'torque', 'voltage', 'length', 'hoistSpeed'] : MOVING_FIELDS;
    return fieldsOf(pendulum)
      .filter(([name]) => !moving.includes(name))
      .sort(([one], [other]) => one.localeCompare(other));
  });
  // The past does not tell a cart's shake, but a change of it is a jolt, whose work is booked.
  const joltJoules = members.size > own.length ? energy.eventWork : 0;
  return JSON.stringify([settings, joltJoules, Object.entries(parameters ?? {}).sort()]);
}

/** The mechanism alone, with its time 0 at this moment. Nothing if more than its own fields may decide its future. */
export function forecastOf(
  { id, members, hertz }: Mechanism,
  moment: FullMoment,
  scenery: Scenery,
): Forecast | undefined {
  const own = moment.pendulums.filter((each) => members.has(each.id));
  const isOwnMaster =
    own.length === members.size &&
    own.length <= MOST_FORECAST_LINKS &&
    scenery.obstacles.length + scenery.pegs.length === 0 &&
    own.every(({ command, hoistSpeed }) => command === undefined && !hoistSpeed) &&
    !scenery.forces.some((force) => members.has(bodyOfForce(force))) &&
    !scenery.springs.some(({ pendulum }) => members.has(pendulum));
  if (!isOwnMaster) return undefined;
  const cycles = moment.time * hertz;
  const shift = 2 * Math.PI * (cycles % 1);
  const pendulums = own.map((pendulum) => ({
    ...Object.fromEntries(fieldsOf(pendulum)),
    id: pendulum.id,
    parent: pendulum.parent,
    ...(pendulum.driveFrequency === hertz && { drivePhase: (pendulum.drivePhase ?? 0) + shift }),
    ...(pendulum.pumpFrequency === hertz && { pumpPhase: (pendulum.pumpPhase ?? 0) + shift }),
  }));
  const scenario = { maxTime: 0, onCollision: 'pass-through' as const, pendulums };
  return { scenario, id, hertz, firstSeconds: (Math.ceil(cycles) - cycles) / hertz };
}
