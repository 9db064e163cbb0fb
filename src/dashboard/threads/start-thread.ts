import { pageMode } from '../page-mode.js';

/** Only a published page holds its own master. */
export type ThreadName = 'master' | 'background';

let scriptUrl: string | undefined;

export function startThread(name: ThreadName): Worker {
  if (!pageMode.isPublished) return new Worker(`${name}.js`, { name, type: 'module' });
  // From the page's own script, since a file, or a sandboxed frame, may load no other.
  const script = document.getElementById('program')?.textContent ?? '';
  scriptUrl ??= URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  return new Worker(scriptUrl, { name });
}
