import { parse } from 'node:path';
import { lineOf } from '../../lab/runs/controller-lines.js';
import type { Controller } from '../../lab/runs/types.js';
import { NO_DOUBLES, readFrame, writeFrame } from '../frames.js';
import { REPLY } from '../serve.js';
import { valueIn } from '../values.js';

/** Python's present folder and environment, which may have changed since this process began. */
export interface Surroundings {
  folder: string;
  environment: Record<string, string>;
}

export type ControllerChoice = 'python' | ({ command: string } & Surroundings);

const askPython: Controller = (sample) => {
  writeFrame(REPLY.question, NO_DOUBLES, lineOf(sample));
  return valueIn(readFrame()) as ReturnType<Controller>;
};

/** Python's folder may be deleted while this process lives, and no thread can start in one that is gone. */
export const leavePythonsFolder = (): void => process.chdir(parse(process.execPath).root);

export function controllerFor(choice: ControllerChoice | undefined): Controller | string | undefined {
  if (typeof choice !== 'object') {
    leavePythonsFolder();
    return choice && askPython;
  }
  enter(choice);
  return choice.command;
}

export function enter({ folder, environment }: Surroundings): void {
  process.chdir(folder);
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
  Object.assign(process.env, environment);
}
