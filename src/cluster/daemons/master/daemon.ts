import { startInstances, stopInstances } from '../../supervisor/pm2/instances-follow-master.js';
import type { DaemonDefinition } from '../../supervisor/process/run-daemon.js';
import { masterDaemon } from '../../supervisor/settings/local-daemons.js';
import { startMaster } from './master.js';

export const MASTER: DaemonDefinition = {
  role: 'master',
  locate: masterDaemon,
  start: startMaster,
  afterStart: startInstances,
  afterStop: stopInstances,
};
