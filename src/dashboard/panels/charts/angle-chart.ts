import { setText } from '../../dom.js';
import type { SceneHistory } from '../../editing/scene-history.js';
import type { LiveSession } from '../../live-session.js';
import { card } from '../card-elements.js';
import type { Trace } from '../samples/chart-history.js';
import { Overlay } from '../recording/overlay.js';
import { TimeChart } from './time-chart.js';

const TITLE = 'Angle over time';

export function angleChart(session: LiveSession, history: SceneHistory, trace: Trace, redraw: () => void) {
  const chart = new TimeChart(TITLE, session, trace, redraw);
  const overlay = new Overlay(session, history, (seconds) => trace.showRecording(seconds));
  chart.buttons.prepend(overlay.button);
  const root = card('angle-chart', TITLE, chart.frame, chart.tools, overlay.root);

  function update(): void {
    const { quantity, dots } = overlay;
    const heading = root.querySelector('h2');
    if (heading) setText(heading, `${quantity.name[0].toUpperCase()}${quantity.name.slice(1)} over time`);
    chart.update(quantity, dots);
  }

  return { card: root, legend: chart.legend, update };
}
