import { z } from 'zod';
import { overlapWarningsAhead } from '../../engine/encounter-reports.js';
import { Simulation } from '../../engine/simulation.js';
import { itemsInScenario, requireVertices, verticesInScenario } from '../../engine/size.js';
import { requirePace, startingPaceOf } from '../../engine/total-pace.js';
import { PendulumError } from '../../model/errors.js';
import { LISTED } from '../../model/limits.js';
import { emptyScenario, vertexCountOf, type Scenario } from '../../model/scenario.js';
import { eventWarnings } from '../../scenario/event-warnings.js';
import { check, flag, shortened } from '../../scenario/fields.js';
import { Resolver } from '../../scenario/resolver.js';
import { identifiedPendulumSchema, pendulumId, scenarioSchema, type ScenarioFields } from '../../scenario/schema.js';
import { momentOfLoading } from '../simulations.js';
import { atOnce, defineCall, defineRead, inTurn, requestId } from './call.js';
import { RECENT_PAGE_FIELDS, takePage } from './paging.js';

export function accepted(input: ScenarioFields, resolver = new Resolver()): { scenario: Scenario; warnings: string[] } {
  const scenario = resolver.accept(resolver.scenario(input));
  requireVertices(verticesInScenario(scenario));
  requirePace(startingPaceOf(scenario.pendulums));
  const { world } = Simulation.load({ ...scenario, events: [] });
  return { scenario, warnings: shortened([...resolver.warnings, ...overlapWarningsAhead(world)]) };
}

function problemsOfScenario(input: unknown): { errors: string[]; warnings: string[] } {
  const { value, errors } = check(scenarioSchema, input, 'scenario');
  if (errors) return { errors, warnings: [] };
  const resolver = new Resolver();
  try {
    return { errors: [], warnings: accepted(value, resolver).warnings };
  } catch (error) {
    if (!(error instanceof PendulumError)) throw error;
    return {
      errors: resolver.errors.length > 0 ? resolver.errors : [error.message],
      warnings: shortened(resolver.warnings),
    };
  }
}

function problemsOfSimulation({ world, events, scenario, control }: Simulation): {
  errors: string[];
  warnings: string[];
} {
  const { bodies } = world;
  const resolver = new Resolver();
  for (const slot of bodies.pendulumSlots) resolver.pendulum(world.pendulumIn(slot), `pendulum ${bodies.rank[slot]}`);
  const pending = events
    .list(({ record }) => record.status === 'pending')
    .map(({ record }) => ({ name: `event ${record.id}`, event: record.event }));
  const warnings = [
    ...control.warnings,
    ...resolver.warnings,
    ...overlapWarningsAhead(world),
    ...eventWarnings(pending, (id) => bodies.slotOf(id) !== undefined, scenario.maxTime),
  ];
  return { errors: resolver.errors, warnings: shortened(warnings) };
}

/** Its pendulums, obstacles and events page as one list. */
function pageOfScenario(scenario: Scenario, from: number): { scenario: Scenario; nextPageToken?: string } {
  const { pendulums, obstacles, events } = scenario;
  const vertexCounts = [
    ...[...pendulums, ...obstacles].map(({ vertices }) => vertices.length),
    ...events.map(vertexCountOf),
  ];
  const to = from + takePage(vertexCounts.slice(from), LISTED.page, (count) => count).items.length;
  const part = <Item>(list: Item[], offset: number): Item[] =>
    list.slice(Math.max(0, from - offset), Math.max(0, to - offset));
  return {
    scenario: {
      ...scenario,
      pendulums: part(pendulums, 0),
      obstacles: part(obstacles, pendulums.length),
      events: part(events, pendulums.length + obstacles.length),
    },
    nextPageToken: to < vertexCounts.length ? String(to) : undefined,
  };
}

export const SCENARIO_CALLS = {
  CreateSimulation: defineCall(
    { requestId, scenario: scenarioSchema.optional(), durable: flag.optional() },
    (request, context) => {
      const { simulations, name, method } = context;
      const { scenario, warnings } = accepted(request.scenario ?? {});
      if (!simulations.find(name)?.history.receipts.has(method, request.requestId)) {
        simulations.create(name, request.durable ?? true, momentOfLoading(scenario), ({ history }) =>
          history.receipts.once(method, request.requestId, () => ({})),
        );
      }
      return { warnings, state: context.runner.state() };
    },
  ),

  ListSimulations: defineCall({}, (_, { simulations }) => {
    const states = simulations.all().map((runner) => ({ ...runner.state({ limit: 0 }), warnings: [] }));
    return { simulations: states.sort((p, q) => (p.simulation < q.simulation ? -1 : 1)) };
  }),

  DeleteSimulation: defineCall({ requestId }, (request, { simulations, name }) => {
    simulations.delete(name, request.requestId);
    return {};
  }),

  LoadScenario: defineCall({ requestId, scenario: scenarioSchema }, (request, context) =>
    atOnce(context, (runner) => {
      const { scenario, warnings } = accepted(request.scenario);
      context.simulations.requireRoom(itemsInScenario(scenario), runner.history.simulation);
      runner.abandonRun();
      runner.desk.apply({ type: 'load', scenario });
      return { warnings };
    }),
  ),

  Clear: defineCall({ requestId }, (_, context) =>
    atOnce(context, (runner) => {
      runner.abandonRun();
      runner.desk.apply({ type: 'load', scenario: emptyScenario() });
      return {};
    }),
  ),

  GetScenario: defineRead({ pageToken: RECENT_PAGE_FIELDS.pageToken }, ({ pageToken }, { runner }) =>
    pageOfScenario(runner.history.simulation.scenario, Number(pageToken ?? 0)),
  ),

  Validate: defineCall({ scenario: z.unknown().optional() }, ({ scenario }, context) => {
    const { errors, warnings } =
      scenario === undefined ? problemsOfSimulation(context.runner.history.simulation) : problemsOfScenario(scenario);
    return { valid: errors.length === 0, errors: shortened(errors), warnings };
  }),

  ConfigurePendulum: defineCall({ requestId, pendulum: identifiedPendulumSchema }, (request, context) =>
    inTurn(context, (runner) => {
      const { scenario, control, world } = runner.history.simulation;
      const resolver = new Resolver(scenario.defaults);
      const pendulum = resolver.accept(resolver.pendulum(request.pendulum, 'pendulum'));
      if (world.bodies.slotOf(pendulum.id) === undefined) context.simulations.requireRoom(1 + pendulum.vertices.length);
      const earlierCount = control.warnings.length;
      runner.desk.apply({ type: 'configure', pendulum });
      const warnings = [...resolver.warnings, ...control.warnings.slice(earlierCount), ...overlapWarningsAhead(world)];
      return { warnings, instanceId: context.services.pool.ownerOf(pendulum.id) };
    }),
  ),

  RemovePendulum: defineCall({ requestId, id: pendulumId }, ({ id }, context) =>
    inTurn(context, (runner) => {
      runner.desk.apply({ type: 'remove', id });
      return {};
    }),
  ),
};
