// A published page's one script. Its threads run the same text, so the engine is in the file only once.
import '../zod-without-eval.js';
import type { ThreadName } from '../threads/start-thread.js';

async function begin(): Promise<void> {
  if (typeof document !== 'undefined') await import('../main.js');
  else if ((self.name as ThreadName) === 'master') (await import('./master-thread.js')).serveMaster();
  else await import('../background/background.js');
}

// Only an error, and no rejection, reaches the page from a thread.
begin().catch(reportError);
