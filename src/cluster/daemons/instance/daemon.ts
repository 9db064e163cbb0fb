import { badInput } from '../../../core/basics/errors.js';
import type { DaemonDefinition } from '../../supervisor/process/run-daemon.js';
import { instanceDaemon } from '../../supervisor/settings/local-daemons.js';
import { startInstance } from './instance.js';

export function instanceOf(idText: string): DaemonDefinition {
  const instanceId = Number(idText);
  return {
    role: 'instance',
    instanceId,
    locate(settings) {
      const count = settings.instances.length;
      if (/^\d+$/.test(idText) && instanceId < count) return instanceDaemon(settings, instanceId);
      throw badInput(`the instance id is "${idText}"; it must be from 0 to ${count - 1}`);
    },
    start: (settings, secrets, logger) => startInstance(settings, secrets, instanceId, logger),
  };
}
