import { startInstances, stopInstances } from '../supervisor/cascades.js';
import { runDaemon } from '../supervisor/daemon.js';
import { masterDaemon } from '../supervisor/layout.js';
import { startMaster } from './master.js';

await runDaemon({
  role: 'master',
  locate: masterDaemon,
  start: startMaster,
  afterStart: startInstances,
  afterStop: stopInstances,
});
