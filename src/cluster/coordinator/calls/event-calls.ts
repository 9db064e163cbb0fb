import { compareInstants } from '../../../core/basics/time.js';
import type { ScheduledEvent } from '../../../core/engine/events/event-queue.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import { verticesInEvents } from '../../../core/engine/limits/scene-size.js';
import { sceneOf } from '../../../core/engine/find-in-world.js';
import { LIMITS, LISTED } from '../../../core/basics/limits.js';
import { COST, foresee } from '../../../core/basics/work-budget.js';
import { itemsInForces } from '../../../core/model/force.js';
import { EVENT_STATUSES, type EventRecord } from '../../../core/model/state-types.js';
import { EVENT_KINDS, pendulumOf } from '../../../core/model/scenario.js';
import { eventWarnings } from '../../../core/scenario/warnings/event-warnings.js';
import { listOf, oneOf, shortened, wholeNumberIn } from '../../../core/scenario/input-checks.js';
import { Resolver } from '../../../core/scenario/fill-defaults.js';
import { eventSchema, pendulumId, time } from '../../../core/scenario/schema.js';
import { applyWithWarnings, defineCall, defineRead } from './define-call.js';
import { requestId } from './shared-request-fields.js';
import { requireRoom } from './capacity-check.js';
import { pageSize, pageSizeOf, pageTokenLike, partsOfEvent, partsOfText, takePage } from './list-paging.js';

/** An event's place in the order of running, which stays good when others are added or finish. */
function tokenOf({ at, record }: ScheduledEvent): string {
  return [at.tick, at.thirds, record.event.priority, record.id].join('/');
}

function isAtOrAfter(token: string): (event: ScheduledEvent) => boolean {
  if (token === '') return () => true;
  const [tick, thirds, priority, id] = token.split('/').map(Number);
  return ({ at, record }) =>
    (compareInstants(at, { tick, thirds }) || priority - record.event.priority || record.id - id) >= 0;
}

function partsOfRecord({ record: { event, reason } }: ScheduledEvent): number {
  return partsOfEvent(event) + partsOfText(reason);
}

/** About the events from `firstId` on. The others matter only for what they add, remove or reshape. */
function warningsFor({ events, world, scenario }: Simulation, firstId: number): string[] {
  const added = Array.from(
    { length: events.latestId + 1 - firstId },
    (_, index) => events.get(firstId + index)?.record,
  );
  const pending = added.flatMap((record, index) =>
    record?.status === 'pending' ? { name: `events[${index}]`, event: record.event } : [],
  );
  const earlier = events.pendingSceneChanges().flatMap(({ id, event }) => (id < firstId ? { event } : []));
  return eventWarnings([...earlier, ...pending], sceneOf(world), scenario.maxTime);
}

const LIST_FIELDS = {
  status: oneOf(EVENT_STATUSES).optional(),
  kind: oneOf(EVENT_KINDS).optional(),
  pendulum: pendulumId.optional(),
  fromTime: time.optional(),
  toTime: time.optional(),
  pageSize,
  pageToken: pageTokenLike(/^(\d+\/[\d.e-]+\/-?\d+\/\d+)?$/),
};

export const EVENT_CALLS = {
  AddEvents: defineCall(
    'control',
    { requestId, events: listOf(eventSchema, LIMITS.pendingEvents).optional() },
    (request, context) => {
      const { runner } = context;
      const { history } = runner;
      return runner.inTurn(context.signal, () => {
        const { firstId, count, lineage, warnings } = context.once(() => {
          const { scenario, events } = history.simulation;
          const formulaItemCount = itemsInForces(request.events?.flatMap(({ addForce }) => addForce ?? []));
          foresee(COST.item * formulaItemCount);
          const resolver = new Resolver(scenario.defaults);
          const added = resolver.accept(resolver.events(request.events ?? []));
          requireRoom(context, added.length + verticesInEvents(added) + formulaItemCount);
          const firstId = events.latestId + 1;
          const runWarnings = applyWithWarnings(runner, { type: 'add-events', events: added });
          const warnings = shortened([
            ...resolver.warnings,
            ...runWarnings,
            ...warningsFor(history.simulation, firstId),
          ]);
          return { firstId, count: added.length, lineage: history.head.lineage, warnings };
        });
        const ids = Array.from({ length: count }, (_, index) => firstId + index);
        const listedIds = lineage === history.head.lineage ? ids.slice(0, LISTED.events) : [];
        return {
          ids,
          events: listedIds.flatMap((id) => history.simulation.events.get(id)?.record ?? []),
          state: runner.state(count > LISTED.idsBesidePendulums ? { limit: 0 } : {}),
          warnings,
        };
      });
    },
  ),

  CancelEvent: defineCall('control', { requestId, id: wholeNumberIn(1, 2 ** 32 - 1) }, ({ id }, context) => {
    const { runner } = context;
    return runner.inTurn(context.signal, () =>
      context.once(() => {
        runner.executor.apply({ type: 'cancel-event', id });
        return { event: runner.history.simulation.events.get(id)?.record };
      }),
    );
  }),

  ListEvents: defineRead(LIST_FIELDS, (request, { runner }): { events: EventRecord[]; nextPageToken?: string } => {
    const { status, kind, pendulum, fromTime = 0, toTime = Infinity } = request;
    const isOnPage = isAtOrAfter(request.pageToken ?? '');
    const { events } = runner.history.simulation;
    function* found(): Generator<ScheduledEvent> {
      for (const scheduled of events.listFrom((one) => one.record.event.time >= fromTime && isOnPage(one))) {
        const { record } = scheduled;
        if (record.event.time > toTime) return;
        const isOfPendulum = pendulum === undefined || pendulumOf(record.event) === pendulum;
        if (isOfPendulum && record.status === (status ?? record.status) && record.kind === (kind ?? record.kind))
          yield scheduled;
      }
    }
    const { items, next } = takePage(found(), pageSizeOf(request.pageSize), partsOfRecord);
    return { events: items.map(({ record }) => record), nextPageToken: next && tokenOf(next) };
  }),
};
