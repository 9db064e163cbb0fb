// The boxes for one kind of thing. They hold what the scenario starts with; under each is the run's value, where that differs.
import { isArm } from '../../core/model/cart-fields.js';
import { byId, changeGuard, element } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { pageMode } from '../page-mode.js';
import { bodyIn, type Editable, itemOf, keyOf, liveItemOf, updateOf } from './editable-items.js';
import { changesFor, isForMotor, valueIn } from './field-changes.js';
import { type FormName, FORMS } from './form-layouts.js';
import { isFollowed } from './restarting.js';
import type { SceneHistory } from './scene-history.js';
import { boxFor, readValue, textOf } from './box-for-field.js';

const LIVE_DIGITS = 4;
/** They cannot be left empty, though they have no default. */
const NEEDED = /^(spring (pendulum|otherPendulum)|obstacle vertices|peg .|arm armLength|\w+ motor\..*)$/;

function formOf(session: LiveSession): string {
  const { subject, scenario } = session;
  if (subject?.noun !== 'cart') return subject?.noun ?? 'pendulum';
  return isArm((itemOf(scenario, subject) ?? liveItemOf(session, subject) ?? {}) as object) ? 'arm' : 'cart';
}

/** Returns what brings it up to date. */
export function mountItemForm(form: FormName, session: LiveSession, history: SceneHistory): () => void {
  const root = element('div', { id: `${form}-form` });
  byId('forms', HTMLElement).append(root);
  const sections = FORMS[form].map(({ fields, fold }) => {
    const boxes = Object.entries(fields).map(([name, field]) => {
      const id = name.replace('.', '-');
      return { name, field, box: boxFor(form === 'pendulum' ? id : `${form}-${id}`, field) };
    });
    const grid = element(
      'div',
      { id: `${fold?.id ?? form}-fields`, class: 'fields' },
      ...boxes.map(({ box }) => box.root),
    );
    const details = fold && element('details', { id: fold.id }, element('summary', {}, fold.title), grid);
    root.append(details ?? grid);
    return { boxes, details };
  });
  const boxes = sections.flatMap((section) => section.boxes);

  function bindTo(subject: Editable | undefined): void {
    for (const { name, field, box } of boxes) {
      box.bind(
        subject &&
          ((text) => {
            if (text.trim() === '' && NEEDED.test(`${form} ${name}`)) throw new Error('it cannot be empty');
            const { value, typed } = readValue(text, name, field);
            return history.update(
              (scenario) => {
                const item = itemOf(scenario, subject);
                if (!item) throw new Error(`that ${form} has been removed`);
                // A new length in mid-swing would give a swing of another width than the boxes say.
                const isPutBack = form === 'pendulum' && name === 'length' && !isFollowed(scenario);
                const changes = changesFor(subject.noun, item, name, value);
                return updateOf(subject, isPutBack ? { ...changes, angle: item.angle } : changes);
              },
              (memory) => (typed ? memory.withUnit(subject, name, typed) : memory),
            );
          }),
      );
    }
  }

  const whenTargetChanges = changeGuard();
  return () => {
    root.hidden = formOf(session) !== form;
    const subject = root.hidden ? undefined : session.subject;
    const start = subject && itemOf(session.scenario, subject);
    const live = subject && liveItemOf(session, subject);
    const target = start && session.mayControl ? subject : undefined;
    whenTargetChanges(target && `${String(session.simulation)} ${keyOf(target)}`, () => bindTo(target));
    const shown = start ?? live;
    const [when, inRun] = session.looked ? ['then', subject && bodyIn(session.looked, subject)] : ['now', live];
    for (const { name, field, box } of boxes) {
      if (subject && pageMode.isHidden(subject.noun, subject.id, name)) {
        box.show('');
        box.root.hidden = true;
        continue;
      }
      const [starting, present] = [valueIn(start, name), valueIn(inRun, name)];
      const differs = start && typeof present === 'number' && present !== (starting ?? 0);
      box.show(textOf(valueIn(shown, name), field), differs ? `${when} ${textOf(present, field, LIVE_DIGITS)}` : '');
      box.root.hidden = isForMotor(name) && !shown?.motor;
    }
    // So that what is folded away is not overlooked.
    for (const { boxes, details } of sections)
      details?.classList.toggle(
        'in-use',
        boxes.some(({ name, box }) => !box.root.hidden && valueIn(shown, name)),
      );
  };
}
