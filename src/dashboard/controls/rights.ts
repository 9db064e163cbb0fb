// Disables what cannot be done now, or not with this token.
import { byId, changeGuard } from '../dom.js';
import type { LiveSession } from '../live-session.js';

export function mountRights(session: LiveSession): void {
  const whenRightsChange = changeGuard();
  function follow(): void {
    const { grant, mayControl, isConnected } = session;
    whenRightsChange([grant?.access, mayControl, isConnected].join(), () => {
      byId('read-only', HTMLElement).hidden = grant?.access !== 'read';
      const allowed: Record<string, boolean> = {
        read: isConnected,
        control: mayControl,
        cluster: grant?.access === 'cluster',
      };
      for (const control of document.querySelectorAll<HTMLButtonElement>('[data-needs]'))
        control.disabled = !control.dataset.needs?.split(' ').every((need) => allowed[need]);
    });
  }
  session.onChange(follow);
  follow();
}
