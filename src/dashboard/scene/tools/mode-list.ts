// The normal modes, each as a button that starts the scene in it.
import { messageOf } from '../../../core/basics/errors.js';
import { isArm } from '../../../core/model/cart-fields.js';
import type { Scenario } from '../../../core/model/scenario.js';
import { bodyIn, fieldIn } from '../../../lab/linear/names.js';
import { type NormalMode, normalModesOf } from '../../../lab/linear/normal-modes.js';
import { changeGuard, element } from '../../dom.js';
import { playIfHarmless } from '../../editing/restarting.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import type { LiveSession } from '../../live-session.js';
import { showNotice } from '../../notices.js';
import { pageMode } from '../../page-mode.js';
import type { Tool } from './tool.js';

const MOST_SKETCHED = 8;
const LEAST_SHARE = 0.02;

/** Which way each part goes, such as “0→ 1←”; or the one pendulum that swings by itself. */
function sketchOf({ shares }: NormalMode): string {
  const all = Object.entries(shares);
  if (all.length === 1) return `pendulum ${bodyIn(all[0][0])}`;
  const isStill = (share: number) => Math.abs(share) < LEAST_SHARE;
  // A bob on a spring has two shares, and is still only if both are.
  const moving = new Set(all.flatMap(([name, share]) => (isStill(share) ? [] : bodyIn(name))));
  const entries = all.filter(
    ([name, share]) => !isStill(share) || (!moving.has(bodyIn(name)) && fieldIn(name) !== 'stretch'),
  );
  const labelOf = (name: string) => bodyIn(name).replace(/^cart\./, '');
  const signOf = ([name, share]: [string, number]) =>
    isStill(share) ? '·' : (fieldIn(name) === 'stretch' ? '↓↑' : '→←')[share > 0 ? 0 : 1];
  return entries.length > MOST_SKETCHED ? '' : entries.map((entry) => labelOf(entry[0]) + signOf(entry)).join(' ');
}

function motionsIn({ pendulums, carts }: Scenario) {
  return {
    pendulums: pendulums.map(({ id, angle, angularVelocity, stiffness, string, stretch, stretchVelocity }) => ({
      id,
      angle,
      angularVelocity,
      ...((stiffness || string) && { stretch: stretch ?? 0, stretchVelocity: stretchVelocity ?? 0 }),
    })),
    carts: carts.map((cart) => {
      const { id, position, velocity, angle = 0, angularVelocity = 0 } = cart;
      return isArm(cart) ? { id, angle, angularVelocity } : { id, position, velocity };
    }),
  };
}

export function modeList(session: LiveSession, history: SceneHistory, refit: () => void): Tool {
  const panel = element('div', { id: 'mode-list', class: 'tool-panel' });
  // A frequency, or a warning's number, might give a hidden value away.
  const showsNumbers = () => pageMode.hiddenFields.length === 0;
  let isOn = false;

  async function startIn({ start }: NormalMode): Promise<void> {
    const { pendulums, carts } = motionsIn(start);
    const timeScale = session.state?.timeScale ?? 1;
    if (pageMode.isLocked) {
      await session.call('Reset', {});
      // The scenario is not the student's to edit, so it is the run that is put there.
      const events = [
        ...carts.map(({ id, ...fields }) => ({ setCart: { cart: id, ...fields } })),
        ...pendulums.map(({ id, ...fields }) => ({ set: { pendulum: id, ...fields } })),
      ];
      session.noteDeparture((await session.call('AddEvents', { events })).state, 'Started in a normal mode');
    } else await history.updateAndRestart(() => ({ pendulums, carts }));
    const { state } = await session.call('GetState', { filter: { limit: 0 } });
    const { isRunning } = await playIfHarmless(session, state, start, timeScale);
    if (!isRunning) showNotice('The mode is set, and waits for Start.', 'warn', 'edit');
    refit();
  }

  function buttonFor(mode: NormalMode, index: number): HTMLElement {
    const name = showsNumbers() ? `${mode.frequencyHz.toPrecision(4)} Hz` : `Mode ${index + 1}`;
    const sketch = sketchOf(mode) + (mode.isGrowing ? ', growing' : '');
    const button = element(
      'button',
      { title: 'Start in this mode', 'data-once': '' },
      `${name} `,
      element('small', {}, sketch),
    );
    button.addEventListener('click', () => void startIn(mode).catch(session.report));
    return button;
  }

  function contentFor(scenario: Scenario | undefined): HTMLElement[] {
    if (!scenario?.pendulums.length) return [element('small', {}, 'There are no modes to list.')];
    try {
      const { modes, warnings } = normalModesOf(scenario);
      const lead = modes.length > 0 ? 'Start a small swing in:' : 'Nothing here swings about its rest.';
      const omissions = element(
        'details',
        { open: '' },
        element('summary', {}, 'What they leave out'),
        element('small', {}, `${warnings.join('; ')}.`),
      );
      const notes = showsNumbers() && warnings.length > 0 ? [omissions] : [];
      return [element('small', {}, lead), ...modes.map(buttonFor), ...notes];
    } catch (error) {
      const reason = showsNumbers() ? `: ${messageOf(error).replace(/\. To linearise.*/, '')}` : '';
      return [element('small', {}, `No modes${reason}.`)];
    }
  }

  const whenScenarioChanges = changeGuard();
  function show(): void {
    if (!isOn) return;
    whenScenarioChanges(session.scenario, () => panel.replaceChildren(...contentFor(session.scenario)));
    for (const button of panel.querySelectorAll('button')) button.disabled = !session.mayControl;
  }
  session.onChange(show);
  return {
    name: 'Normal modes',
    panel,
    setOn(wanted) {
      isOn = wanted;
      show();
    },
  };
}
