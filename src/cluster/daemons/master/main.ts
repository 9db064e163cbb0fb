import { runDaemon } from '../../supervisor/process/run-daemon.js';
import { MASTER } from './daemon.js';

await runDaemon(MASTER);
