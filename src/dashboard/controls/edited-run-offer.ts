// Says so when the run is not the one that the boxes describe. The master knows, so every viewer is told.
import { byId, element, setText } from '../dom.js';
import { isFollowed } from '../editing/restarting.js';
import type { SceneHistory } from '../editing/undo-history.js';
import type { LiveSession } from '../live-session.js';
import './edited-run-offer.css';

export function mountEditedRunOffer(session: LiveSession, history: SceneHistory): void {
  const [text, button] = [element('span'), element('button', { id: 'restart-run', 'data-once': '' })];
  const root = byId('edited-run', HTMLElement);
  root.append(text, button);
  button.addEventListener('click', () => void history.restart().catch(session.report));
  session.onChange(() => {
    const { state, scenario, mayControl } = session;
    root.hidden = state?.editedAt === undefined;
    if (state?.editedAt === undefined) return;
    const waitsForStart = state.emergency !== undefined || (scenario && isFollowed(scenario));
    setText(text, `Edited at ${state.editedAt.toFixed(2)} s, so this run is not what the boxes say.`);
    setText(button, waitsForStart ? 'Reset, and wait for Start' : 'Restart');
    button.hidden = !mayControl;
  });
}
