// The emergency button, and the banner of a hold with its Release.
import { byId, onClick, setText } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { showNotice } from '../notices.js';
import { messageOf } from '../../core/basics/errors.js';
import type { StopRecord } from '../../core/model/state-types.js';
import { confirmation } from './double-clicks.js';

const SOURCE = 'dashboard';

function describe({ stopId, source, timestamp }: StopRecord): string {
  return `Stop ${stopId}${source === undefined ? '' : `, from “${source}”`}, at ${new Date(timestamp).toLocaleString()}.`;
}

export function mountEmergency(session: LiveSession): void {
  const [banner, title, detail, question] = [
    'emergency',
    'emergency-title',
    'emergency-detail',
    'release-question',
  ].map((id) => byId(id, HTMLElement));
  const [button, release] = ['emergency-stop', 'release'].map((id) => byId(id, HTMLButtonElement));
  const dialog = byId('release-dialog', HTMLDialogElement);
  const ask = confirmation(byId('confirm-release', HTMLButtonElement));
  /** The stop that the dialog asks about. It is the one released, whatever has come since. */
  let asked: { simulation: string; stopId: string } | undefined;

  // Behind no edit, and tried even while the page believes that it is cut off.
  onClick('emergency-stop', () => {
    session.call('EmergencyStop', { source: SOURCE }).catch((error: unknown) => {
      showNotice(`The emergency stop may not have arrived: ${messageOf(error)}`, 'danger');
    });
  });
  onClick('release', () => {
    const { state } = session;
    if (!state?.lastStop) return;
    asked = { simulation: state.simulation, stopId: state.lastStop.stopId };
    setText(question, describe(state.lastStop));
    ask();
    dialog.showModal();
  });
  onClick('confirm-release', () => {
    if (asked) session.call('Release', asked).catch(session.report);
  });

  session.onChange(() => {
    const { state, isConnected, mayControl } = session;
    const isHeld = state?.emergency === 'held';
    button.disabled = !mayControl;
    banner.hidden = state?.emergency === undefined;
    banner.dataset.emergency = state?.emergency ?? '';
    release.hidden = !isHeld;
    release.disabled = !isConnected || !mayControl;
    if (dialog.open && (!isHeld || state.lastStop?.stopId !== asked?.stopId)) dialog.close();
    if (!state?.emergency || !state.lastStop) return;
    setText(title, isHeld ? 'Emergency stop' : 'Emergency stop released');
    const advice = isHeld ? 'Nothing moves until it is released, and then started.' : 'Start restarts the devices.';
    setText(detail, `${describe(state.lastStop)} ${advice}`);
  });
}
