import { runDaemon } from '../../supervisor/process/run-daemon.js';
import { BROKER } from './daemon.js';

await runDaemon(BROKER);
