import type { Command } from 'commander';
import { readList } from '../../cluster/common/read-all-pages.js';
import type { ResponseOf } from '../../cluster/coordinator/api-types.js';
import { badInput } from '../../core/basics/errors.js';
import { UNSETTABLE } from '../../core/model/set-and-unset.js';
import { EVENT_STATUSES } from '../../core/model/state-types.js';
import { EVENT_KINDS } from '../../core/model/scenario.js';
import { withoutUnitWarnings } from '../../core/scenario/warnings/unit-warnings.js';
import { readEvents, withWarningsOf } from '../args/scenario-arguments.js';
import { EXIT_FAILURE } from '../exit-codes.js';
import { eventTable, warningLines } from '../output/format-reports.js';
import { addChange, addQuery } from './define-master-command.js';
import { argument, option, remainingArguments } from '../args/typed-parameters.js';
import { CART_OPTIONS, PENDULUM_OPTIONS, PENDULUM_ID, SPRING_OPTIONS, unsetOption } from '../args/field-options.js';
import { LIST_FILTERS } from './state-and-lists.js';
import { countOf } from '../../lab/text-tables.js';
import { angle, choiceOf, decimal, quantity, seconds, signedWhole, whole } from '../args/value-parsers.js';

const SCHEDULE = {
  time: option('seconds', 'schedule it for this time (default: now)', seconds),
  priority: option('n', 'at one time, the higher runs first (default: 0)', signedWhole),
};

const ADDED_EVENTS = {
  format: ({ ids, events, warnings }: ResponseOf<'AddEvents'>) => [
    ...eventTable(events),
    ...(ids.length > events.length ? [`and ${countOf(ids.length - events.length, 'more event')}`] : []),
    ...warningLines(warnings),
  ],
  exitCode: ({ events }: ResponseOf<'AddEvents'>) =>
    events.some(({ status }) => status === 'failed') ? EXIT_FAILURE : 0,
};

export function addEventCommands(program: Command): void {
  addChange(program, {
    name: 'push',
    description: "add to a pendulum's angular velocity",
    parameters: {
      pendulum: PENDULUM_ID,
      angularVelocity: argument('in rad/s, added', quantity('rad/s')),
      angle: option('rad', 'add to its angle too', angle),
      ...SCHEDULE,
    },
    call: (master, { simulation, requestId, time, priority, ...push }) =>
      master.call('AddEvents', { simulation, requestId, events: [{ time, priority, push }] }).then(withoutUnitWarnings),
    ...ADDED_EVENTS,
  });

  addChange(program, {
    name: 'set',
    description: "change a pendulum's fields, until the next reset",
    parameters: { pendulum: PENDULUM_ID, ...PENDULUM_OPTIONS, unset: unsetOption(UNSETTABLE.pendulum), ...SCHEDULE },
    call: (master, { simulation, requestId, time, priority, pendulum, ...fields }) => {
      if (Object.keys(fields).length === 0) throw badInput('nothing to set; give at least one field, such as --mass 2');
      return master
        .call('AddEvents', {
          simulation,
          requestId,
          events: [{ time, priority, set: { pendulum, ...fields } }],
        })
        .then(withoutUnitWarnings);
    },
    ...ADDED_EVENTS,
  });

  addChange(program, {
    name: 'set-cart',
    description: "change a cart's fields, until the next reset",
    parameters: {
      cart: argument("the cart's id", String),
      ...CART_OPTIONS,
      unset: unsetOption(UNSETTABLE.cart),
      ...SCHEDULE,
    },
    call: (master, { simulation, requestId, time, priority, ...setCart }) =>
      master.call('AddEvents', { simulation, requestId, events: [{ time, priority, setCart }] }),
    ...ADDED_EVENTS,
  });

  addChange(program, {
    name: 'set-spring',
    description: "change a spring's fields, until the next reset",
    parameters: {
      spring: argument("the spring's id", String),
      ...SPRING_OPTIONS,
      unset: unsetOption(UNSETTABLE.spring),
      ...SCHEDULE,
    },
    call: (master, { simulation, requestId, time, priority, ...setSpring }) =>
      master
        .call('AddEvents', { simulation, requestId, events: [{ time, priority, setSpring }] })
        .then(withoutUnitWarnings),
    ...ADDED_EVENTS,
  });

  addChange(program, {
    name: 'set-parameter',
    description: 'change a number that formulas call by name, until the next reset',
    parameters: {
      parameter: argument('its name in `parameters`', String),
      value: argument('with no unit', decimal),
      ...SCHEDULE,
    },
    call: (master, { simulation, requestId, time, priority, ...setParameter }) =>
      master.call('AddEvents', { simulation, requestId, events: [{ time, priority, setParameter }] }),
    ...ADDED_EVENTS,
  });

  addQueueCommands(program.command('events').description('add, list and cancel events'));
}

function addQueueCommands(parent: Command): void {
  addChange(parent, {
    name: 'add',
    description: 'schedule all of the events or none; one with no time runs now',
    parameters: {
      events: remainingArguments('in JSON or YAML, such as "{ time: 2, pause: {} }"', String),
      file: option('path', 'a list of events, in JSON or YAML; "-" is standard input', String),
    },
    call: async (master, { events, file, ...request }) => {
      const read = await readEvents(events, file);
      return withWarningsOf(read, await master.call('AddEvents', { ...request, events: read.events }));
    },
    ...ADDED_EVENTS,
  });

  addQuery(parent, {
    name: 'list',
    description: 'list events in the order in which they run',
    isDefault: true,
    parameters: {
      status: option('status', EVENT_STATUSES.join(', '), choiceOf(EVENT_STATUSES)),
      kind: option('kind', EVENT_KINDS.join(', '), choiceOf(EVENT_KINDS)),
      ...LIST_FILTERS,
    },
    call: async (master, request) => ({
      events: await readList('events', (pageToken) => master.call('ListEvents', { ...request, pageToken })),
    }),
    format: ({ events }) => (events.length > 0 ? eventTable(events) : ['No events.']),
  });

  addChange(parent, {
    name: 'cancel',
    description: 'cancel a pending event',
    parameters: { id: argument("the event's id", whole) },
    call: (master, request) => master.call('CancelEvent', request),
    format: ({ event }) => eventTable(event ? [event] : []),
  });
}
