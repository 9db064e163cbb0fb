// An edit of the scenario that the run takes up at once. What it does not name stays as it is, in both.
import { cartOfAccessory, accessoryOfCart, springOfAccessory } from '../dynamics/bodies/cart-and-spring-records.js';
import { badInput, refusal } from '../basics/errors.js';
import { LIMITS } from '../basics/limits.js';
import type { Action, Subject } from '../model/event-kinds.js';
import { describeSubject } from '../model/event-kinds.js';
import { isArm } from '../model/cart-fields.js';
import { leavesOfForce, type Parameters } from '../model/force.js';
import { problemOfSpring } from '../model/linkage/body-problems.js';
import { problemOfCartChange } from '../model/linkage/event-refusals.js';
import { jointsAround, problemOfJoints } from '../model/linkage/limit-problems.js';
import { withoutEmptyParts } from '../model/scenario.js';
import type { Cart, Force, Obstacle, Peg, Pendulum, Scenario, Spring } from '../model/scenario.js';
import { completedPendulum } from '../model/complete-stored-fields.js';
import { present } from '../basics/without-undefined.js';
import { secondsOf } from '../basics/time.js';
import { act } from './event-actions.js';
import { changedCart } from './keep-wave-phase.js';
import { watchingLength } from './reports/hoist-imitation.js';
import type { Simulation } from './simulation.js';
import { cartIn, accessoryIn, forcesAmong, sceneOf, springIn } from './find-in-world.js';
import type { World } from './world.js';
import { READING_FIELDS } from '../model/part-fields.js';
import { setParameters, setPegs } from './edit-forces-and-pegs.js';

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
  /** A journal may be older than these three, and than their removals. */
  pegs?: Changed<Peg>[];
  forces?: Changed<Force>[];
  parameters?: Parameters;
  removed: {
    pendulums: number[];
    carts: string[];
    springs: string[];
    obstacles: string[];
    pegs?: string[];
    forces?: string[];
    parameters?: string[];
  };
  maxTime?: number;
}

/** A new value for any of these puts the body back to its start. */
const STARTS = {
  pendulum: ['angle', 'angularVelocity', 'stretch', 'stretchVelocity', ...READING_FIELDS],
  cart: ['position', 'velocity', 'angle', 'angularVelocity', ...READING_FIELDS],
};

function edited<Item extends { id: number | string }>(
  items: readonly Item[] = [],
  changes: Changed<Item>[] = [],
  removedIds: Item['id'][] = [],
): Item[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  for (const id of removedIds) byId.delete(id);
  for (const { item } of changes) byId.set(item.id, item);
  return [...byId.values()];
}

const without = (parameters: Parameters, names: string[] = []): Parameters =>
  Object.fromEntries(Object.entries(parameters).filter(([name]) => !names.includes(name)));

function requireFollowing(problem: string | undefined): void {
  if (problem) throw refusal(`the run cannot follow that edit: ${problem}; Reset it first`);
}

export function editedScenario(
  scenario: Scenario,
  { pendulums, carts, springs, obstacles, pegs, forces, parameters, removed, maxTime }: Edit,
): Scenario {
  const completed = pendulums.map(({ item }) => ({ item: completedPendulum(item) }));
  return withoutEmptyParts({
    ...scenario,
    maxTime: maxTime ?? scenario.maxTime,
    pendulums: edited(scenario.pendulums, completed, removed.pendulums),
    carts: edited(scenario.carts, carts, removed.carts),
    springs: edited(scenario.springs, springs, removed.springs),
    obstacles: edited(scenario.obstacles, obstacles, removed.obstacles),
    pegs: edited(scenario.pegs, pegs, removed.pegs),
    forces: edited(scenario.forces, forces, removed.forces),
    parameters: without({ ...scenario.parameters, ...parameters }, removed.parameters),
  });
}

/** Whether it does more than move the end. */
export function changesScene(edit: Edit): boolean {
  const { pendulums, carts, springs, obstacles, pegs = [], forces = [], parameters = {}, removed } = edit;
  const lists = [pendulums, carts, springs, obstacles, pegs, forces, Object.keys(parameters)];
  return [...lists, ...Object.values<unknown[] | undefined>(removed)].some((list) => list && list.length > 0);
}

