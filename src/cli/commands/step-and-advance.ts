// The commands that move time by an exact amount.
import type { Command } from 'commander';
import type { ResponseOf } from '../../cluster/coordinator/api-types.js';
import type { BodyId, InputName, Inputs } from '../../core/model/control-loop-types.js';
import {
  cartTable,
  eventTable,
  headline,
  nextEventLines,
  pendulumTable,
  warningLines,
} from '../output/format-reports.js';
import { addChange } from './define-master-command.js';
import { argument, flag, optionalArgument, repeatedOption } from '../args/typed-parameters.js';
import { countOf } from '../../lab/text-tables.js';
import { bodyAnd, idAnd, nameAnd, quantity, seconds } from '../args/value-parsers.js';

export function addStepCommands(program: Command): void {
  addChange(program, {
    name: 'advance',
    description: 'move time on, as fast as it can go',
    parameters: {
      seconds: argument('by how much', seconds),
      untilCollision: flag('end early, at the instant of the first collision'),
    },
    call: (master, request) => master.call('AdvanceTime', request),
    format: advanceLines,
  });

  addChange(program, {
    name: 'set-time',
    description: 'advance to a given time',
    parameters: {
      time: argument('in seconds; not before the present', seconds),
      skipEvents: flag('mark the events on the way as skipped, and do not run them'),
    },
    call: (master, request) => master.call('SetTime', request),
    format: advanceLines,
  });

  addChange(program, {
    name: 'skip',
    description: 'advance to the next pending event, and run all at that time',
    parameters: {},
    call: (master, request) => master.call('SkipToNextEvent', request),
    format: advanceLines,
  });

  addChange(program, {
    name: 'step',
    description: "set the bodies' inputs, advance, and show the pendulums and carts",
    parameters: {
      seconds: optionalArgument('by how much (default: one tick, 1/60 s)', seconds),
      torque: repeatedOption(
        'id=N·m',
        'a torque on a pendulum or an arm, held until changed',
        bodyAnd(quantity('N·m')),
      ),
      voltage: repeatedOption(
        'id=V',
        "across a pendulum's or a cart's motor, held until changed",
        bodyAnd(quantity('V')),
      ),
      hoistSpeed: repeatedOption('id=cm/s', "the speed of a pendulum's winch; a jolt", idAnd(quantity('cm/s'))),
      hoistAcceleration: repeatedOption(
        'id=m/s²',
        "that winch's acceleration, held until changed",
        idAnd(quantity('m/s²')),
      ),
      force: repeatedOption('cart=N', 'a force on a cart with a mass, held until changed', nameAnd(quantity('N'))),
      acceleration: repeatedOption(
        'cart=m/s²',
        "a servo's acceleration, held until changed",
        nameAnd(quantity('m/s²')),
      ),
      velocity: repeatedOption('cart=cm/s', "a cart's velocity; for a servo, a jolt", nameAnd(quantity('cm/s'))),
      angularAcceleration: repeatedOption(
        'arm=rad/s²',
        "a servo arm's acceleration, held until changed",
        nameAnd(quantity('rad/s²')),
      ),
      angularVelocity: repeatedOption(
        'arm=rad/s',
        "an arm's velocity; for a servo, a jolt",
        nameAnd(quantity('rad/s')),
      ),
    },
    call: (master, { simulation, requestId, seconds: by, ...inputs }) =>
      master.call('StepOnce', { simulation, requestId, seconds: by, ...inputsOf(inputs) }),
    format: (result) => [
      ...advanceLines(result),
      ...pendulumTable(result.state.pendulums),
      ...cartTable(result.state.carts),
    ],
  });
}

function inputsOf(byName: Partial<Record<InputName, { id: BodyId; value: number }[]>>): Inputs {
  const inputs: Inputs = { torques: [], carts: [] };
  for (const [name, settings] of Object.entries(byName)) {
    for (const { id, value } of settings) {
      if (typeof id === 'number') inputs.torques.push({ pendulum: id, [name]: value });
      else inputs.carts.push({ cart: id, [name]: value });
    }
  }
  return inputs;
}

function advanceLines({ state, endedBy, events, eventsLeftOut }: ResponseOf<'AdvanceTime'>): string[] {
  return [
    headline(state),
    ...(endedBy === 'target' ? [] : [`Ended by: ${endedBy}`]),
    ...(events.length > 0 ? eventTable(events) : []),
    ...(eventsLeftOut ? [`and ${countOf(eventsLeftOut, 'more event')}`] : []),
    ...nextEventLines(state),
    ...warningLines(state.warnings),
  ];
}
