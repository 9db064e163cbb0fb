import { isDenial, messageOf } from '../../../core/basics/errors.js';
import { changeGuard, element, setText } from '../../dom.js';
import { counted } from '../../format.js';
import { askGateway } from '../../link/gateway-link.js';
import type { LiveSession } from '../../live-session.js';

const POLL_INTERVAL_MS = 1000;
const SILENT_POLL_INTERVAL_MS = 3000;
const POLL_TIMEOUT_MS = 5000;

interface Daemon {
  name: string;
  role: string;
  isHealthy: boolean;
  restarts: number;
  pid?: number;
  problem?: string;
}

function rowOf({ name, role, isHealthy, restarts, pid, problem }: Daemon): HTMLElement {
  return element(
    'li',
    { 'data-name': name, 'data-health': isHealthy ? 'healthy' : 'unhealthy' },
    element('i', { role: 'img', 'aria-label': isHealthy ? 'healthy' : 'not healthy' }),
    element('span', { title: name }, role === 'instance' ? name.replace(/^.*-/, 'instance ') : role),
    element('small', {}, pid ? `pid ${pid}` : ''),
    element('small', restarts > 0 ? { class: 'daemon-restarted' } : {}, counted(restarts, 'restart')),
    isHealthy ? '' : element('p', {}, problem ?? 'not healthy'),
  );
}

/** It asks the gateway, which answers also while the master is down, unless only the master knows the token. */
export function daemonList(session: LiveSession): HTMLElement {
  const list = element('ul', { id: 'daemons' });
  const silence = element('p', { class: 'panel-note', id: 'daemons-problem' });
  const whenDaemonsChange = changeGuard();

  async function poll(): Promise<void> {
    let intervalMs = POLL_INTERVAL_MS;
    if (!document.hidden && session.grant && !isDenial(session.failure)) {
      let problem = '';
      const answer = askGateway<{ daemons: Daemon[] }>('daemons', { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });
      const daemons = await answer.then(
        (found) => found.daemons,
        (error: unknown) => void (problem = messageOf(error).split(';')[0]),
      );
      setText(silence, problem && `Not known: ${problem}.`);
      list.classList.toggle('daemons-unknown', !daemons);
      if (!daemons) intervalMs = SILENT_POLL_INTERVAL_MS;
      else whenDaemonsChange(JSON.stringify(daemons), () => list.replaceChildren(...daemons.map(rowOf)));
    }
    setTimeout(() => void poll(), intervalMs);
  }

  void poll();
  return element('div', {}, list, silence);
}
