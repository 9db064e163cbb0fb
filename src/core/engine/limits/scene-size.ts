// How much a scenario or a simulation holds. Its memory, and the time to store it, grow with these counts.
import { PendulumError } from '../../basics/errors.js';
import { LIMITS } from '../../basics/limits.js';
import { forcesAddedBy } from '../../model/event-kinds.js';
import { itemsInForces } from '../../model/force.js';
import { vertexCountOf, type Event, type Scenario } from '../../model/scenario.js';
import type { Simulation } from '../simulation.js';

export const verticesInEvents = (events: readonly Event[]): number =>
  events.reduce((count, event) => count + vertexCountOf(event), 0);

/** A scenario is replaced, never changed, and every call that adds something asks for each simulation's count. */
const vertexCounts = new WeakMap<Scenario, number>();

export function verticesInScenario(scenario: Scenario): number {
  const { pendulums, obstacles, events } = scenario;
  const count =
    vertexCounts.get(scenario) ??
    [...pendulums, ...obstacles].reduce((sum, { vertices }) => sum + vertices.length, verticesInEvents(events));
  vertexCounts.set(scenario, count);
  return count;
}

/** A shape that is gone from the run is still held by the scenario, for a reset. */
export function verticesInSimulation({ world, events, scenario }: Simulation): number {
  const inWorld = world.bodies.vertexCount + events.vertexCount;
  return Math.max(inWorld, verticesInScenario(scenario));
}

export function requireVertices(count: number): void {
  if (count <= LIMITS.totalVertices) return;
  throw new PendulumError(
    'RESOURCE_EXHAUSTED',
    `the shapes of all bodies and events would have ${count} vertices; at most ${LIMITS.totalVertices} are allowed in one simulation`,
  );
}

/** A cart is a part, and takes slots for itself and its two stops. */
const ITEMS_PER_CART = 4;

function thingsIn({ pendulums, obstacles, carts, springs, pegs = [] }: Scenario): number {
  return pendulums.length + obstacles.length + ITEMS_PER_CART * carts.length + springs.length + pegs.length;
}

const formulaCounts = new WeakMap<Scenario, number>();

function itemsInFormulasOf(scenario: Scenario): number {
  const count =
    formulaCounts.get(scenario) ?? itemsInForces(scenario.forces) + itemsInForces(forcesAddedBy(scenario.events));
  formulaCounts.set(scenario, count);
  return count;
}

/** Its bodies, springs, pegs, formulas, events and vertices together. */
export function itemsInScenario(scenario: Scenario): number {
  return thingsIn(scenario) + scenario.events.length + verticesInScenario(scenario) + itemsInFormulasOf(scenario);
}

/** The same. What is gone from the run is still held by the scenario, for a reset. */
export function itemsInSimulation(simulation: Simulation): number {
  const { world, events, scenario } = simulation;
  return (
    Math.max(world.bodies.slotCount + world.bodies.accessories.size, thingsIn(scenario)) +
    Math.max(events.listedCount, scenario.events.length) +
    Math.max(events.formulaItemCount + itemsInForces(scenario.forces), itemsInFormulasOf(scenario)) +
    verticesInSimulation(simulation)
  );
}
