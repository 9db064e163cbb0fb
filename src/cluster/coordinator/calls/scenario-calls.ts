import * as z from 'zod';
import { editedScenario } from '../../../core/engine/live-scenario-edit.js';
import { overlapWarningsAhead } from '../../../core/engine/reports/encounter-reports.js';
import { itemsInScenario, itemsInSimulation } from '../../../core/engine/limits/scene-size.js';
import { emptyScenario, withoutEmptyParts, type Scenario } from '../../../core/model/scenario.js';
import { itemsInForces } from '../../../core/model/force.js';
import { COST, foresee } from '../../../core/basics/work-budget.js';
import { flag, shortened } from '../../../core/scenario/input-checks.js';
import { Resolver } from '../../../core/scenario/fill-defaults.js';
import { identifiedPendulumSchema, pendulumId, scenarioSchema } from '../../../core/scenario/schema.js';
import { resolveUpdate, updateFields } from '../../../core/scenario/partial-update.js';
import {
  acceptedWithSliders,
  problemsOfScenario,
  problemsOfSimulation,
} from '../../../core/scenario/scenario-problems.js';
import { momentOfLoading } from '../history/past-reader.js';
import { applyWithWarnings, atOnce, defineCall, defineRead, inTurn } from './define-call.js';
import { requestId } from './shared-request-fields.js';
import { requireRoom } from './capacity-check.js';
import {
  pageOfLists,
  partsOfBody,
  partsOfEvent,
  partsOfForce,
  partsOfText,
  RECENT_PAGE_FIELDS,
} from './list-paging.js';
import { withLiveSliders } from '../../../core/scenario/presentation/sliders.js';

function pageOfScenario(scenario: Scenario, pageToken?: string): { scenario: Scenario; nextPageToken?: string } {
  const { pendulums, obstacles, events, carts, springs, pegs = [], forces = [] } = scenario;
  const { cut, nextPageToken } = pageOfLists(pageToken, [
    pendulums.map((pendulum) => pendulum.vertices.length + partsOfText(pendulum.cart) + partsOfBody(pendulum)),
    obstacles.map(({ vertices }) => vertices.length),
    events.map(partsOfEvent),
    carts.map((cart) => partsOfText(cart.id) + partsOfBody(cart)),
    springs.map(({ id }) => partsOfText(id)),
    pegs.map(({ id }) => partsOfText(id)),
    forces.map(partsOfForce),
  ]);
  const lists = {
    pendulums: cut(pendulums, 0),
    obstacles: cut(obstacles, 1),
    events: cut(events, 2),
    carts: cut(carts, 3),
    springs: cut(springs, 4),
    pegs: cut(pegs, 5),
    forces: cut(forces, 6),
  };
  return { scenario: withoutEmptyParts({ ...scenario, ...lists }), nextPageToken };
}

export const SCENARIO_CALLS = {
  CreateSimulation: defineCall(
    { need: 'cluster', creates: 'simulation' },
    { requestId, scenario: scenarioSchema.optional(), durable: flag.optional() },
    (request, context) => {
      const { simulations, name, method, creation: briefing } = context;
      const { simulation, warnings } = acceptedWithSliders(request.scenario ?? {});
      if (!simulations.find(name)?.history.receipts.has(method, request.requestId)) {
        const creation = { name, isDurable: request.durable ?? true, briefing };
        simulations.create(creation, momentOfLoading(simulation), ({ history }) =>
          history.receipts.once(method, request.requestId, () => ({})),
        );
      }
      return { warnings, state: context.runner.state() };
    },
  ),

  LoadScenario: defineCall(
    { need: 'control', replacesAll: true },
    { requestId, scenario: scenarioSchema },
    (request, context) => {
      // First, since a scenario that is refused must leave a damaged simulation as it is.
      const { scenario, simulation, warnings } = acceptedWithSliders(request.scenario);
      if (context.creation) context.simulations.renewDefault(context.creation);
      return atOnce(context, (runner) => {
        requireRoom(context, itemsInScenario(scenario), itemsInSimulation(runner.history.simulation));
        runner.abandonRun();
        runner.executor.apply({ type: 'load', scenario }, simulation);
        return { warnings };
      });
    },
  ),

  Clear: defineCall({ need: 'control', replacesAll: true }, { requestId }, (_, context) => {
    if (context.creation) context.simulations.renewDefault(context.creation);
    return atOnce(context, (runner) => {
      runner.abandonRun();
      runner.executor.apply({ type: 'load', scenario: emptyScenario() });
      return {};
    });
  }),

  GetScenario: defineRead({ pageToken: RECENT_PAGE_FIELDS.pageToken }, ({ pageToken }, { runner }) =>
    pageOfScenario(withLiveSliders(runner.history.simulation.scenario), pageToken),
  ),

  Validate: defineCall(
    { need: 'read', needsNoSimulationWith: 'scenario' },
    { scenario: z.unknown().optional() },
    ({ scenario }, context) => {
      const { errors, warnings } =
        scenario === undefined ? problemsOfSimulation(context.runner.history.simulation) : problemsOfScenario(scenario);
      return { valid: errors.length === 0, errors: shortened(errors), warnings };
    },
  ),

  ConfigurePendulum: defineCall('control', { requestId, pendulum: identifiedPendulumSchema }, (request, context) =>
    inTurn(context, (runner) => {
      const { scenario, world } = runner.history.simulation;
      const resolver = new Resolver(scenario.defaults);
      const pendulum = resolver.accept(resolver.pendulum(request.pendulum, 'pendulum'));
      if (world.bodies.slotOf(pendulum.id) === undefined) requireRoom(context, 1 + pendulum.vertices.length);
      const runWarnings = applyWithWarnings(runner, { type: 'configure', pendulum });
      const warnings = [...resolver.warnings, ...runWarnings, ...overlapWarningsAhead(world)];
      return { warnings, instanceId: context.services.cluster.ownerOf(pendulum.id) };
    }),
  ),

  UpdateScenario: defineCall('control', { requestId, ...updateFields }, (request, context) =>
    inTurn(context, (runner) => {
      const { scenario, world } = runner.history.simulation;
      foresee(
        COST.item * (itemsInScenario(scenario) + (request.pendulums?.length ?? 0) + (request.springs?.length ?? 0)),
      );
      foresee(COST.item * itemsInForces(request.forces));
      const { edit, warnings } = resolveUpdate(scenario, request);
      requireRoom(context, itemsInScenario(editedScenario(scenario, edit)), itemsInScenario(scenario));
      const runWarnings = applyWithWarnings(runner, { type: 'edit', ...edit });
      return { warnings: shortened([...warnings, ...runWarnings, ...overlapWarningsAhead(world)]) };
    }),
  ),

  RemovePendulum: defineCall('control', { requestId, id: pendulumId }, ({ id }, context) =>
    inTurn(context, (runner) => {
      runner.executor.apply({ type: 'remove', id });
      return {};
    }),
  ),
};
