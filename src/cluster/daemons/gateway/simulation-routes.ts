// The fixed routes that set up and run the default simulation.
import { Router } from 'express';
import type { MasterApi } from '../../coordinator/api-types.js';
import { hasCode } from '../../../core/basics/errors.js';
import { allPendulums } from '../../common/read-all-pages.js';
import type { State } from '../../../core/model/state-types.js';
import { invalid, objectOf, oneOf, parse } from '../../../core/scenario/input-checks.js';
import { pendulumId, pendulumSchema } from '../../../core/scenario/schema.js';
import { jsonRoute } from './request-helpers.js';

const CALL_OF_ACTION = { stop: 'Stop', pause: 'Pause', resume: 'Resume' } as const;
const controlSchema = objectOf({ action: oneOf(['start', 'stop', 'pause', 'resume']) });

export function simulationRoutes(master: MasterApi): Router {
  const getState = async (signal: AbortSignal, fromId?: number) =>
    (await master.call('GetState', { filter: { fromId } }, signal)).state;

  const pendulumsOf = (state: State, signal: AbortSignal) => allPendulums(state, (fromId) => getState(signal, fromId));

  async function startUnlessRunning(signal: AbortSignal): Promise<State> {
    try {
      return (await master.call('Start', {}, signal)).state;
    } catch (error) {
      if (!hasCode(error, 'FAILED_PRECONDITION')) throw error;
      const state = await getState(signal);
      if (!state.isRunning) throw error;
      return state;
    }
  }

  const readState = jsonRoute(async (_body, signal) => {
    const state = await getState(signal);
    const { time, isFinished, isRunning, collisionDetected, emergency } = state;
    const pendulums = (await pendulumsOf(state, signal)).map(({ id, pivotX, angle, angularVelocity, length }) => ({
      id,
      pivotX,
      angle,
      angularVelocity,
      length,
    }));
    return { pendulums, time, isFinished, isRunning, collisionDetected, emergency };
  });

  const configure = jsonRoute(async (body, signal, { params }) => {
    const idText = String(params.id);
    const id = parse(pendulumId, /^-?\d+$/.test(idText) ? Number(idText) : idText, 'id');
    const fields = parse(pendulumSchema, body, 'the body');
    if ((fields.id ?? id) !== id)
      throw invalid([`id is ${String(fields.id)}; it must be the path's ${id} or left out`]);
    const { instanceId, warnings } = await master.call('ConfigurePendulum', { pendulum: { ...fields, id } }, signal);
    return { success: true, instanceId, warnings };
  });

  const control = jsonRoute(async (body, signal) => {
    const { action } = parse(controlSchema, body, 'the body');
    const state =
      action === 'start'
        ? await startUnlessRunning(signal)
        : (await master.call(CALL_OF_ACTION[action], {}, signal)).state;
    const results = (await pendulumsOf(state, signal)).map(({ id }) => ({ id, success: true }));
    return { success: true, action, results, emergency: state.emergency };
  });

  const reset = jsonRoute(async (_body, signal) => {
    const stoppedIds = (await pendulumsOf(await getState(signal), signal)).map(({ id }) => id);
    const { emergency } = (await master.call('Clear', {}, signal)).state;
    return { success: true, message: `Stopped ${stoppedIds.length} simulation(s)`, stoppedIds, emergency };
  });

  return Router()
    .get('/state', readState)
    .post('/configure/:id', configure)
    .post('/control', control)
    .post('/reset', reset);
}
