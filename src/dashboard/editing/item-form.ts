// The boxes for one kind of thing. They hold what the scenario starts with; under each is the run's value, where that differs.
import type { Subject } from '../../core/model/event-kinds.js';
import { MECHANISM_FIELDS } from '../../core/model/pendulum-fields.js';
import { byId, changeGuard } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { FIELDS, type Item, itemOf, keyOf, type Noun, updateOf } from './editable-items.js';
import type { SceneHistory } from './undo-history.js';
import { boxFor, readValue, textOf } from './box-for-field.js';

const LIVE_DIGITS = 4;
/** They cannot be left empty, though they have no default. */
const NEEDED = ['spring pendulum', 'spring otherPendulum', 'obstacle vertices'];

function liveItemOf({ state, scenery }: LiveSession, subject: Subject): object | undefined {
  const { noun, id } = subject;
  if (noun === 'spring' || noun === 'obstacle') return scenery[`${noun}s`].find((each) => each.id === id);
  if (noun === 'cart')
    return scenery.carts.has(id)
      ? { ...scenery.carts.get(id), ...state?.carts.find((cart) => cart.id === id) }
      : undefined;
  return state?.pendulums.find((pendulum) => pendulum.id === id);
}

/** Returns what brings it up to date. */
export function mountItemForm(noun: Noun, session: LiveSession, history: SceneHistory): () => void {
  const boxes = Object.entries(FIELDS[noun]).map(([name, field]) => {
    const box = boxFor(noun === 'pendulum' ? name : `${noun}-${name}`, field);
    byId(noun === 'pendulum' && name in MECHANISM_FIELDS ? 'mechanism-fields' : `${noun}-fields`, HTMLElement).append(
      box.root,
    );
    return { name, field, box };
  });

  function bindTo(subject: Subject | undefined): void {
    for (const { name, field, box } of boxes) {
      box.bind(
        subject &&
          ((text) => {
            const read = text === undefined ? undefined : readValue(text, name, field);
            if (text?.trim() === '' && NEEDED.includes(`${noun} ${name}`)) throw new Error('it cannot be empty');
            return history.update(
              (scenario) => {
                const item = itemOf(scenario, subject);
                if (!item) throw new Error(`that ${noun} has been removed`);
                return !read && item[name] === undefined
                  ? {}
                  : updateOf(subject, { [name]: read ? read.value : item[name] });
              },
              (memory) => (read?.typed ? memory.withUnit(subject, name, read.typed) : memory),
            );
          }),
      );
    }
  }

  const whenTargetChanges = changeGuard();
  return () => {
    const subject = session.subject?.noun === noun ? session.subject : undefined;
    byId(`${noun}-form`, HTMLElement).hidden = (session.subject?.noun ?? 'pendulum') !== noun;
    const start = subject && itemOf(session.scenario, subject);
    const live = (subject && liveItemOf(session, subject)) as Item | undefined;
    const target = start && session.mayControl ? subject : undefined;
    whenTargetChanges(target && `${String(session.simulation)} ${keyOf(target)}`, () => bindTo(target));
    for (const { name, field, box } of boxes) {
      const [starting, present] = [start?.[name], live?.[name]];
      const differs = start && typeof present === 'number' && present !== starting;
      box.show(textOf(start ? starting : present, field), differs ? textOf(present, field, LIVE_DIGITS) : '');
    }
  };
}
