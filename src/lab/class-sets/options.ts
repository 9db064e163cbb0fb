// What a class set is asked for, and how large it may be. It imports no library, so that the CLI starts fast.
import { badInput } from '../../core/basics/errors.js';

export const DEFAULTS = { copies: 1, swings: 10, trials: 3, stopwatchErrorSeconds: 0.1 };

export const MOST_IN_A_SET = {
  copies: 1000,
  /** Of all recordings together, which are held in memory until the last is made. */
  readings: 10_000_000,
  /** Simulated, of all recordings together. */
  seconds: 1_000_000,
  lengths: 100,
  /** In one timing. */
  swings: 1000,
  trials: 20,
  /** Of all tables together. */
  simulatedSwings: 500_000,
};

export interface ClassSetOptions {
  /** How many students there are. Default: 1. */
  copies?: number;
  /** Of the draws and the errors. Default: the scenario's `seed`, or 0. */
  seed?: number;
  /** Hz, in place of `control.rate`. */
  rate?: number;
  /** rad. Every pendulum gets a sensor with this noise. */
  noise?: number;
  /** s, in place of the scenario's. */
  maxTime?: number;
  /** cm, or text such as "20cm..1m:20cm". Each file is then a table of timed swings. */
  lengths?: string | number[];
  /** In each timing. Default: 10. */
  swings?: number;
  /** Timings of each length. Default: 3. */
  trials?: number;
  /** s: the standard deviation of a timing. Default: 0.1. */
  stopwatchError?: number;
}

export function requireOneKind({ lengths, ...options }: ClassSetOptions): void {
  const ofTables = {
    '--swings': options.swings,
    '--trials': options.trials,
    '--stopwatch-error': options.stopwatchError,
  };
  const ofRecordings = { '--rate': options.rate, '--noise': options.noise, '--max-time': options.maxTime };
  for (const [name, value] of Object.entries(lengths === undefined ? ofTables : ofRecordings)) {
    if (value === undefined) continue;
    throw badInput(
      lengths === undefined
        ? `${name} is for a table of timed swings, which needs --lengths, such as 20cm..1m:20cm`
        : `${name} is for a sensor's recording, so it does not go with --lengths`,
    );
  }
}
