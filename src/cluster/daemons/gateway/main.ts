import { runDaemon } from '../../supervisor/process/run-daemon.js';
import { GATEWAY } from './daemon.js';

await runDaemon(GATEWAY);
