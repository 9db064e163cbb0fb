import type { Collision } from '../../../core/model/state-types.js';
import { pendulumId, time } from '../../../core/scenario/schema.js';
import { stopRecordOf } from '../simulation/interlock-driver.js';
import { defineCall, defineRead } from './define-call.js';
import { filter } from './shared-request-fields.js';
import { pageOfRecent, pageSizeOf, partsOfText, RECENT_PAGE_FIELDS, takePage } from './list-paging.js';

const COLLISION_FIELDS = {
  fromTime: time.optional(),
  toTime: time.optional(),
  pendulum: pendulumId.optional(),
  ...RECENT_PAGE_FIELDS,
};

export const READ_CALLS = {
  GetState: defineRead({ filter }, (request, { runner }) => ({ state: runner.state(request.filter) })),

  ListCollisions: defineRead(COLLISION_FIELDS, (request, { runner }) => {
    const { fromTime = 0, toTime = Infinity, pendulum: id } = request;
    function* wanted(): Generator<Collision> {
      for (const collision of runner.history.collisions.between(Number(request.pageToken ?? 0))) {
        const { time, pendulum, otherPendulum } = collision;
        if (time >= fromTime && time <= toTime && (id === undefined || id === pendulum || id === otherPendulum))
          yield collision;
      }
    }
    const { items, next } = takePage(wanted(), pageSizeOf(request.pageSize), () => 0);
    return { collisions: items, nextPageToken: next && String(next.number - 1) };
  }),

  ListStops: defineRead(RECENT_PAGE_FIELDS, (request, { runner }) => {
    const { items, nextPageToken } = pageOfRecent(runner.history.stops, request, {
      partsOf: ({ acks, refusedAcks = [] }) =>
        acks.reduce((count, { participant }) => count + partsOfText(participant), acks.length) +
        refusedAcks.reduce((count, { topic, payload, reason }) => count + partsOfText(topic + payload + reason), 0),
    });
    return { stops: items.map(stopRecordOf), nextPageToken };
  }),

  ListInstances: defineCall('read', {}, (_, { runner, services }) => {
    const counts = runner.lookahead.pendulumCounts(runner.history.simulation.world.bodies);
    const { isRunning } = runner.history.simulation.control;
    const instances = services.cluster.view.instances.map(({ id, address, pid, restarts, problem }) => {
      const [configured, isReady] = [counts[id] > 0, problem === undefined];
      return {
        id,
        address,
        pid,
        configured,
        running: isReady && configured && isRunning,
        restarts,
        connected: isReady,
        problem,
        pendulumCount: counts[id],
      };
    });
    return { instances, brokerConnected: services.cluster.view.isBrokerUp };
  }),
};
