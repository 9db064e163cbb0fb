import { changeGuard, element } from '../dom.js';
import { counted } from '../format.js';
import { fetchWithToken } from '../token.js';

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

async function fetchDaemons(): Promise<Daemon[]> {
  const response = await fetchWithToken('daemons', { signal: AbortSignal.timeout(POLL_TIMEOUT_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return ((await response.json()) as { daemons: Daemon[] }).daemons;
}

/** It asks the gateway, which answers also while the master is down. */
export function daemonList(): HTMLElement {
  const list = element('ul', { id: 'daemons' });
  const silence = element('p', { class: 'panel-note', hidden: '' }, 'The gateway does not answer.');
  const whenDaemonsChange = changeGuard();

  async function poll(): Promise<void> {
    let intervalMs = POLL_INTERVAL_MS;
    if (!document.hidden) {
      const daemons = await fetchDaemons().catch(() => undefined);
      silence.hidden = daemons !== undefined;
      list.classList.toggle('daemons-unknown', !daemons);
      if (!daemons) intervalMs = SILENT_POLL_INTERVAL_MS;
      else whenDaemonsChange(JSON.stringify(daemons), () => list.replaceChildren(...daemons.map(rowOf)));
    }
    setTimeout(() => void poll(), intervalMs);
  }

  void poll();
  return element('div', {}, list, silence);
}
