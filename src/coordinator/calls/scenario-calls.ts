import { z } from 'zod';
import { overlapWarningsAhead } from '../../engine/encounter-reports.js';
import { itemsInScenario } from '../../engine/size.js';
import { LISTED } from '../../model/limits.js';
import type { State } from '../../model/reports.js';
import { emptyScenario, vertexCountOf, type Scenario } from '../../model/scenario.js';
import { flag, shortened } from '../../scenario/fields.js';
import { Resolver } from '../../scenario/resolver.js';
import { identifiedPendulumSchema, pendulumId, scenarioSchema } from '../../scenario/schema.js';
import { accepted, problemsOfScenario, problemsOfSimulation } from '../acceptance.js';
import { stateOfDamaged } from '../simulation/simulation-view.js';
import { momentOfLoading } from '../simulation/simulations.js';
import { atOnce, defineCall, defineRead, inTurn, requestId } from './call.js';
import { RECENT_PAGE_FIELDS, takePage } from './paging.js';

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

  ListSimulations: defineCall({}, (_, { simulations, services }) => {
    const states = [
      ...simulations.all().map((runner): State => ({ ...runner.state({ limit: 0 }), warnings: [] })),
      ...[...services.damaged].map(([name, { message }]) => stateOfDamaged(name, message)),
    ];
    return { simulations: states.sort((p, q) => (p.simulation < q.simulation ? -1 : 1)) };
  }),

  DeleteSimulation: defineCall({ requestId }, (request, { simulations, name }) => {
    simulations.delete(name, request.requestId);
    return {};
  }),

  LoadScenario: defineCall({ requestId, scenario: scenarioSchema }, (request, context) => {
    if (context.services.damaged.has(context.name)) {
      // A scenario that is refused must leave it as it is.
      accepted(request.scenario);
      context.simulations.renewIfDamaged(context.name);
    }
    return atOnce(context, (runner) => {
      const { scenario, warnings } = accepted(request.scenario);
      context.simulations.requireRoom(itemsInScenario(scenario), runner.history.simulation);
      runner.abandonRun();
      runner.executor.apply({ type: 'load', scenario });
      return { warnings };
    });
  }),

  Clear: defineCall({ requestId }, (_, context) => {
    context.simulations.renewIfDamaged(context.name);
    return atOnce(context, (runner) => {
      runner.abandonRun();
      runner.executor.apply({ type: 'load', scenario: emptyScenario() });
      return {};
    });
  }),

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
      runner.executor.apply({ type: 'configure', pendulum });
      const warnings = [...resolver.warnings, ...control.warnings.slice(earlierCount), ...overlapWarningsAhead(world)];
      return { warnings, instanceId: context.services.pool.ownerOf(pendulum.id) };
    }),
  ),

  RemovePendulum: defineCall({ requestId, id: pendulumId }, ({ id }, context) =>
    inTurn(context, (runner) => {
      runner.executor.apply({ type: 'remove', id });
      return {};
    }),
  ),
};
