import { PendulumError } from '../model/errors.js';
import { runDaemon } from '../supervisor/daemon.js';
import { instanceDaemon } from '../supervisor/layout.js';
import { startInstance } from './instance.js';

const argument = process.argv.at(2) ?? '';
const instanceId = Number(argument);

await runDaemon({
  role: 'instance',
  instanceId,
  locate(settings) {
    const count = settings.instances.length;
    if (/^\d+$/.test(argument) && instanceId < count) return instanceDaemon(settings, instanceId);
    throw new PendulumError('INVALID_ARGUMENT', `the instance id is "${argument}"; it must be from 0 to ${count - 1}`);
  },
  start: (settings, logger) => startInstance(settings, instanceId, logger),
});
