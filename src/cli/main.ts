#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { PendulumError } from '../model/errors.js';
import { addCheckpointCommands } from './checkpoint-commands.js';
import { addClusterCommands } from './cluster-commands.js';
import { addDrillCommand } from './drill-command.js';
import { addEventCommands } from './event-commands.js';
import { EXIT_BAD_INPUT, EXIT_FAILURE } from './exit-codes.js';
import { addInitCommand } from './init-command.js';
import { addPastCommands } from './past-commands.js';
import { addReadCommands } from './read-commands.js';
import { addRulesCommand } from './rules-command.js';
import { addRunCommand } from './run-command.js';
import { addRunFileCommands } from './run-file-commands.js';
import { addScenarioCommands } from './scenario-commands.js';
import { addSimulationCommands } from './simulation-commands.js';
import { addStepCommands } from './step-commands.js';
import { addTimeCommands } from './time-commands.js';
import { addValidateCommand } from './validate-command.js';
import { addWatchCommands } from './watch-commands.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code !== 'EPIPE') throw error;
});

const program = new Command('pendulum')
  .description('An exact, deterministic pendulum simulator that runs as a cluster')
  .showHelpAfterError('(add --help for usage)')
  .exitOverride();
addClusterCommands(program.commandsGroup('Cluster:'));
addSimulationCommands(program);
addDrillCommand(program);
addRunCommand(program.commandsGroup('Scenario:'));
addInitCommand(program);
addValidateCommand(program);
addScenarioCommands(program);
addRulesCommand(program);
addTimeCommands(program.commandsGroup('Time:'));
addStepCommands(program);
addEventCommands(program.commandsGroup('Events:'));
addReadCommands(program.commandsGroup('Looking:'));
addWatchCommands(program);
addCheckpointCommands(program.commandsGroup('The past:'));
addPastCommands(program);
addRunFileCommands(program);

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
