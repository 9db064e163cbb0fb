import { PendulumError } from '../core/basics/errors.js';

export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Lets a command clean up after itself. A second signal ends the process, unless `isCleaningVital`: such cleaning has
 * deadlines of its own. After `until`, signals act as they did before.
 */
export function interruptionOf(
  activity: string,
  {
    isCleaningVital = false,
    signals = ENDING_SIGNALS,
    until,
  }: { isCleaningVital?: boolean; signals?: readonly NodeJS.Signals[]; until?: AbortSignal } = {},
): AbortSignal {
  const controller = new AbortController();
  for (const name of signals) {
    const abort = () => controller.abort(new PendulumError('CANCELLED', `${activity} was interrupted by ${name}`));
    if (isCleaningVital) process.on(name, abort);
    else process.once(name, abort);
    until?.addEventListener('abort', () => process.off(name, abort));
  }
  return controller.signal;
}

/** A signal that comes during `work` still ends the process, but only after `cleanUp`. */
export async function cleaningUpAtSignal<Result>(cleanUp: () => void, work: () => Promise<Result>): Promise<Result> {
  const stopListening = (): void => {
    for (const name of ENDING_SIGNALS) process.off(name, onSignal);
  };
  const onSignal = (name: NodeJS.Signals): void => {
    // A command that listens too ends by itself.
    if (process.listenerCount(name) > 1) return;
    cleanUp();
    stopListening();
    process.kill(process.pid, name);
  };
  for (const name of ENDING_SIGNALS) process.prependListener(name, onSignal);
  try {
    return await work();
  } finally {
    stopListening();
  }
}