/** Throws, with the simulation half changed, if events have made the run such that it cannot follow. */
export function applyEdit(simulation: Simulation, edit: Edit): void {
  const { world, loop, scenario: before } = simulation;
  const after = editedScenario(before, edit);
  const { pendulums, carts, springs, obstacles, forces = [], removed } = edit;
  const inRun = (subject: Subject) => sceneOf(world).has(subject);
  // Limits are checked at the end, since a parent and its child may be moved together.
  const joints = () =>
    jointsAround(
      pendulums.map(({ item }) => item.id),
      sceneOf(world),
    );
  const jointsBefore = joints();
  const carryOut = (action: Action): void => {
    requireFollowing(act(world, action, { checksLimits: false }));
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
  const newForces = forces.flatMap(({ item, fields }) =>
    !fields || inRun({ noun: 'force', id: item.id }) ? item : [],
  );

  for (const id of [...(removed.forces ?? []), ...replacedIds(forces)])
    if (inRun({ noun: 'force', id })) carryOut({ removeForce: { force: id } });
  changeParameters(world, edit);
  for (const id of [...removed.springs, ...replacedIds(springs)])
    if (inRun({ noun: 'spring', id })) carryOut({ removeSpring: { spring: id } });
  const lifted = springsToLift(world, after, edit);
  for (const { id } of lifted) carryOut({ removeSpring: { spring: id } });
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
    const isHoisted = isRestarted && world.pendulumIn(slot).hoistSpeed !== undefined;
    if (isHoisted) Object.assign(values, { length: item.length, hoistSpeed: item.hoistSpeed });
    loop.puttingBack(isRestarted ? [item.id] : [], () => {
      const watchedId = !isRestarted && fields.includes('length') ? item.id : undefined;
      watchingLength(simulation, watchedId, () => carryOut({ set: { ...values, pendulum: item.id } }));
      if (isRestarted) world.putPendulum(world.pendulumIn(slot));
    });
    loop.fit(item);
  }
  for (const id of topDown(before, removed.pendulums, (each) => each).reverse())
    if (inRun({ noun: 'pendulum', id })) carryOut({ removePendulum: { pendulum: id } });
  for (const id of removed.carts) if (inRun({ noun: 'cart', id })) carryOut({ removeCart: { cart: id } });
  for (const addSpring of [...lifted, ...newSprings]) carryOut({ addSpring });
  for (const addObstacle of newObstacles) carryOut({ addObstacle });
  for (const addForce of newForces) carryOut({ addForce });
  changePegs(world, edit);
  requireFollowing(problemOfJoints(jointsBefore, joints()));

  const nowSeconds = secondsOf(world.now);
  if (after.maxTime !== before.maxTime && after.maxTime > 0 && after.maxTime <= nowSeconds)
    throw badInput(
      `maxTime is ${after.maxTime}, and the run is at ${nowSeconds} s; it must be later, or 0. Or Reset first`,
    );
  simulation.takeScenario(after);
}

/** Pendulums are rehung one at a time, and in between a spring might tie one that is on an arm to one that is not. */
function springsToLift({ bodies }: World, after: Scenario, { pendulums }: Edit): Spring[] {
  const isRehung = ({ fields = [] }: Changed<Pendulum>) => fields.includes('parent') || fields.includes('cart');
  const hasArms = after.carts.some(isArm) || bodies.carriageSlots.some((slot) => bodies.isArm(slot));
  if (!hasArms || pendulums.filter(isRehung).length < 2) return [];
  return [...bodies.accessories.values()].filter(({ kind }) => kind === 'spring').map(springOfAccessory);
}

function changeParameters(world: World, { parameters = {}, removed: { parameters: removed = [] } }: Edit): void {
  for (const force of removed.length > 0 ? forcesAmong(world.bodies.accessories.values()) : []) {
    for (const leaf of leavesOfForce(force)) {
      if (leaf.kind === 'parameter' && removed.includes(leaf.name))
        requireFollowing(`force ${JSON.stringify(force.id)} names the parameter ${leaf.name}`);
    }
  }
  if (removed.length > 0 || Object.entries(parameters).some(([name, value]) => world.parameters[name] !== value))
    setParameters(world, without({ ...world.parameters, ...parameters }, removed));
}

function changePegs(world: World, { pegs = [], removed: { pegs: removed = [] } }: Edit): void {
  if (pegs.length + removed.length === 0) return;
  const inRun = ({ item: { id } }: Changed<Peg>) => sceneOf(world).has({ noun: 'peg', id });
  const taken = pegs.find((change) => !change.fields && inRun(change));
  requireFollowing(taken && `there is already a peg ${JSON.stringify(taken.item.id)}`);
  const after = edited(
    world.bodies.pegs,
    pegs.filter((change) => !change.fields || inRun(change)),
    removed,
  );
  requireFollowing(after.length > LIMITS.pegs ? `there would be more than ${LIMITS.pegs} pegs` : setPegs(world, after));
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
  const problem = problemOfCartChange(before, values, sceneOf(world));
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
