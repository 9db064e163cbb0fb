// A published page's one script. Its threads run the same text, so the engine is in the file only once.
import '../zod-without-eval.js';
import type { ThreadName } from './threads.js';

async function begin(): Promise<unknown> {
  if (typeof document !== 'undefined') return import('../main.js');
  switch (self.name as ThreadName) {
    case 'master':
      return (await import('./master-thread.js')).serveMaster();
    case 'run':
      return (await import('./run-thread.js')).serveRuns();
  }
}

// Only an error, and no rejection, reaches the page from a thread.
begin().catch(reportError);
