// Examples and scenario files.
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
import rotaryPendulum from '../../../examples/rotary-pendulum.yaml';
import reactionWheel from '../../../examples/reaction-wheel.yaml';
import hoistingCrane from '../../../examples/hoisting-crane.yaml';
import pumpedSwing from '../../../examples/pumped-swing.yaml';
import springPendulum from '../../../examples/spring-pendulum.yaml';
import galileosPeg from '../../../examples/galileos-peg.yaml';
import metronomes from '../../../examples/metronomes.yaml';
import twoPendulums from '../../../examples/two-pendulums.yaml';
import { messageOf } from '../../core/basics/errors.js';
import { shortened } from '../../core/scenario/input-checks.js';
import { parseScenario } from '../../core/scenario/file/scenario-file.js';
import { byId, element, onClick, readFile, saveFile } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import type { SceneHistory } from '../editing/undo-history.js';
import { clearNotices, showNotice, showWarnings } from '../notices.js';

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
  'Rotary pendulum': rotaryPendulum,
  'Reaction wheel': reactionWheel,
  'Hoisting crane': hoistingCrane,
  'Pumped swing': pumpedSwing,
  'Spring pendulum': springPendulum,
  'Galileo’s peg': galileosPeg,
  Metronomes: metronomes,
};

const MOST_ERRORS_SHOWN = 8;

async function save({ simulation = '' }: LiveSession, history: SceneHistory): Promise<void> {
  const { scenario, memory, isOwn } = await history.read();
  const { text, leftOut } = memory.fileOf(scenario);
  saveFile(`${simulation}.yaml`, 'application/yaml', text);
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

  const picker = byId('example', HTMLSelectElement);
  for (const [name, text] of Object.entries(EXAMPLES)) {
    const button = element('button', { 'data-needs': 'control' }, name);
    button.addEventListener('click', () => void load(name, text));
    byId('empty-examples', HTMLElement).append(button);
    picker.append(new Option(name));
  }
  picker.addEventListener('change', () => {
    if (picker.value) void load(picker.value, EXAMPLES[picker.value]);
    if (document.activeElement !== picker) picker.value = '';
  });
  // Not sooner, or the arrow keys could never get past the first. A click leaves it just before its change is heard.
  picker.addEventListener('blur', () => setTimeout(() => (picker.value = '')));

  const chooser = byId('file', HTMLInputElement);
  chooser.addEventListener('change', () => {
    const file = chooser.files?.item(0);
    if (file) void load(file.name, readFile(file));
    chooser.value = '';
  });
  onClick('new', () => void load('a new scene', 'pendulums: []'));
  onClick('open', () => chooser.click());
  onClick('save', () => void save(session, history).catch(session.report));
}
