// Says so when the run is not the one that the boxes, or a locked page's sliders, describe.
import { byId, element, setText } from '../dom.js';
import { isFollowed } from '../editing/restarting.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { sliderFieldsOf } from '../lesson/slider-fields.js';
import type { LiveSession } from '../live-session.js';
import './edited-run-offer.css';

const MOTION_FIELDS = ['angle', 'angularVelocity', 'position', 'velocity', 'stretch', 'stretchVelocity'];

/** The master knows of an edit, so every viewer is told. A slider on anything but the motion stays true through a push. */
function remarkOn({ state, scenario, departure }: LiveSession): string {
  if (state?.editedAt !== undefined)
    return `Edited at ${state.editedAt.toFixed(2)} s, so this run is not what the boxes say.`;
  if (!departure || departure.timeline !== state?.timeline) return '';
  const setsMotion = sliderFieldsOf(scenario).some(({ target }) => MOTION_FIELDS.includes(target.field));
  return setsMotion ? `${departure.what}, so this run is not what the sliders say.` : '';
}

export function mountEditedRunOffer(session: LiveSession, history: SceneHistory): void {
  const [text, button] = [element('span'), element('button', { id: 'restart-run', 'data-once': '' })];
  const root = byId('edited-run', HTMLElement);
  root.append(text, button);
  button.addEventListener('click', () => void history.restart().catch(session.report));
  session.onChange(() => {
    const { state, scenario, mayControl } = session;
    setText(text, remarkOn(session));
    root.hidden = text.textContent === '';
    if (!state || root.hidden) return;
    const waitsForStart = state.emergency !== undefined || (scenario && isFollowed(scenario));
    setText(button, waitsForStart ? 'Reset, and wait for Start' : 'Restart');
    button.hidden = !mayControl;
  });
}
