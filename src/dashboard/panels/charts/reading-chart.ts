// Whatever else the scene has, over time: carts, arms, inputs, currents, tensions and energy.
import { changeGuard, element } from '../../dom.js';
import type { LiveSession } from '../../live-session.js';
import { pageMode } from '../../page-mode.js';
import { card } from '../card-elements.js';
import { readingThatMatters } from '../cards-that-matter.js';
import type { Trace } from '../samples/chart-history.js';
import { type Quantity, READINGS } from '../samples/quantities.js';
import { hidesAnyOf } from '../hidden-fields.js';
import { TimeChart } from './time-chart.js';

const givesAway = ({ name, reveals = [] }: Quantity): boolean =>
  hidesAnyOf(reveals) ||
  (name.endsWith('formula') && pageMode.hiddenFields.some(({ owner }) => owner === 'parameters'));

export function readingChart(session: LiveSession, trace: Trace, redraw: () => void) {
  const chart = new TimeChart('A reading over time', session, trace, redraw);
  const picker = element('select', { id: 'reading', 'aria-label': 'What to chart' });
  const [whenChoicesChange, whenScenarioChanges, whenUsualChanges] = [changeGuard(), changeGuard(), changeGuard()];
  let [chosen, usualName]: [Quantity | undefined, string | undefined] = [undefined, undefined];
  chart.tools.prepend(picker);
  picker.addEventListener('change', () => {
    chosen = READINGS[Number(picker.value)];
    redraw();
  });

  function update(): void {
    const { scenario } = session;
    whenScenarioChanges(scenario, () => (usualName = scenario && readingThatMatters(scenario)));
    whenUsualChanges(usualName, () => (chosen = undefined));
    const offered = READINGS.filter((each) => trace.store.columnsOf(each).size > 0 && !givesAway(each));
    const shown =
      offered.find((each) => each === chosen) ?? offered.find(({ name }) => name === usualName) ?? offered.at(0);
    if (!shown) {
      chart.update(READINGS[0]);
      return;
    }
    whenChoicesChange([...offered, shown].map((each) => READINGS.indexOf(each)).join(), () =>
      picker.replaceChildren(
        ...offered.map((each) => new Option(each.name, String(READINGS.indexOf(each)), false, each === shown)),
      ),
    );
    chart.update(shown);
  }

  return { card: card('reading-chart', 'Readings over time', chart.frame, chart.tools), update };
}
