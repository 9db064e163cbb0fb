import { Command } from 'commander';
import { RELEASE } from '../cluster/rpc/version.js';
import { addCheckpointCommands } from './commands/checkpoints.js';
import { addCheckDeviceCommand } from './device/command.js';
import { addClusterCommands } from './cluster/commands.js';
import { addDrillCommand } from './commands/drill.js';
import { addEmergencyCommands } from './commands/emergency.js';
import { addEventCommands } from './commands/events.js';
import { addExamples } from './examples.js';
import { addFitCommand } from './fit/command.js';
import { addInitCommand } from './commands/init.js';
import { addLogsCommand } from './cluster/logs-command.js';
import { addPastCommands } from './commands/past.js';
import { addReadCommands } from './commands/reading.js';
import { addRulesCommand } from './commands/rules.js';
import { addRunCommand } from './run/command.js';
import { addRunFileCommands } from './commands/run-files.js';
import { addScenarioCommands } from './commands/scenario.js';
import { addSimulationCommands } from './commands/simulations.js';
import { addStepCommands } from './commands/stepping.js';
import { addStoreCommands } from './commands/store.js';
import { addSweepCommand } from './sweep/command.js';
import { addTimeCommands } from './commands/time.js';
import { addValidateCommand } from './commands/validate.js';
import { addWatchCommands } from './commands/watching.js';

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
  addFitCommand(program);
  addInitCommand(program);
  addValidateCommand(program);
  addScenarioCommands(program);
  addRulesCommand(program);
  addTimeCommands(program.commandsGroup('Time:'));
  addStepCommands(program);
  addEmergencyCommands(program);
  addEventCommands(program.commandsGroup('Events:'));
  addReadCommands(program.commandsGroup('Looking:'));
  addWatchCommands(program);
  addCheckpointCommands(program.commandsGroup('The past:'));
  addPastCommands(program);
  addRunFileCommands(program);
  addCheckDeviceCommand(program.commandsGroup('Devices:'));
  addExamples(program);
  return program;
}
