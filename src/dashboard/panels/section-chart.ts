// The Poincaré section of the selected pendulum, if it is driven: its state once a drive cycle, from the master's past.
import uPlot from 'uplot';
import type { EventRecord, PendulumState } from '../../core/model/state-types.js';
import { leavesOf } from '../../core/formula/expression.js';
import { parseFormula } from '../../core/formula/parse-formula.js';
import { bodyOfForce, type Force, inputsOfForce } from '../../core/model/force.js';
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import { sectionFrequencyOf, waveOfCart, wavesOfPendulum } from '../../lab/measures/judging/common-drive-frequency.js';
import { element, setText } from '../dom.js';
import { counted, degreesOf } from '../format.js';
import { refresher } from '../link/periodic-refresh.js';
import type { LiveSession } from '../live-session.js';
import { card } from './card-elements.js';
import { lineOf, phasePlaneOptions, Plot, pointsPxOf } from './chart-base.js';

const MOST_POINTS = 3000;
const LEAST_GAP_MS = 700;
const DOT_RADIUS_PX = 1.6;
const MOST_EVENTS = 10_000;

const namedBodies = new WeakMap<Force, (number | string)[]>();

/** Its formula is read once, and not with every state. */
function bodiesNamedBy(force: Force): (number | string)[] {
  const known = namedBodies.get(force);
  if (known) return known;
  const formula = parseFormula(force[inputsOfForce(force)[0]] ?? '', bodyOfForce(force));
  const bodies =
    'problem' in formula ? [] : leavesOf(formula).flatMap((leaf) => (leaf.kind === 'state' ? leaf.body : []));
  namedBodies.set(force, bodies);
  return bodies;
}

/** The ids of the pendulums and carts that parents, carts, springs and formulas join to it, and its own. */
function mechanismOf({ state, scenery }: LiveSession, id: number): Set<number | string> {
  const neighbours = new Map<number | string, (number | string)[]>();
  const join = (one: number | string, other: number | string | undefined) => {
    if (other === undefined) return;
    for (const [from, to] of [
      [one, other],
      [other, one],
    ]) {
      if (!neighbours.get(from)?.push(to)) neighbours.set(from, [to]);
    }
  };
  for (const pendulum of state?.pendulums ?? []) join(pendulum.id, pendulum.parent ?? pendulum.cart);
  for (const { pendulum, otherPendulum } of scenery.springs) join(pendulum, otherPendulum);
  for (const force of scenery.forces) for (const body of bodiesNamedBy(force)) join(bodyOfForce(force), body);
  const members = new Set<number | string>([id]);
  for (const member of members) for (const next of neighbours.get(member) ?? []) members.add(next);
  return members;
}

function frequencyOf({ state, scenery }: LiveSession, members: Set<number | string>): number | undefined {
  return sectionFrequencyOf([
    ...(state?.pendulums ?? []).filter(({ id }) => members.has(id)).flatMap(wavesOfPendulum),
    ...[...scenery.carts].filter(([id]) => members.has(id)).map(([, cart]) => waveOfCart(cart)),
  ]);
}

/** When an event last set one of their frequencies, before which the cycles were others; or 0. */
async function timeOfRetuning(session: LiveSession, members: Set<number | string>, fromTime: number): Promise<number> {
  const retunes = ({ event: { set, setCart } }: EventRecord) =>
    (set !== undefined && (set.driveFrequency ?? set.pumpFrequency) !== undefined && members.has(set.pendulum)) ||
    (setCart?.shakeFrequency !== undefined && members.has(setCart.cart));
  let [time, pageToken]: [number, string | undefined] = [0, undefined];
  do {
    const request = { status: 'executed', fromTime, pageSize: MOST_EVENTS } as const;
    const page: { events: EventRecord[]; nextPageToken?: string } = await session.call('ListEvents', {
      ...request,
      pageToken,
    });
    time = Math.max(time, ...page.events.filter(retunes).map(({ event }) => event.time));
    pageToken = page.nextPageToken;
  } while (pageToken !== undefined);
  return time;
}

function dotPaths(plot: uPlot, seriesIndex: number): uPlot.Series.Paths {
  const [fill, radiusPx] = [new Path2D(), DOT_RADIUS_PX * uPlot.pxRatio];
  for (const { x, y } of pointsPxOf(plot, seriesIndex)) {
    fill.moveTo(x + radiusPx, y);
    fill.arc(x, y, radiusPx, 0, 2 * Math.PI);
  }
  return { fill };
}

export function sectionChart(session: LiveSession): HTMLElement {
  const plot = new Plot('Poincaré section: the state once a drive cycle', draw);
  const note = element('p', { class: 'panel-note' });
  const root = card('section-chart', 'Poincaré section', plot.box, note);
  let section = { of: '', lastCycle: -1, points: [] as PendulumState[] };

  function wanted() {
    const { state, selected, editCount } = session;
    if (!state || !selected) return undefined;
    const members = mechanismOf(session, selected.id);
    const frequency = frequencyOf(session, members);
    if (frequency === undefined) return undefined;
    const of = [state.simulation, state.timeline, editCount, selected.id, frequency].join();
    return { of, id: selected.id, members, frequency, state, lastCycle: Math.floor(state.time * frequency) };
  }

  async function fetchNew(): Promise<void> {
    const now = wanted();
    if (!now) return;
    const { of, id, members, frequency, state, lastCycle } = now;
    // After an edit, the earlier dots would be those of another pendulum.
    const isNew = section.of !== of;
    const retunedAt = isNew ? await timeOfRetuning(session, members, state.retainedFrom) : 0;
    const earlier = isNew
      ? { lastCycle: Math.max(session.editedAtSeconds, retunedAt) * frequency - 1, points: [] }
      : section;
    const firstCycle = Math.ceil(
      Math.max(earlier.lastCycle + 1, lastCycle - MOST_POINTS, state.retainedFrom * frequency),
    );
    const span = { fromTime: Math.min(firstCycle / frequency, state.time), toTime: state.time };
    const samples =
      firstCycle > lastCycle
        ? []
        : await session.collect('GetTrajectory', { ...span, rate: frequency, filter: { pendulums: [id] } });
    section = {
      of,
      lastCycle,
      points: [...earlier.points, ...samples.flatMap(({ pendulums }) => pendulums)].slice(-MOST_POINTS),
    };
    draw();
  }

  function draw(): void {
    const id = session.selectedId ?? 0;
    const { points } = section;
    setText(
      note,
      `One dot a drive cycle, for ${counted(points.length, 'cycle')}. A motion that repeats keeps to a few dots.`,
    );
    plot.draw(
      String(id),
      () => phasePlaneOptions([{ fill: lineOf(id, id).stroke, paths: dotPaths }]),
      () => [
        null,
        [
          points.map(({ angle }) => degreesOf(wrappedAngle(angle))),
          points.map((point) => degreesOf(point.angularVelocity)),
        ],
      ],
    );
  }

  const keyOf = () => {
    const now = wanted();
    root.hidden = !now;
    return now && session.isConnected && !document.hidden ? `${now.of} ${now.lastCycle}` : undefined;
  };
  root.hidden = true;
  session.onChange(refresher(keyOf, fetchNew, LEAST_GAP_MS));
  return root;
}
