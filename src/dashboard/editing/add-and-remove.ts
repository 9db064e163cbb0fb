// What the buttons that add and remove things do. Each new thing goes where it has an effect on the selected pendulum.
import { isArm } from '../../core/model/cart-fields.js';
import { bodyOfForce } from '../../core/model/force.js';
import { pendulumWith } from '../../core/model/pendulum-fields.js';
import type { Pendulum, Scenario } from '../../core/model/scenario.js';
import { pendulumsOfSpring } from '../../core/model/spring-fields.js';
import { CM_PER_METRE } from '../../core/basics/physics/unit-factors.js';
import type { Vector } from '../../core/basics/physics/vector.js';
import type { Update } from '../../core/scenario/partial-update.js';
import { distance } from '../../lab/scene/link-geometry.js';
import { type Editable, itemsOf, joined, type Noun, removalOf } from './editable-items.js';
import { inputsOn } from './force-form.js';
import { tellingNothing } from './new-beside-hidden.js';

const GAP_CM = 20;
const CART_GAP_CM = 60;
const FAN_RAD = 0.5;
const SPRING_N_PER_M = 5;
/** Of the pendulum's length. */
const ARM_SHARE = 0.7;
const PEG_SHARE = 0.5;
const STEP_SHARE = 0.25;
const CLEAR_SHARE = 0.1;

export type Addition = (
  scenario: Scenario,
  selected: Pendulum | undefined,
  picked: Editable | undefined,
) => { subject: Editable; update: Update };

function newId({ pendulums }: Scenario): number {
  const taken = new Set(pendulums.map(({ id }) => id));
  let id = 0;
  while (taken.has(id)) id++;
  return id;
}

