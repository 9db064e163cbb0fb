import { startInstances, stopInstances } from '../../supervisor/cascades.js';
import type { DaemonDefinition } from '../../supervisor/daemon.js';
import { masterDaemon } from '../../supervisor/layout.js';
import { startMaster } from './master.js';

export const MASTER: DaemonDefinition = {
  role: 'master',
  locate: masterDaemon,
  start: startMaster,
  afterStart: startInstances,
  afterStop: stopInstances,
};
