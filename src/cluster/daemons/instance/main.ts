import { runDaemon } from '../../supervisor/process/run-daemon.js';
import { instanceOf } from './daemon.js';

await runDaemon(instanceOf(process.argv.at(2) ?? ''));
