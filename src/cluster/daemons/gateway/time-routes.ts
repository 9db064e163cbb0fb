// The fixed routes on the default simulation's clock.
import { Router } from 'express';
import type { MasterApi, ResponseOf } from '../../coordinator/api-types.js';
import { amount } from '../../coordinator/calls/advance-calls.js';
import type { State } from '../../../core/model/state-types.js';
import { flag, objectOf, parse } from '../../../core/scenario/input-checks.js';
import { time } from '../../../core/scenario/schema.js';
import { jsonRoute } from './request-helpers.js';

const advanceSchema = objectOf({ duration_seconds: amount });
const setSchema = objectOf({ time, execute_skipped: flag.default(true) });
const NO_PENDULUMS = { filter: { limit: 0 } };

export function timeRoutes(master: MasterApi): Router {
  const read = jsonRoute(async (_body, signal) => clockOf(await master.call('GetState', NO_PENDULUMS, signal)));
  const pause = jsonRoute(async (_body, signal) => clockOf(await master.call('Pause', {}, signal)));
  const resume = jsonRoute(async (_body, signal) => clockOf(await master.call('Resume', {}, signal)));
  const skip = jsonRoute(async (_body, signal) => moveOf(await master.call('SkipToNextEvent', NO_PENDULUMS, signal)));

  const advance = jsonRoute(async (body, signal) => {
    const { duration_seconds: seconds } = parse(advanceSchema, body, 'the body');
    return moveOf(await master.call('AdvanceTime', { ...NO_PENDULUMS, seconds }, signal));
  });

  const set = jsonRoute(async (body, signal) => {
    const { time, execute_skipped: runsEvents } = parse(setSchema, body, 'the body');
    return moveOf(await master.call('SetTime', { ...NO_PENDULUMS, time, skipEvents: !runsEvents }, signal));
  });

  return Router()
    .get('/', read)
    .post('/advance', advance)
    .post('/set', set)
    .post('/skip-to-next', skip)
    .post('/pause', pause)
    .post('/resume', resume);
}

function clockOf({ state }: { state: State }) {
  return {
    success: true,
    current_time: state.time,
    time_scale: state.timeScale,
    is_running: state.isRunning,
    is_paused: state.isPaused,
    mode: state.mode,
    pending_events: state.pendingEventCount,
    emergency: state.emergency,
  };
}

function moveOf(move: ResponseOf<'AdvanceTime'>) {
  return { ...clockOf(move), events_executed: move.eventsExecuted, ended_by: move.endedBy };
}
