import { classLinkName } from '../../cluster/common/timestamped-simulation-names.js';
import { byId, onClick, setText } from '../dom.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { classLink, randomText, scenarioLink } from '../link/page-address.js';
import { hasToken } from '../link/token.js';
import type { LiveSession } from '../live-session.js';
import { onSingleClick } from './double-clicks.js';

const LOOPBACK = /^(localhost|.*\.localhost|127(\.\d+){3}|\[::1\])$/;

export type SharedLink = [url: string, promise: string];

/** With tokens, a reader could not make a simulation. So the scene is put aside, with a token that can only copy it. */
export async function clusterLink(session: LiveSession, history: SceneHistory): Promise<SharedLink> {
  const { scenario } = await history.read();
  if (!hasToken())
    return [
      await scenarioLink(scenario),
      'Whoever opens the link gets a simulation of their own. Yours stays as it is.',
    ];
  const simulation = classLinkName(Date.now(), randomText());
  await session.call('CreateSimulation', { simulation, scenario });
  const { token } = await session.call('CreateToken', { simulation, name: 'class', access: 'read', mayCopy: true });
  return [
    classLink(simulation, token),
    `Each browser that opens the link gets one copy of this scene, and sees no other. To withdraw the link, delete “${simulation}” under Simulations.`,
  ];
}

export function mountShare(session: LiveSession, linkAndPromise: () => Promise<SharedLink>): void {
  const [link, copyButton] = [byId('share-link', HTMLInputElement), byId('copy', HTMLButtonElement)];

  async function share(): Promise<void> {
    const [url, promise] = await linkAndPromise();
    link.value = url;
    setText(byId('share-promise', HTMLElement), promise);
    byId('share-loopback', HTMLElement).hidden = !LOOPBACK.test(location.hostname);
    copyButton.textContent = 'Copy';
    byId('share-dialog', HTMLDialogElement).showModal();
    link.select();
  }
  async function copy(): Promise<void> {
    link.select();
    await navigator.clipboard.writeText(link.value);
    copyButton.textContent = 'Copied';
  }
  onSingleClick('share', () => void share().catch(session.report));
  // Plain HTTP has no clipboard, except on localhost.
  onClick('copy', () => void copy().catch(() => (copyButton.textContent = 'Selected: copy it by hand')));
}
