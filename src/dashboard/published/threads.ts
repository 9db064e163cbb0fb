export type ThreadName = 'master' | 'run';

let scriptUrl: string | undefined;

/** From the page's own script, since a file, or a sandboxed frame, may load no other. */
export function startThread(name: ThreadName): Worker {
  const script = document.getElementById('program')?.textContent ?? '';
  scriptUrl ??= URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
  return new Worker(scriptUrl, { name });
}
