// A sandboxed frame refuses forms and downloads, and says so only in the console.
import { showNotice } from '../notices.js';

export function mountSandboxAids(): void {
  for (const button of document.querySelectorAll<HTMLButtonElement>('form[method=dialog] button:not([type=button])')) {
    button.type = 'button';
    button.addEventListener('click', () => button.closest('dialog')?.close());
  }
  // Whether the frame allows downloads cannot be asked.
  if (window.parent === window || window.origin !== 'null') return;
  addEventListener('click', ({ target }) => {
    if (target instanceof Element && target.closest('#save, .download-row button'))
      showNotice('If no file comes, the site around this page forbids downloads. Open the page by itself.', 'warn');
  });
}
