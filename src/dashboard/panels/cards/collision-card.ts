import { describePair, type Collision } from '../../../core/model/state-types.js';
import type { LiveSession } from '../../live-session.js';
import { hidesAnyOf, IMPACT_FIELDS } from '../hidden-fields.js';
import { changeGuard, element, setText } from '../../dom.js';
import { card, swatch } from '../card-elements.js';
import { compact, fixed } from '../../format.js';

const MOST_ROWS = 50;
const HEADINGS = ['No.', 'Between', 'Time (s)', 'Speed (cm/s)', 'Lost (J)'];
const LIMIT_WORDS = { minAngle: 'lower limit', maxAngle: 'upper limit' };

function bodiesCellOf(collision: Collision): HTMLElement {
  const { pendulum, otherPendulum, obstacle, cart, limit } = collision;
  const title = describePair(collision);
  if (pendulum === undefined) return element('td', { title }, `${cart ?? '?'} · end stop`);
  const other =
    otherPendulum === undefined
      ? [limit ? LIMIT_WORDS[limit] : (obstacle ?? '?')]
      : [swatch(otherPendulum), String(otherPendulum)];
  return element('td', { title }, swatch(pendulum), `${pendulum} · `, ...other);
}

function rowOf(collision: Collision): HTMLElement {
  const { number, time, closingSpeed, energyLost } = collision;
  return element(
    'tr',
    {},
    element('td', {}, String(number)),
    bodiesCellOf(collision),
    element('td', {}, fixed(time, 3)),
    element('td', {}, compact(closingSpeed, 2)),
    element('td', {}, hidesAnyOf(IMPACT_FIELDS) ? '–' : compact(energyLost, 4)),
  );
}

export function collisionCard(session: LiveSession) {
  const rows = element('tbody', { id: 'collision-list' });
  const head = element(
    'thead',
    {},
    element('tr', {}, ...HEADINGS.map((text) => element('th', { scope: 'col' }, text))),
  );
  const empty = element('p', { class: 'collision-empty' }, 'Nothing has collided.');
  const note = element('p', { class: 'panel-note' });
  const whenListChanges = changeGuard();

  function update(): void {
    const { state, looked } = session;
    const collisions = session.collisions.filter(({ time }) => time <= (looked?.time ?? Infinity));
    const isForgotten = collisions.length === 0 && (session.collisions.at(0)?.number ?? 1) > 1;
    const latest = collisions.at(-1);
    const key = JSON.stringify([
      state?.simulation,
      state?.timeline,
      collisions.length,
      latest?.number,
      latest?.time,
      isForgotten,
    ]);
    whenListChanges(key, () => {
      rows.replaceChildren(...collisions.slice(-MOST_ROWS).reverse().map(rowOf));
      empty.hidden = latest !== undefined;
      setText(empty, isForgotten ? 'Any so early are only in the download.' : 'Nothing has collided.');
      setText(
        note,
        latest && latest.number > MOST_ROWS ? `The latest ${rows.children.length} of ${latest.number}` : '',
      );
    });
  }

  const scroller = element(
    'div',
    { class: 'collision-scroller', tabindex: '0', role: 'group', 'aria-label': 'Collisions, latest first' },
    element('table', {}, head, rows),
    empty,
  );
  return { card: card('collision-card', 'Collisions', scroller, note), update };
}
