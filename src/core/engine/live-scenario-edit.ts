// An edit of the scenario that the run takes up at once. What it does not name stays as it is, in both.
import { cartOfAccessory, accessoryOfCart } from '../dynamics/bodies/cart-and-spring-records.js';
import { badInput, refusal } from '../basics/errors.js';
import type { Action, Subject } from '../model/event-kinds.js';
import { describeSubject } from '../model/event-kinds.js';
import { problemOfCart, problemOfSpring } from '../model/linkage/body-problems.js';
import type { Cart, Obstacle, Pendulum, Scenario, Spring } from '../model/scenario.js';
import { completedPendulum } from '../model/complete-stored-fields.js';
import { present } from '../basics/without-undefined.js';
import { secondsOf } from '../basics/time.js';
import { act } from './event-actions.js';
import { changedCart } from './keep-shake-phase.js';
import type { Simulation } from './simulation.js';
import { cartIn, accessoryIn, sceneOf, springIn } from './find-in-world.js';
import type { World } from './world.js';
import { changedBody, READING_FIELDS } from '../model/part-fields.js';

/** The item as the scenario is to have it. With no `fields` it is new. */
export interface Changed<Item> {
  item: Item;
  fields?: string[];
}

export interface Edit {
  pendulums: Changed<Pendulum>[];
  carts: Changed<Cart>[];
  springs: Changed<Spring>[];
  obstacles: Changed<Obstacle>[];
  removed: { pendulums: number[]; carts: string[]; springs: string[]; obstacles: string[] };
  maxTime?: number;
}

/** A new value for any of these puts the body back to its start. */
const STARTS = {
  pendulum: ['angle', 'angularVelocity', ...READING_FIELDS],
  cart: ['position', 'velocity', ...READING_FIELDS],
};

function edited<Item extends { id: number | string }>(
  items: Item[],
  changes: Changed<Item>[],
  removedIds: Item['id'][],
): Item[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const id of removedIds) byId.delete(id);
  for (const { item } of changes) byId.set(item.id, item);
  return [...byId.values()];
}

export function editedScenario(
  scenario: Scenario,
  { pendulums, carts, springs, obstacles, removed, maxTime }: Edit,
): Scenario {
  const completed = pendulums.map(({ item }) => ({ item: completedPendulum(item) }));
  return {
    ...scenario,
    maxTime: maxTime ?? scenario.maxTime,
    pendulums: edited(scenario.pendulums, completed, removed.pendulums),
    carts: edited(scenario.carts, carts, removed.carts),
    springs: edited(scenario.springs, springs, removed.springs),
    obstacles: edited(scenario.obstacles, obstacles, removed.obstacles),
  };
}

