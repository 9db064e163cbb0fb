import { CommanderError } from 'commander';
import { PendulumError } from '../core/basics/errors.js';
import { EXIT_BAD_INPUT, EXIT_FAILURE } from './exit-codes.js';
import { ReaderGone } from './output/file-or-stdout.js';
import { buildProgram } from './command-tree.js';

/** Does what the words after `pendulum` say. A failure is printed, and sets the process's exit code. */
export async function runCommandLine(words: readonly string[]): Promise<void> {
  try {
    await buildProgram().parseAsync(words, { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError) {
      // Commander has printed its message already.
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
    } else if (error instanceof PendulumError) {
      console.error(error.message);
      process.exitCode = error.code === 'INVALID_ARGUMENT' ? EXIT_BAD_INPUT : EXIT_FAILURE;
    } else if (!(error instanceof ReaderGone)) {
      throw error;
    }
  }
}
