import { z } from 'zod';
import { commandOfStep } from '../../engine/commands.js';
import type { Simulation } from '../../engine/simulation.js';
import { refusal } from '../../model/errors.js';
import { LIMITS, LISTED } from '../../model/limits.js';
import type { StateFilter } from '../../model/reports.js';
import { steppedBy } from '../../model/time-step.js';
import type { Target } from '../../model/time.js';
import { flag } from '../../scenario/fields.js';
import { inputFields } from '../../scenario/loop-schema.js';
import { time } from '../../scenario/schema.js';
import type { Advance } from '../simulation/advance.js';
import { defineCall, type CallContext } from './call.js';
import { filter, requestId } from './request.js';

const error = `a number above 0 and at most ${LIMITS.seconds} s`;
export const amount = z.number({ error }).positive({ error }).max(LIMITS.seconds, { error });

interface Plan {
  target: Target;
  untilCollision?: boolean;
  skipsEvents?: boolean;
}

function move(context: CallContext, stateFilter: StateFilter | undefined, plan: (simulation: Simulation) => Plan) {
  const { runner, signal, method } = context;
  const { history } = runner;
  const begin = (): Advance => {
    const { simulation, head } = history;
    // The result must not depend on whether an earlier stop-and-reset has been released yet, so its return comes first.
    if (simulation.control.isReturnDue) runner.executor.apply({ type: 'skip-events', isSkipping: false });
    simulation.requireStarted();
    if (runner.interlock.silence) throw refusal(runner.interlock.silence);
    const collisionsAfter = simulation.control.collisionCount;
    const { target, untilCollision = false, skipsEvents = false } = plan(simulation);
    const collisionsUpTo = simulation.control.collisionCount;
    return {
      target,
      untilCollision,
      skipsEvents,
      lineage: head.lineage,
      requestId: context.requestId,
      collisionsAfter,
      collisionsUpTo,
      eventIds: [],
      eventsExecuted: 0,
    };
  };
  return runner.advanceInTurn(
    signal,
    method === 'StepOnce',
    () => context.once(() => (context.progress as Advance | undefined) ?? begin()),
    (advance) => {
      const { collisionsAfter, collisionsUpTo, eventIds, eventsLeftOut, eventsExecuted, endedBy = 'stop' } = advance;
      const isPresent = advance.lineage === history.head.lineage;
      const collisionsLeftOut = collisionsUpTo - collisionsAfter - LISTED.collisions;
      return {
        state: runner.state(stateFilter),
        endedBy,
        collisions: isPresent
          ? history.collisions.slice(Math.max(collisionsAfter, collisionsUpTo - LISTED.collisions), collisionsUpTo)
          : [],
        events: isPresent ? eventIds.flatMap((id) => history.simulation.events.get(id)?.record ?? []) : [],
        eventsExecuted,
        ...(collisionsLeftOut > 0 && { collisionsLeftOut }),
        ...(eventsLeftOut !== undefined && { eventsLeftOut }),
      };
    },
  );
}

export const ADVANCE_CALLS = {
  AdvanceTime: defineCall(
    'control',
    { requestId, seconds: amount, untilCollision: flag.optional(), filter },
    (request, context) =>
      move(context, request.filter, (simulation) => ({
        target: steppedBy(simulation.now, request.seconds),
        untilCollision: request.untilCollision,
      })),
  ),

  SetTime: defineCall('control', { requestId, time, skipEvents: flag.optional(), filter }, (request, context) =>
    move(context, request.filter, (simulation) => ({
      target: simulation.targetAhead('time', request.time),
      skipsEvents: request.skipEvents,
    })),
  ),

  SkipToNextEvent: defineCall('control', { requestId, filter }, (request, context) =>
    move(context, request.filter, ({ events }) => {
      const next = events.next();
      if (!next) throw refusal('there is no pending event to skip to');
      return { target: next.at };
    }),
  ),

  StepOnce: defineCall(
    'control',
    { requestId, ...inputFields, seconds: amount.optional(), filter },
    (request, context) =>
      move(context, request.filter, (simulation) => {
        if (context.runner.executor.isPaced()) context.runner.loop.noteStepInRealTime();
        const command = commandOfStep(request);
        if (command) context.runner.executor.apply(command);
        return { target: simulation.endOfStep(request.seconds) };
      }),
  ),
};
