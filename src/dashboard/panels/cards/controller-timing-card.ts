// How well a controller keeps time. It shows only once there is one.
import type { DelayStats } from '../../../core/model/control-loop-types.js';
import { element, setText } from '../../dom.js';
import { refresher } from '../../link/periodic-refresh.js';
import type { LiveSession } from '../../live-session.js';
import { card, reading } from '../card-elements.js';

const LEAST_GAP_MS = 1500;

const delayText = ({ count, medianMs, p99Ms, worstMs }: DelayStats): string =>
  count > 0 ? `${[medianMs, p99Ms, worstMs].map((ms) => ms.toFixed(1)).join(' / ')} ms` : '–';

export function loopCard(session: LiveSession): HTMLElement {
  const lines = [
    'Samples',
    'Missed by the controller',
    'Late from the master',
    'Commands refused',
    'Answer',
    'Sending',
  ].map(reading);
  const note = element('p', { class: 'panel-note' });
  const root = card(
    'loop-card',
    'Control loop',
    element('dl', { class: 'panel-readings' }, ...lines.map(({ row }) => row)),
    note,
  );
  let hasController = false;
  // Its figures are the present's, and no past ones are kept.
  const showIfTrue = () => (root.hidden = !hasController || session.looked !== undefined);
  showIfTrue();
  session.onChange(showIfTrue);

  async function refresh(): Promise<void> {
    const stats = await session.call('GetLoopStats', {});
    const { samples, missedSamples, lateSamples, refusedCommands, responseDelay, sampleDelay } = stats;
    hasController = stats.controllers + responseDelay.count > 0;
    showIfTrue();
    const counts = [samples, missedSamples, lateSamples, refusedCommands].map((count) => count.toLocaleString('en'));
    [...counts, delayText(responseDelay), delayText(sampleDelay)].forEach((text, index) =>
      setText(lines[index].value, text),
    );
    setText(
      note,
      `${stats.rate} Hz, in ${stats.lockstep ? 'lockstep' : 'real time'}. Times are the median, p99 and worst.`,
    );
  }
  const keyOf = () =>
    session.isConnected && !document.hidden
      ? `${String(session.state?.simulation)} ${Math.floor(performance.now() / LEAST_GAP_MS)}`
      : undefined;
  session.onChange(refresher(keyOf, refresh, LEAST_GAP_MS));
  return root;
}
