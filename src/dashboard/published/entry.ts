// A published page's one script. Its threads run the same text, so the engine is in the file only once.
import '../zod-without-eval.js';
import type { ThreadName } from '../threads/start-thread.js';

async function begin(): Promise<unknown> {
  if (typeof document !== 'undefined') return import('../main.js');
  switch (self.name as ThreadName) {
    case 'master':
      return (await import('./master-thread.js')).serveMaster();
    case 'background':
      return import('../background/background.js');
  }
}

// Only an error, and no rejection, reaches the page from a thread.
begin().catch(reportError);
