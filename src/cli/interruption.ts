import { PendulumError } from '../core/basics/errors.js';

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Lets a command clean up after itself. A second signal ends the process, unless `isCleaningVital`: such cleaning has
 * deadlines of its own.
 */
export function interruptionOf(activity: string, { isCleaningVital = false } = {}): AbortSignal {
  const controller = new AbortController();
  for (const name of ENDING_SIGNALS) {
    const abort = () => controller.abort(new PendulumError('CANCELLED', `${activity} was interrupted by ${name}`));
    if (isCleaningVital) process.on(name, abort);
    else process.once(name, abort);
  }
  return controller.signal;
}