/** Throws, with the simulation half changed, if events have made the run such that it cannot follow. */
export function applyEdit(simulation: Simulation, edit: Edit): void {
  const { world, loop, scenario: before } = simulation;
  const after = editedScenario(before, edit);
  const { pendulums, carts, springs, obstacles, removed } = edit;
  const inRun = (subject: Subject) => sceneOf(world).has(subject);
  const carryOut = (action: Action): void => {
    const problem = act(world, action);
    if (problem) throw refusal(`the run cannot follow that edit: ${problem}; Reset it first`);
    loop.follow(action);
  };
  const replacedIds = (changes: Changed<{ id: string }>[]) =>
    changes.flatMap(({ item, fields }) => (fields ? item.id : []));
  // What an event has taken out of the run stays out.
  const newObstacles = obstacles.flatMap(({ item, fields }) =>
    !fields || inRun({ noun: 'obstacle', id: item.id }) ? item : [],
  );
  const newSprings = springs.flatMap(({ item, fields }) =>
    fields ? (changedSpring(world, item, fields) ?? []) : item,
  );

  for (const id of [...removed.springs, ...replacedIds(springs)])
    if (inRun({ noun: 'spring', id })) carryOut({ removeSpring: { spring: id } });
  for (const id of [...removed.obstacles, ...replacedIds(obstacles)])
    if (inRun({ noun: 'obstacle', id })) carryOut({ removeObstacle: { obstacle: id } });
  for (const { item, fields } of carts) {
    if (fields) changeCart(simulation, item, fields);
    else carryOut({ addCart: item });
  }
  for (const { item, fields } of topDown(after, pendulums, ({ item: { id } }) => id)) {
    const slot = world.bodies.slotOf(item.id);
    if (!fields) carryOut({ addPendulum: completedPendulum(item) });
    if (!fields || slot === undefined) continue;
    const { values, isRestarted } = valuesOf(item, fields, STARTS.pendulum);
    loop.puttingBack(isRestarted ? [item.id] : [], () => {
      carryOut({ set: { ...values, pendulum: item.id } });
      if (isRestarted) world.putPendulum(world.pendulumIn(slot));
    });
    loop.fit(item);
  }
  for (const id of topDown(before, removed.pendulums, (each) => each).reverse())
    if (inRun({ noun: 'pendulum', id })) carryOut({ removePendulum: { pendulum: id } });
  for (const id of removed.carts) if (inRun({ noun: 'cart', id })) carryOut({ removeCart: { cart: id } });
  for (const addSpring of newSprings) carryOut({ addSpring });
  for (const addObstacle of newObstacles) carryOut({ addObstacle });

  const nowSeconds = secondsOf(world.now);
  if (after.maxTime !== before.maxTime && after.maxTime > 0 && after.maxTime <= nowSeconds)
    throw badInput(
      `maxTime is ${after.maxTime}, and the run is at ${nowSeconds} s; it must be later, or 0. Or Reset first`,
    );
  simulation.takeScenario(after);
}

function valuesOf<Item extends object>(item: Item, fields: string[], startFields: string[]) {
  const isRestarted = fields.some((field) => startFields.includes(field));
  const names = [...fields, ...(isRestarted ? startFields : [])].filter(
    (name) => name !== 'actuator' && name !== 'sensor',
  );
  return {
    isRestarted,
    values: Object.fromEntries(names.map((name) => [name, item[name as keyof Item]])) as Partial<Item>,
  };
}

/** Nothing, if the run lacks it. */
function changedSpring(world: World, item: Spring, fields: string[]): Spring | undefined {
  const before = springIn(world, item.id);
  const after = before && present({ ...before, ...valuesOf(item, fields, []).values });
  const problem = after && problemOfSpring(after);
  if (problem)
    throw refusal(`as ${describeSubject({ noun: 'spring', id: item.id })} is now, ${problem}; Reset the run first`);
  return after;
}

function changeCart({ world, loop }: Simulation, item: Cart, fields: string[]): void {
  const [before, accessory] = [cartIn(world, item.id), accessoryIn(world, 'cart', item.id)];
  if (!before || !accessory) return;
  const { values, isRestarted } = valuesOf(item, fields, STARTS.cart);
  const problem = problemOfCart(changedBody(before, values));
  if (problem)
    throw refusal(`as ${describeSubject({ noun: 'cart', id: item.id })} is now, ${problem}; Reset the run first`);
  if (isRestarted)
    loop.puttingBack([item.id], () =>
      world.putAccessory(accessoryOfCart(changedCart(cartIn(world, item.id) ?? before, values, world.now))),
    );
  else world.changeAccessory(accessory, (now) => accessoryOfCart(changedCart(cartOfAccessory(now), values, world.now)));
  loop.fit(item);
}

/** Each after what it hangs from in that scenario. */
function topDown<Each>({ pendulums }: Scenario, list: Each[], idOf: (each: Each) => number): Each[] {
  if (list.length < 2) return [...list];
  const parents = new Map(pendulums.map(({ id, parent }) => [id, parent]));
  const depthOf = (id: number | undefined): number => (id === undefined ? 0 : 1 + depthOf(parents.get(id)));
  return list.toSorted((a, b) => depthOf(idOf(a)) - depthOf(idOf(b)));
}