function newName(scenario: Scenario, noun: Noun, stem: string = noun): string {
  const taken = new Set(itemsOf(scenario, noun).map(({ id }) => id));
  let number = 0;
  while (taken.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

const parentOf = ({ pendulums }: Scenario, { parent }: Pendulum) => pendulums.find(({ id }) => id === parent);

function topOf(scenario: Scenario, pendulum: Pendulum): Pendulum {
  const parent = parentOf(scenario, pendulum);
  return parent ? topOf(scenario, parent) : pendulum;
}

/** Of its bob, with everything hanging straight down. */
function restingPlaceOf(scenario: Scenario, pendulum: Pendulum): Vector {
  const parent = parentOf(scenario, pendulum);
  const shiftCm = scenario.carts.find(({ id }) => id === pendulum.cart)?.position ?? 0;
  const { x, y } = parent ? restingPlaceOf(scenario, parent) : { x: pendulum.pivotX + shiftCm, y: pendulum.pivotY };
  return { x, y: y - pendulum.length };
}

function firstFree<Place>(placeAt: (turn: number) => Place, isTaken: (place: Place) => boolean): Place {
  let turn = 0;
  while (isTaken(placeAt(turn))) turn++;
  return placeAt(turn);
}

function required(selected: Pendulum | undefined, what: string): Pendulum {
  if (!selected) throw new Error(`${what} needs a pendulum; add one first.`);
  return selected;
}

export const ADDITIONS: Record<'link' | 'arm' | Noun, Addition> = {
  pendulum(scenario, _selected, picked) {
    const id = newId(scenario);
    const subject = { noun: 'pendulum', id } as const;
    const tops = scenario.pendulums.filter(({ parent }) => parent === undefined);
    const rails = scenario.carts.filter((cart) => !isArm(cart));
    const wanted =
      rails.find((cart) => picked?.noun === 'cart' && picked.id === cart.id) ??
      rails.find((cart) => !tops.some((top) => top.cart === cart.id));
    const neighbour = tops
      .filter(({ cart }) => !wanted || cart === wanted.id)
      .sort((p, q) => restingPlaceOf(scenario, p).x - restingPlaceOf(scenario, q).x)
      .at(-1);
    // A fixed pivot on a cart's rail would look as though it rode the cart.
    const cart = (wanted ?? rails.find((rail) => rail.id === neighbour?.cart))?.id;
    const place = neighbour
      ? {
          pivotX: Math.round(neighbour.pivotX) + GAP_CM,
          pivotY: neighbour.pivotY,
          length: neighbour.length,
          gravity: neighbour.gravity,
        }
      : wanted && { pivotX: 0 };
    return { subject, update: { pendulums: [tellingNothing({ id, ...place, ...(cart !== undefined && { cart }) })] } };
  },
  link(scenario, selected) {
    const [id, { id: parent, length, angle: parentRad, gravity }] = [newId(scenario), required(selected, 'A link')];
    const siblings = scenario.pendulums.filter((each) => each.parent === parent);
    const angle = siblings.length > 0 ? Math.max(...siblings.map((each) => each.angle)) + FAN_RAD : parentRad;
    return {
      subject: { noun: 'pendulum', id },
      update: { pendulums: [tellingNothing({ id, parent, length, angle, gravity })] },
    };
  },
  cart(scenario, selected) {
    const [id, top] = [newName(scenario, 'cart'), selected && topOf(scenario, selected)];
    const subject = { noun: 'cart', id } as const;
    if (top && top.cart === undefined)
      return { subject, update: { carts: [{ id, mass: 1 }], pendulums: [{ id: top.id, cart: id }] } };
    const takenCm = [
      ...scenario.carts.map(({ position }) => position),
      ...scenario.pendulums.map((each) => restingPlaceOf(scenario, each).x),
    ];
    const position = takenCm.length > 0 ? Math.round(takenCm.reduce((p, q) => Math.max(p, q))) + CART_GAP_CM : 0;
    return { subject, update: { carts: [{ id, mass: 1, position }] } };
  },
  arm(scenario, selected) {
    const [id, top] = [newName(scenario, 'cart', 'arm'), selected && topOf(scenario, selected)];
    const rider = top && top.cart === undefined ? top : pendulumWith(newId(scenario), {});
    const armLength = Number((ARM_SHARE * rider.length).toPrecision(2));
    // As much as the pendulum would add at the tip, so that each is seen to move the other.
    const inertia = Number(((rider.mass + rider.rodMass) * (armLength / CM_PER_METRE) ** 2).toPrecision(2));
    return {
      subject: { noun: 'cart', id },
      update: { carts: [{ id, armLength, inertia }], pendulums: [{ id: rider.id, cart: id, pivotX: 0 }] },
    };
  },
  spring(scenario, selected) {
    const [id, pendulum] = [newName(scenario, 'spring'), required(selected, 'A spring')];
    const place = restingPlaceOf(scenario, pendulum);
    const isTied = ({ id: other }: Pendulum) =>
      scenario.springs.some((spring) => [pendulum.id, other].every((end) => pendulumsOfSpring(spring).includes(end)));
    const nearest = scenario.pendulums
      .map((other) => ({ other, gapCm: Math.abs(restingPlaceOf(scenario, other).x - place.x) }))
      .filter(({ other, gapCm }) => gapCm > 0 && !isTied(other))
      .sort((p, q) => p.gapCm - q.gapCm)
      .at(0);
    // To the right, to the left, and then in a fan above those.
    const anchorAt = (turn: number) => ({
      x: place.x + (-1) ** turn * pendulum.length,
      y: place.y + Math.floor(turn / 2) * STEP_SHARE * pendulum.length,
    });
    const isTaken = (at: Vector) =>
      scenario.springs.some(({ anchor }) => anchor && distance(anchor, at) < CLEAR_SHARE * pendulum.length);
    const end = nearest ? { otherPendulum: nearest.other.id } : { anchor: firstFree(anchorAt, isTaken) };
    return {
      subject: { noun: 'spring', id },
      update: { springs: [{ id, pendulum: pendulum.id, stiffness: SPRING_N_PER_M, ...end }] },
    };
  },
  obstacle(scenario, selected = pendulumWith(0, {})) {
    const [id, { x, y }] = [newName(scenario, 'obstacle'), restingPlaceOf(scenario, selected)];
    // On the side that the bob does not start from, then on the other, and then further out.
    const way = selected.angle > 0 ? -1 : 1;
    const placeAt = (turn: number) =>
      x + way * (-1) ** turn * (1 + Math.floor(turn / 2)) * STEP_SHARE * selected.length;
    const bobX = x + selected.length * Math.sin(selected.angle);
    const takenXs = [bobX, ...scenario.obstacles.flatMap(({ vertices }) => vertices.map((corner) => corner.x))];
    const wallX = firstFree(placeAt, (at) =>
      takenXs.some((taken) => Math.abs(taken - at) < CLEAR_SHARE * selected.length),
    );
    const vertices = [-0.1, 0.3].map((share) => ({ x: wallX, y: y + share * selected.length }));
    return { subject: { noun: 'obstacle', id }, update: { obstacles: [{ id, vertices, radius: 1 }] } };
  },
  peg(scenario, selected) {
    const { id: pendulum, pivotX, pivotY, length, parent, cart } = required(selected, 'A peg');
    if ((parent ?? cart) !== undefined)
      throw new Error('A peg catches only a string that hangs from a fixed pivot; pick such a pendulum.');
    // Each further one goes halfway down what the last has left.
    const above = (scenario.pegs ?? []).filter(({ x, y }) => x === pivotX && y < pivotY && y > pivotY - length);
    const lowestY = Math.min(pivotY, ...above.map(({ y }) => y));
    const [id, y] = [newName(scenario, 'peg'), lowestY - PEG_SHARE * (lowestY - pivotY + length)];
    return {
      subject: { noun: 'peg', id },
      update: { pegs: [{ id, x: pivotX, y }], pendulums: [{ id: pendulum, string: true }] },
    };
  },
  force(scenario, selected, picked) {
    const id = newName(scenario, 'force');
    const body = picked?.noun === 'cart' ? { cart: picked.id } : { pendulum: required(selected, 'A force').id };
    return {
      subject: { noun: 'force', id },
      update: { forces: [{ id, ...body, [inputsOn(scenario, body)[0]]: '0' }] },
    };
  },
};

/** What hangs from a pendulum goes with it, and so do its springs. A cart's pendulums stay, on fixed pivots. A body's forces go. */
export function removal({ pendulums, springs, forces = [] }: Scenario, subject: Editable): Update {
  const removalOfForcesOn = (bodies: (number | string)[]) =>
    removalOf(
      'force',
      forces.filter((force) => bodies.includes(bodyOfForce(force))).map(({ id }) => id),
    );
  if (subject.noun === 'cart') {
    const unset = pendulums.filter(({ cart }) => cart === subject.id).map(({ id }) => `${id}.cart`);
    return { ...removalOf('cart', [subject.id]), ...removalOfForcesOn([subject.id]), unset };
  }
  if (subject.noun !== 'pendulum') return removalOf(subject.noun, [subject.id]);
  const ids = new Set([subject.id]);
  for (const above of ids) for (const { id, parent } of pendulums) if (parent === above) ids.add(id);
  const tied = springs.filter((spring) => pendulumsOfSpring(spring).some((id) => ids.has(id)));
  return joined([
    removalOf('pendulum', [...ids]),
    removalOfForcesOn([...ids]),
    removalOf(
      'spring',
      tied.map(({ id }) => id),
    ),
  ]);
}
