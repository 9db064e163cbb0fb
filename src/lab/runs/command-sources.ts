// Where the commands of a run in this process come from: a controller, or the journal of a run on a cluster.
import { type Command, commandOfAnswer } from '../../core/engine/commands.js';
import { checkCommand } from '../../core/engine/command-checks.js';
import type { JournalEntry } from '../../core/engine/replay.js';
import type { Simulation } from '../../core/engine/simulation.js';
import { badInput, PendulumError } from '../../core/basics/errors.js';
import type { LoopSettings } from '../../core/model/control-loop-types.js';
import { type Instant, NEVER, TIME_ZERO } from '../../core/basics/time.js';
import { describeValue, parse } from '../../core/scenario/input-checks.js';
import { answerSchema } from '../../core/scenario/control-loop-schema.js';
import type { Controller } from './types.js';

export interface Driver {
  dueAt: Instant;
  /** Moves `dueAt` on. */
  take(simulation: Simulation): Command | Promise<Command>;
  /** At the end of a whole run. Resolves to warnings. */
  close?: (settings: LoopSettings) => Promise<string[]>;
}

export type ClosingController = Controller & Pick<Driver, 'close'>;

export function controllerDriver(controller: ClosingController): Driver {
  if (typeof controller !== 'function')
    throw badInput(
      `controller is ${describeValue(controller)}; it must be a function of a sample, or a command as text`,
    );
  return {
    dueAt: TIME_ZERO,
    close: controller.close,
    async take(simulation) {
      const { loop } = simulation;
      const sample = loop.latestSample;
      const inputs: unknown = (await controller(loop.sample())) ?? {};
      const whole = `the controller's answer to sample ${sample}`;
      const isObject = typeof inputs === 'object' && !Array.isArray(inputs);
      this.dueAt = loop.nextSampleAt;
      try {
        const answer = parse(answerSchema, isObject ? { sample, ...inputs } : inputs, whole);
        const command = commandOfAnswer(answer.sample, answer);
        checkCommand(simulation, command);
        return command;
      } catch (error) {
        const isOfField = error instanceof PendulumError && !error.message.startsWith(whole);
        throw isOfField ? new PendulumError(error.code, `${whole} is refused: ${error.message}`) : error;
      }
    },
  };
}

/** The run here has been loaded and started already, and has no clock to steer. */
const LEFT_OUT = new Set<Command['type']>([
  'load',
  'reset',
  'start',
  'stop',
  'pause',
  'resume',
  'set-mode',
  'set-time-scale',
]);

export function journalDriver(journal: readonly JournalEntry[]): Driver {
  const entries = journal.flatMap(({ at, command }) => (command && !LEFT_OUT.has(command.type) ? { at, command } : []));
  let count = 0;
  return {
    dueAt: entries.at(0)?.at ?? NEVER,
    take() {
      this.dueAt = entries.at(++count)?.at ?? NEVER;
      return entries[count - 1].command;
    },
  };
}
