import { runDaemon } from '../../supervisor/daemon.js';
import { GATEWAY } from './daemon.js';

await runDaemon(GATEWAY);
