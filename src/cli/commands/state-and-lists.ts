import type { Command } from 'commander';
import { readState } from '../../cluster/client/read-master-pages.js';
import type { LoopStats } from '../../core/model/control-loop-types.js';
import { readList } from '../../cluster/common/read-all-pages.js';
import type { Acknowledgement, StopRecord } from '../../core/model/state-types.js';
import {
  cartTable,
  collisionTable,
  headline,
  nextEventLines,
  parameterLines,
  pendulumTable,
  warningLines,
} from '../output/format-reports.js';
import { addQuery } from './define-master-command.js';
import { option } from '../args/typed-parameters.js';
import { LISTED_PENDULUMS } from '../args/field-options.js';
import { alignColumns, fixed } from '../../lab/text-tables.js';
import { seconds, whole } from '../args/value-parsers.js';

export const LIST_FILTERS = {
  pendulum: option('id', "only this pendulum's", whole),
  fromTime: option('seconds', 'only from this time on', seconds),
  toTime: option('seconds', 'only up to and at this time', seconds),
};

export function addReadCommands(program: Command): void {
  addQuery(program, {
    name: 'state',
    description: 'show the simulation now',
    parameters: { pendulum: LISTED_PENDULUMS },
    call: async (master, { simulation, pendulum }) => ({
      state: await readState(master, { simulation, pendulums: pendulum }),
    }),
    format: ({ state }) => [
      headline(state),
      ...nextEventLines(state),
      ...pendulumTable(state.pendulums),
      ...cartTable(state.carts),
      ...parameterLines(state.parameters),
      ...warningLines(state.warnings),
      ...state.problems.map((problem) => `Problem: ${problem}`),
      `State hash: ${state.stateHash}`,
    ],
  });

  addQuery(program, {
    name: 'collisions',
    description: 'list collisions, oldest first',
    parameters: LIST_FILTERS,
    call: async (master, request) => ({
      collisions: await readList('collisions', (pageToken) => master.call('ListCollisions', { ...request, pageToken })),
    }),
    format: ({ collisions }) => (collisions.length > 0 ? collisionTable(collisions) : ['No collisions.']),
  });

  addQuery(program, {
    name: 'stops',
    description: "list the interlock's stops, and who acknowledged how fast",
    parameters: {},
    call: async (master, request) => ({
      stops: await readList('stops', (pageToken) => master.call('ListStops', { ...request, pageToken })),
    }),
    format: ({ stops }) => (stops.length > 0 ? stopTable(stops) : ['No stops.']),
  });

  addQuery(program, {
    name: 'loop-stats',
    description: 'show how well the control loop has kept time',
    parameters: {},
    call: (master, request) => master.call('GetLoopStats', request),
    format: loopLines,
  });

  addQuery(program, {
    name: 'instances',
    description: "list the instances, and their share of the simulation's pendulums",
    parameters: {},
    call: (master, request) => master.call('ListInstances', request),
    format: ({ instances, brokerConnected }) => [
      ...alignColumns([
        ['INSTANCE', 'ADDRESS', 'PID', 'RESTARTS', 'PENDULUMS', 'STATUS'],
        ...instances.map(({ id, address, pid, restarts, pendulumCount, connected, running, problem }) => {
          const status = connected ? (running ? 'running' : 'idle') : (problem ?? 'not connected');
          return [id, address, pid, restarts, pendulumCount, status];
        }),
      ]),
      `The broker is ${brokerConnected ? 'connected' : 'not connected'}.`,
    ],
  });
}

function loopLines(stats: LoopStats): string[] {
  const { samples, missedSamples, lateSamples, refusedCommands, rate, lockstep, controllers } = stats;
  const delays = Object.entries({
    'sample due to sent': stats.sampleDelay,
    'sent to command received': stats.responseDelay,
    'received to taken': stats.commandDelay,
  }).map(([name, { count, medianMs, p99Ms, worstMs }]) => [
    name,
    count,
    ...[medianMs, p99Ms, worstMs].map((delayMs) => (count > 0 ? fixed(delayMs, 3) : '-')),
  ]);
  return [
    `${rate} Hz, in ${lockstep ? 'lockstep' : 'real time'}. Control streams: ${controllers}.`,
    `Samples: ${samples}. Missed by the controller: ${missedSamples}. Late from the master: ${lateSamples}.`,
    `Refused commands: ${refusedCommands}.`,
    ...alignColumns([['DELAY', 'COUNT', 'MEDIAN (ms)', 'P99 (ms)', 'WORST (ms)'], ...delays]),
  ];
}

function stopTable(stops: StopRecord[]): string[] {
  const rows = stops.map(({ stopId, time, reason, source, acks }) => [
    stopId,
    String(time),
    source === undefined ? reason : `${reason} (${source})`,
    acks.map(describeAck).join(', '),
  ]);
  return alignColumns([['STOP', 'TIME (s)', 'REASON', 'ACKS (ms to stop/restart)'], ...rows]);
}

function describeAck({ instanceId, participant, stoppedMs, restartedMs }: Acknowledgement): string {
  const delays = [stoppedMs, restartedMs].map((delayMs) => (delayMs === undefined ? '-' : fixed(delayMs, 1)));
  return `${participant ?? `instance ${String(instanceId)}`} ${delays.join('/')}`;
}
