// The commands that start, pace and end a run.
import type { Command } from 'commander';
import { withoutUnitWarnings } from '../../core/scenario/warnings/unit-warnings.js';
import { changeLines } from '../output/format-reports.js';
import { addChange } from './define-master-command.js';
import { argument, flag, option, repeatedOption } from '../args/typed-parameters.js';
import { countOf } from '../../lab/text-tables.js';
import { angle, idAnd, quantity, timeScale } from '../args/value-parsers.js';

const SPEED_HELP = 'simulated seconds a wall second, from 0.01, or "max"';

export function addTimeCommands(program: Command): void {
  addChange(program, {
    name: 'start',
    description: 'run from the present time',
    parameters: {
      manual: flag('let time move only when a command moves it'),
      speed: option('scale', `${SPEED_HELP} (default: 1)`, timeScale),
    },
    call: (master, { speed, ...request }) => master.call('Start', { ...request, timeScale: speed }),
    format: changeLines,
  });

  addChange(program, {
    name: 'pause',
    description: 'hold the clock, and end an advance in progress',
    parameters: {},
    call: (master, request) => master.call('Pause', request),
    format: changeLines,
  });

  addChange(program, {
    name: 'resume',
    description: 'let the clock go on',
    parameters: {},
    call: (master, request) => master.call('Resume', request),
    format: changeLines,
  });

  addChange(program, {
    name: 'speed',
    description: 'change the time scale',
    parameters: { scale: argument(SPEED_HELP, timeScale) },
    call: (master, { scale, ...request }) => master.call('SetTimeScale', { ...request, timeScale: scale }),
    format: changeLines,
  });

  addChange(program, {
    name: 'stop',
    description: 'end the run, and keep time and state',
    parameters: {},
    call: (master, request) => master.call('Stop', request),
    format: ({ summary: { wasRunning, time, collisionCount, stopCount, eventsExecuted, stateHash } }) => [
      `${wasRunning ? 'Stopped' : 'Was not running. It stands'} at ${time} s, after ` +
        `${countOf(collisionCount, 'collision')}, ${countOf(stopCount, 'stop')} and ${countOf(eventsExecuted, 'event')}.`,
      `State hash: ${stateHash}`,
    ],
  });

  addChange(program, {
    name: 'reset',
    description: 'stop, and return to the scenario at time 0',
    parameters: {
      angle: repeatedOption('id=rad', 'a starting angle for this run only', idAnd(angle)),
      angularVelocity: repeatedOption('id=rad/s', 'a starting velocity for this run only', idAnd(quantity('rad/s'))),
    },
    call: (master, { angle = [], angularVelocity = [], ...request }) => {
      const ids = new Set([...angle, ...angularVelocity].map(({ id }) => id));
      const pendulums = [...ids].map((id) => ({
        id,
        angle: angle.findLast((given) => given.id === id)?.value,
        angularVelocity: angularVelocity.findLast((given) => given.id === id)?.value,
      }));
      return master.call('Reset', { ...request, pendulums }).then(withoutUnitWarnings);
    },
    format: changeLines,
  });
}
