import { runDaemon } from '../../supervisor/daemon.js';
import { MASTER } from './daemon.js';

await runDaemon(MASTER);
