import { element, setText } from '../dom.js';
import { seriesColour } from '../palette.js';
import { card, reading, swatch } from './parts.js';
import { degreesOf, fixed } from '../format.js';
import { measurePeriod, smallSwingSeconds } from './period.js';
import type { Trace } from './trace.js';

export function periodCard(trace: Trace) {
  const figure = element('output', { id: 'period', class: 'period-figure', 'aria-live': 'off' }, '–');
  const [dot, caption] = [swatch(0), element('span')];
  const [frequency, amplitude] = [reading('Frequency'), reading('Amplitude')];
  const [smallSwing, excess] = [reading('Small swing, 2π√(L/g)'), reading('Difference')];

  function update(): void {
    const { focus } = trace;
    const period = focus && measurePeriod(trace.motionsOf(focus.id));
    const smallSeconds = focus ? smallSwingSeconds(focus) : Infinity;
    const hasSmallSwing = Number.isFinite(smallSeconds);
    const cycle = period?.amplitudeRad === undefined ? 'latest turn' : 'latest swing';
    dot.style.background = seriesColour(focus?.id);
    setText(caption, focus ? `Pendulum ${focus.id}, ${period ? cycle : 'no whole swing yet'}` : 'No pendulum');
    setText(figure, period ? `${fixed(period.seconds, 4)} s` : '–');
    setText(frequency.value, period ? `${fixed(1 / period.seconds, 4)} Hz` : '–');
    setText(amplitude.value, period?.amplitudeRad === undefined ? '–' : `${fixed(degreesOf(period.amplitudeRad), 1)}°`);
    setText(smallSwing.value, hasSmallSwing ? `${fixed(smallSeconds, 4)} s` : '–');
    setText(excess.value, period && hasSmallSwing ? `${fixed(100 * (period.seconds / smallSeconds - 1), 2)} %` : '–');
  }

  const readings = element('dl', { class: 'panel-readings' }, frequency.row, amplitude.row, smallSwing.row, excess.row);
  const subject = element('p', { class: 'panel-note' }, dot, caption);
  return { card: card('period-card', 'Measured period', figure, subject, readings), update };
}
