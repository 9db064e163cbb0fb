import { Command } from 'commander';
import { RELEASE } from '../cluster/rpc/release-version.js';
import { addCheckpointCommands } from './commands/checkpoints.js';
import { addCheckDeviceCommand } from './device/command.js';
import { addClusterCommands } from './cluster/up-down-status.js';
import { addDrillCommand } from './commands/drill.js';
import { addEmergencyCommands } from './commands/emergency-stop.js';
import { addEventCommands } from './commands/events.js';
import { addExamples } from './help-examples.js';
import { addFitCommand } from './fit/command.js';
import { addInitCommand } from './commands/init.js';
import { addLinearizeCommand } from './linearize/command.js';
import { addLogsCommand } from './cluster/logs-command.js';
import { addMeasureCommand } from './measure/command.js';
import { addPastCommands } from './commands/rewind-and-fork.js';
import { addPublishCommand } from './commands/publish.js';
import { addReadCommands } from './commands/state-and-lists.js';
import { addRulesCommand } from './commands/set-rules.js';
import { addRunCommand } from './run/command.js';
import { addRunFileCommands } from './commands/export-and-replay.js';
import { addScenarioCommands } from './commands/load-and-configure.js';
import { addSimulationCommands } from './commands/simulations.js';
import { addStepCommands } from './commands/step-and-advance.js';
import { addStoreCommands } from './commands/backup-restore-salvage.js';
import { addSweepCommand } from './sweep/command.js';
import { addTimeCommands } from './commands/start-pause-stop.js';
import { addValidateCommand } from './commands/validate.js';
import { addWatchCommands } from './commands/watch-streams.js';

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
  addMeasureCommand(program);
  addLinearizeCommand(program);
  addPublishCommand(program);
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
