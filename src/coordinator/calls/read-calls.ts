import { pendulumId, time } from '../../scenario/schema.js';
import { stopRecordOf } from '../simulation/interlock-driver.js';
import { defineCall, defineRead, filter } from './call.js';
import { pageOfRecent, partsOfText, RECENT_PAGE_FIELDS } from './paging.js';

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
    const { items, nextPageToken } = pageOfRecent(runner.history.collisions, request, {
      isWanted: ({ time, pendulum, otherPendulum }) =>
        time >= fromTime && time <= toTime && (id === undefined || id === pendulum || id === otherPendulum),
    });
    return { collisions: items, nextPageToken };
  }),

  ListStops: defineRead(RECENT_PAGE_FIELDS, (request, { runner }) => {
    const { items, nextPageToken } = pageOfRecent(runner.history.stops, request, {
      partsOf: ({ acks }) => acks.reduce((count, { participant }) => count + partsOfText(participant), acks.length),
    });
    return { stops: items.map(stopRecordOf), nextPageToken };
  }),

  GetMetrics: defineCall({}, async (_, context) => ({ text: await context.services.metrics.text(context) })),

  ListInstances: defineCall({}, (_, { runner, services }) => {
    const counts = runner.pendulumCounts();
    const { isRunning } = runner.history.simulation.control;
    const instances = services.pool.peers.map(({ id, address, pid, restarts, isReady, problem }) => {
      const configured = counts[id] > 0;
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
    return { instances, brokerConnected: services.relay.isBrokerUp };
  }),
};
