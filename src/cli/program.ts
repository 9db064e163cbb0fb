import { Command } from 'commander';
import { RELEASE } from '../rpc/version.js';
import { addCheckpointCommands } from './checkpoint-commands.js';
import { addClusterCommands } from './cluster-commands.js';
import { addDrillCommand } from './drill-command.js';
import { addEventCommands } from './event-commands.js';
import { addExamples } from './examples.js';
import { addInitCommand } from './init-command.js';
import { addLogsCommand } from './logs-command.js';
import { addPastCommands } from './past-commands.js';
import { addReadCommands } from './read-commands.js';
import { addRulesCommand } from './rules-command.js';
import { addRunCommand } from './run-command.js';
import { addRunFileCommands } from './run-file-commands.js';
import { addScenarioCommands } from './scenario-commands.js';
import { addSimulationCommands } from './simulation-commands.js';
import { addStepCommands } from './step-commands.js';
import { addStoreCommands } from './store-commands.js';
import { addSweepCommand } from './sweep-command.js';
import { addTimeCommands } from './time-commands.js';
import { addValidateCommand } from './validate-command.js';
import { addWatchCommands } from './watch-commands.js';

export function buildProgram(): Command {
  const program = new Command('pendulum')
    .description('An exact, deterministic pendulum simulator that runs as a cluster')
    .version(RELEASE)
    .showHelpAfterError('(add --help for usage)')
    .exitOverride();
  addClusterCommands(program.commandsGroup('Cluster:'));
  addLogsCommand(program);
  addSimulationCommands(program);
  addStoreCommands(program);
  addDrillCommand(program);
  addRunCommand(program.commandsGroup('Scenario:'));
  addSweepCommand(program);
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
  addExamples(program);
  return program;
}
