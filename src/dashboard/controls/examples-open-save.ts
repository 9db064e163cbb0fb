// Examples and scenario files.
import { messageOf } from '../../core/basics/errors.js';
import { shortened } from '../../core/scenario/input-checks.js';
import { parseScenario } from '../../core/scenario/file/scenario-file.js';
import { byId, readFile, saveFile } from '../dom.js';
import { pageMode } from '../page-mode.js';
import { mountGallery } from '../gallery/gallery.js';
import type { LiveSession } from '../live-session.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { clearNotices, showNotice, showWarnings } from '../notices.js';
import { onSingleClick } from './double-clicks.js';

const MOST_ERRORS_SHOWN = 8;

async function save({ simulation = '' }: LiveSession, history: SceneHistory): Promise<void> {
  const { scenario, memory, isOwn } = await history.read();
  const { text, leftOut } = memory.fileOf(scenario);
  saveFile(`${pageMode.fileStemOf(simulation)}.yaml`, 'application/yaml', text);
  if (leftOut.length > 0) {
    const listed = shortened(leftOut, MOST_ERRORS_SHOWN).join(', ');
    showNotice(`The scene has changed, so these expectations are saved only as a comment: ${listed}.`, 'warn', 'file');
  }
  if (memory.expected && !isOwn)
    showNotice('The scene was changed elsewhere, so the saved expect block may not fit it.', 'warn');
}

export function mountScenarios(session: LiveSession, history: SceneHistory, onLoaded: () => void): void {
  /** What is said of a file stays until the next one. */
  async function load(name: string, content: string | Promise<Uint8Array>): Promise<void> {
    clearNotices('file');
    try {
      showWarnings({ warnings: await history.load(parseScenario(await content, name)) }, 'file');
      onLoaded();
    } catch (error) {
      showNotice(shortened(messageOf(error).split('\n'), MOST_ERRORS_SHOWN).join('\n'), 'danger', 'file');
    }
  }

  mountGallery(session, (name, text) => void load(`${name}.yaml`, text));

  const chooser = byId('file', HTMLInputElement);
  chooser.addEventListener('change', () => {
    const file = chooser.files?.item(0);
    if (file) void load(file.name, readFile(file));
    chooser.value = '';
  });
  onSingleClick('new', () => void load('a new scene', 'pendulums: []'));
  onSingleClick('open', () => chooser.click());
  onSingleClick('save', () => void save(session, history).catch(session.report));
}
