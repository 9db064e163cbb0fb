import { PendulumError } from '../model/errors.js';

/** Lets a command clean up after itself. Later signals are ignored, since the cleaning has its own deadlines. */
export function interruptionOf(activity: string): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => controller.abort(new PendulumError('CANCELLED', `${activity} was interrupted by ${name}`)));
  }
  return controller.signal;
}
