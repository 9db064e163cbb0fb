import type { SceneHistory } from '../editing/scene-history.js';
import type { LiveSession } from '../live-session.js';
import { angleChart } from './charts/angle-chart.js';
import { collisionCard } from './cards/collision-card.js';
import { type CardName, cardsThatMatter } from './cards-that-matter.js';
import { changeGuard, element } from '../dom.js';
import { downloadCard } from './cards/download-card.js';
import { energyCard } from './cards/energy-card.js';
import './instruments.css';
import { periodCard } from './cards/period-card.js';
import { phaseChart } from './charts/phase-chart.js';
import { loopCard } from './cards/controller-timing-card.js';
import { readingChart } from './charts/reading-chart.js';
import { sectionChart } from './section/section-chart.js';
import { throttled } from './throttle.js';
import { Trace } from './samples/chart-history.js';

const CHART_INTERVAL_MS = 66;
const UNSEEN_CHART_INTERVAL_MS = 1000;
const READING_INTERVAL_MS = 200;

export function mountInstruments(root: HTMLElement, session: LiveSession, history: SceneHistory): void {
  const cardsInView = new Set<Element>();
  const drawer = (intervalMs: number, isInView: boolean) =>
    throttled(intervalMs, () => {
      for (const chart of [angle, phase, readings]) if (cardsInView.has(chart.card) === isInView) chart.update();
    });
  const [drawSeen, drawUnseen] = [drawer(CHART_INTERVAL_MS, true), drawer(UNSEEN_CHART_INTERVAL_MS, false)];
  const redraw = () => {
    drawSeen();
    drawUnseen();
  };
  const viewWatcher = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) cardsInView[isIntersecting ? 'add' : 'delete'](target);
    redraw();
  });
  const reread = throttled(READING_INTERVAL_MS, () => {
    for (const panel of [energy, period, collisions, downloads]) panel.update();
  });
  const trace = new Trace(session, () => {
    redraw();
    reread();
  });
  const angle = angleChart(session, history, trace, redraw);
  const phase = phaseChart(session, trace, angle.legend, redraw);
  const readings = readingChart(session, trace, redraw);
  for (const { card } of [angle, phase, readings]) viewWatcher.observe(card);
  const [energy, period] = [energyCard(session), periodCard(session)];
  const [collisions, downloads] = [collisionCard(session), downloadCard(session)];
  const cards: Record<CardName, HTMLElement> = {
    angle: angle.card,
    readings: readings.card,
    section: sectionChart(session),
    phase: phase.card,
    period: period.card,
    energy: energy.card,
    collisions: collisions.card,
    downloads: downloads.card,
    loop: loopCard(session),
  };
  for (const [name, card] of Object.entries(cards)) card.dataset.card = name;
  const whenScenarioChanges = changeGuard();
  const markCards = () =>
    whenScenarioChanges(session.scenario, () => {
      const names: string[] = session.scenario ? cardsThatMatter(session.scenario) : ['angle', 'period'];
      for (const [name, card] of Object.entries(cards)) {
        card.toggleAttribute('data-matters', names.includes(name));
        card.style.order = names.includes(name) ? String(names.indexOf(name) - names.length) : '';
      }
    });
  session.onChange(markCards);
  markCards();
  root.append(
    element(
      'div',
      { class: 'instrument-frame' },
      element('div', { class: 'instrument-grid' }, ...Object.values(cards)),
    ),
  );
  reread();
}
