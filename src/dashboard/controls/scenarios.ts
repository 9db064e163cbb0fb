// Examples and scenario files.
import { parse, stringify } from 'yaml';
import fivePendulums from '../../../examples/five-pendulums.yaml';
import newtonsCradle from '../../../examples/newtons-cradle.yaml';
import obstacles from '../../../examples/obstacles.yaml';
import pendulumWave from '../../../examples/pendulum-wave.yaml';
import twoPendulums from '../../../examples/two-pendulums.yaml';
import type { RequestOf } from '../../coordinator/api.js';
import { messageOf } from '../../model/errors.js';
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
};

async function save(session: LiveSession): Promise<void> {
  saveFile(`${session.simulation}.yaml`, 'application/yaml', stringify(await readScenario(session)));
}

export function mountScenarios(session: LiveSession, onLoaded: () => void): void {
  async function load(name: string, text: string | Promise<string>): Promise<void> {
    try {
      // The master checks it.
      const scenario = parse(await text) as RequestOf<'LoadScenario'>['scenario'];
      showWarnings(await session.call('LoadScenario', { scenario }));
      onLoaded();
    } catch (error) {
      session.report(`${name}: ${messageOf(error)}`);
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
    if (file) void load(file.name, file.text());
    chooser.value = '';
  });
  onClick('open', () => chooser.click());
  onClick('save', () => void save(session).catch(session.report));
}
