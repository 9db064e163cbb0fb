// Examples and scenario files.
import '../zod-without-eval.js';
import beats from '../../../examples/beats.yaml';
import cartPole from '../../../examples/cart-pole.yaml';
import crane from '../../../examples/crane.yaml';
import doublePendulum from '../../../examples/double-pendulum.yaml';
import fivePendulums from '../../../examples/five-pendulums.yaml';
import kapitza from '../../../examples/kapitza.yaml';
import newtonsCradle from '../../../examples/newtons-cradle.yaml';
import obstacles from '../../../examples/obstacles.yaml';
import pendulumWave from '../../../examples/pendulum-wave.yaml';
import periodDoubling from '../../../examples/period-doubling.yaml';
import resonance from '../../../examples/resonance.yaml';
import twoPendulums from '../../../examples/two-pendulums.yaml';
import { messageOf } from '../../model/errors.js';
import { LIMITS } from '../../model/limits.js';
import { shortened } from '../../scenario/fields.js';
import { parseScenario } from '../../scenario/file/scenario-file.js';
import { mergeWarnings } from '../../scenario/file/warnings.js';
import { scenarioText } from '../../scenario/file/write.js';
import { byId, element, onClick, saveFile } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { showWarnings } from '../notices.js';
import { readScenario } from '../paged.js';

const EXAMPLES: Record<string, string> = {
  'Two pendulums': twoPendulums,
  'Five pendulums': fivePendulums,
  'Newton’s cradle': newtonsCradle,
  'Pendulum wave': pendulumWave,
  Obstacles: obstacles,
  'Double pendulum': doublePendulum,
  Beats: beats,
  Resonance: resonance,
  'Period doubling': periodDoubling,
  'Kapitza’s pendulum': kapitza,
  'Cart-pole': cartPole,
  Crane: crane,
};

const MOST_ERRORS_SHOWN = 8;

/** One byte past the limit is enough to refuse it. */
async function bytesOf(file: File): Promise<Uint8Array> {
  return new Uint8Array(await file.slice(0, LIMITS.fileBytes + 1).arrayBuffer());
}

async function save(session: LiveSession): Promise<void> {
  saveFile(`${session.simulation}.yaml`, 'application/yaml', scenarioText(await readScenario(session)));
}

export function mountScenarios(session: LiveSession, onLoaded: () => void): void {
  async function load(name: string, content: string | Promise<Uint8Array>): Promise<void> {
    try {
      const { scenario, warnings } = parseScenario(await content, name);
      const loaded = await session.call('LoadScenario', { scenario });
      showWarnings({ warnings: mergeWarnings(warnings, loaded.warnings) });
      onLoaded();
    } catch (error) {
      const lines = messageOf(error).split('\n');
      session.report(shortened(lines, MOST_ERRORS_SHOWN).join('\n'));
    }
  }

  const picker = byId('example', HTMLSelectElement);
  for (const [name, text] of Object.entries(EXAMPLES)) {
    const button = element('button', {}, name);
    button.addEventListener('click', () => void load(name, text));
    byId('empty-examples', HTMLElement).append(button);
    picker.append(new Option(name));
  }
  picker.addEventListener('change', () => {
    if (picker.value) void load(picker.value, EXAMPLES[picker.value]);
  });
  // Not sooner, or the arrow keys could never get past the first.
  picker.addEventListener('blur', () => (picker.value = ''));

  const chooser = byId('file', HTMLInputElement);
  chooser.addEventListener('change', () => {
    const file = chooser.files?.item(0);
    if (file) void load(file.name, bytesOf(file));
    chooser.value = '';
  });
  onClick('open', () => chooser.click());
  onClick('save', () => void save(session).catch(session.report));
}
