#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { PendulumError } from '../model/errors.js';
import { addClusterCommands } from './cluster-commands.js';
import { addRunCommand } from './run-command.js';

const EXIT_FAILURE = 1;
const EXIT_BAD_INPUT = 2;

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('pendulum')
  .description('An exact, deterministic pendulum simulator that runs as a cluster')
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();
addClusterCommands(program);
addRunCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has printed its message already.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
  } else if (error instanceof PendulumError) {
    console.error(error.message);
    process.exitCode = error.code === 'INVALID_ARGUMENT' ? EXIT_BAD_INPUT : EXIT_FAILURE;
  } else {
    throw error;
  }
}
