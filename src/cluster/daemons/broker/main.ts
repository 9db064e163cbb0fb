import { runDaemon } from '../../supervisor/daemon.js';
import { BROKER } from './daemon.js';

await runDaemon(BROKER);
