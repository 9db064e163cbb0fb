// What machines have besides their pendulums' angles, over time. It shows only once there is such a thing.
import type uPlot from 'uplot';
import { type BodyReading, readingsOfState } from '../../core/model/body-readings.js';
import type { CartState, PendulumState } from '../../core/model/state-types.js';
import { changeGuard, element } from '../dom.js';
import { degreesOf } from '../format.js';
import { readPalette } from '../palette.js';
import type { Session } from '../session.js';
import { card, swatch } from './card-elements.js';
import { axis, lineOf, paddedRange, Plot } from './chart-base.js';
import type { Sample, Trace } from './chart-history.js';

type Body = PendulumState | CartState;

interface Quantity {
  name: string;
  unit: string;
  of(body: Body): number | undefined;
}

/** Carts have no colours, so these tell them apart. */
const CART_LINES = [
  { dash: [], sign: '──' },
  { dash: [8, 5], sign: '– –' },
  { dash: [2, 4], sign: '···' },
];
const LEAST_RANGE = 1e-3;

const ofArm =
  (name: 'angle' | 'angularVelocity') =>
  (body: Body): number | undefined =>
    typeof body.id === 'string' && body[name] !== undefined ? degreesOf(body[name]) : undefined;
const reading = (name: BodyReading) => (body: Body) => readingsOfState(body)[name];

const QUANTITIES: Quantity[] = [
  { name: 'arm angle', unit: '°', of: ofArm('angle') },
  { name: 'arm speed', unit: '°/s', of: ofArm('angularVelocity') },
  { name: 'current', unit: 'A', of: reading('current') },
  { name: 'tension', unit: 'N', of: reading('tension') },
  { name: 'stretch', unit: 'cm', of: reading('stretch') },
  { name: 'length', unit: 'cm', of: reading('length') },
];

const bodiesOf = (sample: Sample | undefined): Body[] => (sample ? [...sample.pendulums, ...sample.carts] : []);

export function readingChart(session: Session, trace: Trace, redraw: () => void) {
  const plot = new Plot('A reading over time', redraw);
  const [choices, legend] = [
    element('span', { class: 'reading-choices' }),
    element('span', { class: 'reading-legend' }),
  ];
  const root = card(
    'reading-chart',
    'Readings over time',
    plot.box,
    element('div', { class: 'panel-legend' }, choices, legend),
  );
  root.hidden = true;
  const [whenChoicesChange, whenLegendChanges] = [changeGuard(), changeGuard()];
  let chosen: Quantity | undefined;

  function buttonFor(quantity: Quantity): HTMLElement {
    const button = element('button', { type: 'button' }, quantity.name);
    button.addEventListener('click', () => {
      chosen = quantity;
      redraw();
    });
    return button;
  }

  function update(): void {
    const bodies = bodiesOf(trace.samples.at(-1));
    const offered = QUANTITIES.filter((each) => bodies.some((body) => each.of(body) !== undefined));
    const shown = offered.find((each) => each === chosen) ?? offered.at(0);
    // The samples are none for a moment whenever they are fetched anew.
    if (trace.samples.length > 0) root.hidden = !shown;
    if (!shown) return;
    whenChoicesChange(offered.map(({ name }) => name).join(), () => choices.replaceChildren(...offered.map(buttonFor)));
    offered.forEach((each, index) => (choices.children[index].ariaPressed = String(each === shown)));

    const owners = bodies.filter((body) => shown.of(body) !== undefined).map(({ id }) => id);
    const pendulums = owners.filter((id) => typeof id === 'number');
    const carts = owners.filter((id) => typeof id === 'string');
    const lined = carts.slice(0, CART_LINES.length);
    whenLegendChanges(JSON.stringify(owners), () =>
      legend.replaceChildren(
        ...pendulums.map((id) => element('span', {}, swatch(id), String(id))),
        ...lined.map((id, index) => element('span', {}, `${CART_LINES[index].sign} ${id}`)),
        carts.length > lined.length ? `+ ${carts.length - lined.length} more` : '',
      ),
    );
    const cartLine = (index: number): uPlot.Series => ({
      ...lineOf(0, undefined),
      stroke: readPalette().text,
      dash: CART_LINES[index].dash,
    });
    plot.draw(
      JSON.stringify([shown.name, owners, session.selectedId]),
      () => ({
        scales: {
          x: { time: false, range: () => trace.timeRange },
          y: { range: (chart, min, max) => paddedRange(chart, min, max, LEAST_RANGE) },
        },
        axes: [axis('time (s)', 22), axis(`${shown.name} (${shown.unit})`, 56)],
        series: [
          {},
          ...pendulums.map((id) =>
            lineOf(
              id,
              pendulums.find((each) => each === session.selectedId),
            ),
          ),
          ...lined.map((_, index) => cartLine(index)),
        ],
      }),
      () => [
        trace.samples.map(({ time }) => time),
        ...[...pendulums, ...lined].map((id) =>
          trace.samples.map((sample) => {
            const body = bodiesOf(sample).find((each) => each.id === id);
            return (body && shown.of(body)) ?? null;
          }),
        ),
      ],
    );
  }

  return { card: root, update };
}
