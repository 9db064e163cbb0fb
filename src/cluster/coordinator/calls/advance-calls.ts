import * as z from 'zod';
import { commandOfStep, type Command } from '../../../core/engine/commands.js';
import { endOfPackedStep, packedOutcomeOf } from '../../../core/engine/control-loop/packed-step.js';
import type { Simulation } from '../../../core/engine/simulation.js';
import { refusal } from '../../../core/basics/errors.js';
import { LIMITS, LISTED } from '../../../core/basics/limits.js';
import { present } from '../../../core/basics/without-undefined.js';
import type { StateFilter } from '../../../core/model/state-types.js';
import { steppedBy } from '../../../core/basics/drift-free-time-steps.js';
import type { Target } from '../../../core/basics/time.js';
import { flag } from '../../../core/scenario/input-checks.js';
import { inputFields, packedInputFields } from '../../../core/scenario/control-loop-schema.js';
import { time } from '../../../core/scenario/schema.js';
import type { Advance } from '../simulation/executor/advance.js';
import { defineCall, type CallContext } from './define-call.js';
import { filter, requestId } from './shared-request-fields.js';

const error = `a number above 0 and at most ${LIMITS.seconds} s`;
export const amount = z.number({ error }).positive({ error }).max(LIMITS.seconds, { error });

interface Plan {
  target: Target;
  untilCollision?: boolean;
  skipsEvents?: boolean;
  isPacked?: true;
}

function moveTime<Response>(
  context: CallContext,
  plan: (simulation: Simulation) => Plan,
  respond: (advance: Advance) => Response,
) {
  const { runner, signal, method } = context;
  const { history } = runner;
  const begin = (): Advance => {
    const { simulation, head } = history;
    // The result must not depend on whether an earlier stop-and-reset has been released yet, so its return comes first.
    if (simulation.control.isReturnDue) runner.executor.apply({ type: 'skip-events', isSkipping: false });
    simulation.requireStarted();
    if (runner.interlock.silence) throw refusal(runner.interlock.silence);
    const collisionsAfter = simulation.control.collisionCount;
    const { target, untilCollision = false, skipsEvents = false, isPacked } = plan(simulation);
    const collisionsUpTo = simulation.control.collisionCount;
    return {
      target,
      untilCollision,
      skipsEvents,
      ...(isPacked && { isPacked }),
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
    method.startsWith('Step'),
    () => context.once(() => (context.progress as Advance | undefined) ?? begin()),
    respond,
  );
}

function move(context: CallContext, stateFilter: StateFilter | undefined, plan: (simulation: Simulation) => Plan) {
  const { runner } = context;
  const { history } = runner;
  return moveTime(context, plan, (advance) => {
    const { collisionsAfter, collisionsUpTo, eventIds, eventsLeftOut, eventsExecuted, endedBy = 'stop' } = advance;
    const isPresent = advance.lineage === history.head.lineage;
    const collisionsLeftOut = collisionsUpTo - collisionsAfter - LISTED.collisions;
    return {
      state: runner.state(stateFilter),
      endedBy,
      collisions: isPresent
        ? [...history.collisions.between(Math.max(collisionsAfter, collisionsUpTo - LISTED.collisions), collisionsUpTo)]
        : [],
      events: isPresent ? eventIds.flatMap((id) => history.simulation.events.get(id)?.record ?? []) : [],
      eventsExecuted,
      ...(collisionsLeftOut > 0 && { collisionsLeftOut }),
      ...(eventsLeftOut !== undefined && { eventsLeftOut }),
    };
  });
}

function giveInputs({ runner: { executor, loop } }: CallContext, command: Command | undefined): void {
  if (executor.isPaced()) loop.noteStepInRealTime();
  if (command) executor.apply(command);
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
        giveInputs(context, commandOfStep(request));
        return { target: simulation.endOfStep(request.seconds) };
      }),
  ),

  StepPackedOnce: defineCall(
    'control',
    { requestId, ...packedInputFields, seconds: time.optional(), withHash: flag.optional() },
    ({ seconds, withHash, torques, cartInputs, pendulumResets, cartResets }, context) => {
      const plan = (simulation: Simulation): Plan => {
        giveInputs(context, { type: 'set-packed', ...present({ torques, cartInputs, pendulumResets, cartResets }) });
        return { target: endOfPackedStep(simulation, seconds), isPacked: true };
      };
      return moveTime(context, plan, ({ endedBy = 'stop' }) => {
        const { simulation, timeline } = context.runner.history;
        return {
          ...packedOutcomeOf(simulation, withHash),
          endedBy,
          collisionCount: simulation.control.collisionCount,
          timeline,
        };
      });
    },
  ),
};
