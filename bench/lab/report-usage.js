// For `node --import`: the process's last line on stderr is then what it has used.
import { isMainThread } from 'node:worker_threads';

if (isMainThread) process.on('exit', () => console.error(`\n${JSON.stringify(process.resourceUsage())}`));
