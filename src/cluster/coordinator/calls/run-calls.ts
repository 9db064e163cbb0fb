import * as z from 'zod';
import { checkCommand } from '../../../core/engine/command-checks.js';
import type { Command } from '../../../core/engine/commands.js';
import { LIMITS } from '../../../core/basics/limits.js';
import { PAUSED_ON_REQUEST, type RunSummary } from '../../../core/model/state-types.js';
import { flag, listOf, objectOf } from '../../../core/scenario/input-checks.js';
import { present } from '../../../core/basics/without-undefined.js';
import { Resolver } from '../../../core/scenario/fill-defaults.js';
import { angle, angularVelocity, pendulumId } from '../../../core/scenario/schema.js';
import { unitWarningsOf } from '../../../core/scenario/warnings/unit-warnings.js';
import type { Runner } from '../simulation/simulation-loop.js';
import { atOnce, defineCall, inTurn } from './define-call.js';
import { requestId } from './shared-request-fields.js';

const error = `a number from 0.01; ${LIMITS.timeScale} and above is flat out`;
const timeScale = z
  .custom<number>((value) => typeof value === 'number' && value >= 0.01, { error })
  .transform((value) => Math.min(value, LIMITS.timeScale));

const startingState = objectOf({
  id: pendulumId,
  angle: angle.optional(),
  angularVelocity: angularVelocity.optional(),
});

/** Starts a run that an emergency stop has caught: as it was, but for what is given. */
function goOn({ executor }: Runner, { manual, timeScale }: { manual?: boolean; timeScale?: number }): void {
  if (manual !== undefined) executor.apply({ type: 'set-mode', isManual: manual });
  if (timeScale !== undefined) executor.apply({ type: 'set-time-scale', timeScale });
  executor.apply({ type: 'resume' });
}

export const RUN_CALLS = {
  Start: defineCall(
    'control',
    { requestId, manual: flag.optional(), timeScale: timeScale.optional() },
    (request, context) => {
      const { emergency } = context.runner.interlock.machine;
      // An advance that the emergency stop holds up would keep it waiting for ever.
      return (emergency ? atOnce : inTurn)(context, (runner) => {
        const { isFinished, isRunning } = runner.history.simulation.control;
        // A stop at the very finish belongs to the run that is over.
        if (isFinished) runner.abandonRun();
        if (emergency && isRunning) goOn(runner, request);
        else
          runner.executor.apply({
            type: 'start',
            isManual: request.manual ?? false,
            timeScale: request.timeScale ?? 1,
          });
        runner.interlock.start(context.arrivedAtMs);
        return {};
      });
    },
  ),

  Pause: defineCall('control', { requestId }, (_, context) =>
    atOnce(context, (runner) => {
      const { simulation } = runner.history;
      simulation.requireStarted();
      runner.executor.interrupt('pause');
      runner.executor.apply({ type: 'pause', reason: simulation.control.pauseReason ?? PAUSED_ON_REQUEST });
      return {};
    }),
  ),

  Resume: defineCall('control', { requestId }, (_, context) =>
    atOnce(context, (runner) => {
      const { interlock } = runner;
      // An emergency stop needs no run.
      if (runner.history.simulation.control.isRunning || !(interlock.machine.emergency ?? interlock.silence))
        runner.executor.apply({ type: 'resume' });
      interlock.tell((machine) => machine.excuseSilent());
      interlock.start(context.arrivedAtMs);
      return {};
    }),
  ),

  SetTimeScale: defineCall('control', { requestId, timeScale }, (request, context) =>
    atOnce(context, (runner) => {
      runner.executor.apply({ type: 'set-time-scale', timeScale: request.timeScale });
      return {};
    }),
  ),

  Stop: defineCall('control', { requestId }, (_, context) =>
    atOnce(context, (runner): { summary: RunSummary } => {
      const { simulation } = runner.history;
      const wasRunning = simulation.control.isRunning;
      runner.abandonRun();
      runner.executor.apply({ type: 'stop' });
      const { time, stateHash, collisionCount } = simulation.state({ limit: 0 });
      const { stopCount, eventsExecuted } = simulation.control;
      return { summary: { time, collisionCount, stopCount, eventsExecuted, stateHash, wasRunning } };
    }),
  ),

  Reset: defineCall(
    'control',
    { requestId, pendulums: listOf(startingState, LIMITS.pendulums).optional() },
    ({ pendulums = [] }, context) =>
      atOnce(context, (runner) => {
        const resolver = new Resolver();
        resolver.requireDistinct(
          'pendulums',
          '.id',
          pendulums.map(({ id }) => id),
        );
        const command: Command = { type: 'reset', starts: resolver.accept(pendulums.map(present)) };
        checkCommand(runner.history.simulation, command);
        runner.abandonRun();
        runner.executor.apply(command);
        return { warnings: unitWarningsOf(pendulums, 'pendulums') };
      }),
  ),
};
