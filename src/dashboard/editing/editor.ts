// The card in which the scene is built: what is picked, what can be added, and undo.
import { isArm } from '../../core/model/cart-fields.js';
import { onSingleClick } from '../controls/double-clicks.js';
import type { Shortcut } from '../controls/keyboard-shortcuts.js';
import { byId, changeGuard, onClick, setText } from '../dom.js';
import type { Scenery } from '../../lab/runs/scenery.js';
import type { LiveSession } from '../live-session.js';
import { seriesColour } from '../palette.js';
import { type Addition, ADDITIONS, removal } from './add-and-remove.js';
import { mountForceForm } from './force-form.js';
import { type FormName, FORMS } from './form-layouts.js';
import { mountParameterList } from './parameter-list.js';
import { mountItemForm } from './item-form.js';
import { type Editable, itemOf, itemsOf, keyOf, liveItemsOf, NOUNS, subjectOfKey, updateOf } from './editable-items.js';
import type { SceneHistory } from './scene-history.js';
import { onUnitChoice } from './unit-choice.js';

const NUDGE_RAD = 0.05;

/** Those of the scenario, and those that events have added to the run. */
function subjectsIn(session: LiveSession): Editable[] {
  return NOUNS.flatMap((noun) => {
    const ids = new Set([...liveItemsOf(session, noun), ...itemsOf(session.scenario, noun)].map(({ id }) => id));
    return [...ids].map((id) => ({ noun, id }) as Editable);
  });
}

function titleOf({ noun, id }: Editable, { carts }: Scenery): string {
  const kind = noun === 'cart' && isArm(carts.get(id) ?? {}) ? 'arm' : noun;
  return `${kind[0].toUpperCase()}${kind.slice(1)} ${id}`;
}

function remarkOn({ subject, scenario, isTooLargeToEdit }: LiveSession): string {
  if (isTooLargeToEdit) return 'This scene is too large to edit here.';
  return subject && scenario && !itemOf(scenario, subject)
    ? 'An event added this to the run, so it is edited in the file.'
    : '';
}

export function mountEditor(session: LiveSession, history: SceneHistory): Shortcut[] {
  const picker = byId('pendulum', HTMLSelectElement);
  const forms = [
    ...Object.keys(FORMS).map((form) => mountItemForm(form as FormName, session, history)),
    mountForceForm(session, history),
    mountParameterList(session, history),
  ];

  const add = (addition: Addition) => () => {
    let added: Editable | undefined;
    history
      .update((scenario) => {
        const { subject, update } = addition(
          scenario,
          scenario.pendulums.find(({ id }) => id === session.selectedId),
          session.subject,
        );
        added = subject;
        return update;
      })
      .then(() => session.pick(added), session.report);
  };
  const remove = () => {
    const { subject } = session;
    if (subject) history.update((scenario) => removal(scenario, subject)).catch(session.report);
    // Left on the button, the focus would make Space remove another.
    byId('scene', HTMLCanvasElement).focus({ preventScroll: true });
  };
  const nudge = (byRad: number) => {
    const { selectedId: id } = session;
    if (id === undefined) return;
    const subject = { noun: 'pendulum', id } as const;
    history
      .update((scenario) =>
        updateOf(subject, {
          angle: Number((Number(itemOf(scenario, subject)?.angle) + byRad).toPrecision(12)),
          angularVelocity: 0,
        }),
      )
      .catch(session.report);
  };
  const pickNeighbour = (offset: number) => {
    const all = subjectsIn(session);
    const index = all.findIndex((each) => session.subject && keyOf(each) === keyOf(session.subject));
    session.pick(all.at((index + offset) % all.length));
  };
  const undo = () => void history.undo().catch(session.report);
  const redo = () => void history.redo().catch(session.report);
  for (const [kind, addition] of Object.entries(ADDITIONS))
    onClick(kind === 'pendulum' ? 'add' : `add-${kind}`, add(addition));
  onSingleClick('add-first', add(ADDITIONS.pendulum));
  onSingleClick('remove', remove);
  onClick('undo', undo);
  onClick('redo', redo);
  picker.addEventListener('change', () => session.pick(subjectOfKey(picker.value)));

  const whenListChanges = changeGuard();
  let listedFor: unknown[] = [];
  function show(): void {
    const { subject, mayControl, scenario, scenery, state } = session;
    const sources = [scenario, scenery, state?.pendulumCount];
    if (sources.some((source, index) => source !== listedFor[index])) {
      listedFor = sources;
      const subjects = subjectsIn(session);
      const optionOf = (each: Editable) => new Option(titleOf(each, scenery), keyOf(each));
      whenListChanges(subjects.map((each) => titleOf(each, scenery)).join(), () =>
        picker.replaceChildren(...subjects.map(optionOf)),
      );
    }
    const key = subject ? keyOf(subject) : '';
    if (picker.value !== key) picker.value = key;
    picker.disabled = picker.length === 0;
    byId('swatch', HTMLElement).style.background = seriesColour(subject?.noun === 'pendulum' ? subject.id : undefined);
    byId('remove', HTMLButtonElement).disabled = !mayControl || !subject || !itemOf(scenario, subject);
    byId('undo', HTMLButtonElement).disabled = !mayControl || history.steps.done.length === 0;
    byId('redo', HTMLButtonElement).disabled = !mayControl || history.steps.undone.length === 0;
    setText(byId('editor-remark', HTMLElement), remarkOn(session));
    for (const update of forms) update();
  }
  session.onChange(show);
  onUnitChoice(show);

  return [
    {
      label: 'N P',
      meaning: 'Pick the next or previous thing',
      keys: { n: () => pickNeighbour(1), p: () => pickNeighbour(-1) },
    },
    {
      label: 'J L',
      meaning: 'Start the bob further left or right',
      keys: { j: () => nudge(-NUDGE_RAD), l: () => nudge(NUDGE_RAD) },
    },
    {
      label: 'A Delete',
      meaning: 'Add a pendulum, or remove what is picked',
      keys: { a: add(ADDITIONS.pendulum), delete: remove },
    },
    { label: 'Z Y', meaning: 'Undo or redo, with or without Ctrl', keys: { z: undo, y: redo } },
  ];
}
