import { parse } from 'node:path';
import type { Controller } from '../../lab/runs/types.js';
import { NO_DOUBLES, readFrame, writeFrame } from '../frames.js';
import { REPLY } from '../serve.js';
import { valueIn } from '../values.js';

/** A command line comes with Python's present folder and environment, which may have changed since this process began. */
export type ControllerChoice = 'python' | { command: string; folder: string; environment: Record<string, string> };

const askPython: Controller = (sample) => {
  writeFrame(REPLY.question, NO_DOUBLES, JSON.stringify(sample));
  return valueIn(readFrame()) as ReturnType<Controller>;
};

/** Python's folder may be deleted while this process lives, and no thread can start in one that is gone. */
export const leavePythonsFolder = (): void => process.chdir(parse(process.execPath).root);

export function controllerFor(choice: ControllerChoice | undefined): Controller | string | undefined {
  if (typeof choice !== 'object') {
    leavePythonsFolder();
    return choice && askPython;
  }
  process.chdir(choice.folder);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, choice.environment);
  return choice.command;
}
