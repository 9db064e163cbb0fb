// A link holds the whole scenario in its fragment, so nothing is stored until someone opens it.
import { fromBase64url, toBase64url } from '@exodus/bytes/base64.js';
import { getStreamAsArrayBuffer } from 'get-stream';
import type { RequestOf } from '../../coordinator/api.js';
import { DEFAULT_SIMULATION } from '../../model/scenario.js';
import { withoutUnitWarnings } from '../../scenario/unit-warnings.js';
import { byId, onClick } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { showWarnings } from '../notices.js';
import { readScenario } from '../paged.js';

const PREFIX = '#scenario=';
const MOST_UNPACKED_BYTES = 2 ** 24;

async function pack(text: string): Promise<string> {
  const packed = new Blob([text]).stream().pipeThrough(new CompressionStream('deflate'));
  return toBase64url(new Uint8Array(await new Response(packed).arrayBuffer()));
}

async function unpack(code: string): Promise<unknown> {
  const unpacked = new Blob([fromBase64url(code, { padding: 'both' })])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'));
  const buffer = await getStreamAsArrayBuffer(unpacked, { maxBuffer: MOST_UNPACKED_BYTES });
  // That buffer is resizable, which a Response refuses; a copy is not.
  return new Response(buffer.slice(0)).json();
}

async function createCopy(session: LiveSession, code: string): Promise<string> {
  const scenario = (await unpack(code).catch(() => {
    throw new Error('This share link is damaged, cut short or too large.');
  })) as RequestOf<'CreateSimulation'>['scenario'];
  const simulation = `shared-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  showWarnings(withoutUnitWarnings(await session.call('CreateSimulation', { simulation, scenario })));
  return simulation;
}

/** Shows the simulation that the address names, or a new copy of the scenario that it holds. */
export async function followAddress(session: LiveSession): Promise<void> {
  let simulation = new URLSearchParams(location.search).get('simulation') || DEFAULT_SIMULATION;
  try {
    if (location.hash.startsWith(PREFIX)) simulation = await createCopy(session, location.hash.slice(PREFIX.length));
  } catch (error) {
    session.report(error);
  }
  session.show(simulation);
}

export function mountShare(session: LiveSession): void {
  const link = byId('share-link', HTMLInputElement);
  const copyButton = byId('copy', HTMLButtonElement);
  async function share(): Promise<void> {
    link.value =
      location.origin + location.pathname + PREFIX + (await pack(JSON.stringify(await readScenario(session))));
    copyButton.textContent = 'Copy';
    byId('share-dialog', HTMLDialogElement).showModal();
    link.select();
  }
  async function copy(): Promise<void> {
    link.select();
    await navigator.clipboard.writeText(link.value);
    copyButton.textContent = 'Copied';
  }
  onClick('share', () => void share().catch(session.report));
  // Plain HTTP has no clipboard, except on localhost.
  onClick('copy', () => void copy().catch(() => (copyButton.textContent = 'Selected: copy it by hand')));
  addEventListener('hashchange', () => void followAddress(session));
}
