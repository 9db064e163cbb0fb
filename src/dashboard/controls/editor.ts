import { fieldsOf } from '../../model/field-table.js';
import { MECHANISM_FIELDS, PENDULUM_FIELDS, pendulumWith, type PendulumFields } from '../../model/pendulum-fields.js';
import { byId, changeGuard, onClick } from '../dom.js';
import { addPendulum, changePendulum } from '../edits.js';
import type { LiveSession } from '../live-session.js';
import { seriesColour } from '../palette.js';
import type { Shortcut } from './keys.js';
import { boxFor, textOf } from './table-field.js';

/** The most edited come first, and the rest in the table's order. */
const LEADING_FIELDS = ['angle', 'angularVelocity', 'length'];
const FIELDS = fieldsOf(PENDULUM_FIELDS).sort(([p], [q]) => +LEADING_FIELDS.includes(q) - +LEADING_FIELDS.includes(p));
const NUDGE_RAD = 0.05;

export function mountEditor(session: LiveSession): Shortcut[] {
  const picker = byId('pendulum', HTMLSelectElement);
  const change = async (changeOf: Parameters<typeof changePendulum>[2]) => {
    if (session.selectedId !== undefined) await changePendulum(session, session.selectedId, changeOf);
  };
  const set = (fields: PendulumFields) => change(() => fields);
  const fields = FIELDS.map(([name, field]) => boxFor(name, field, (value) => set({ [name]: value })));
  FIELDS.forEach(([name], index) =>
    byId(name in MECHANISM_FIELDS ? 'mechanism-fields' : 'pendulum-fields', HTMLElement).append(fields[index].root),
  );

  const add = () => void addPendulum(session).catch(session.report);
  const remove = () => {
    if (session.selected) session.call('RemovePendulum', { id: session.selected.id }).catch(session.report);
  };
  const nudge = (byRad: number) =>
    void change(({ angle }) => ({ angle: angle + byRad, angularVelocity: 0 })).catch(session.report);
  const selectNeighbour = (offset: number) => {
    const pendulums = session.state?.pendulums ?? [];
    const index = pendulums.findIndex(({ id }) => id === session.selectedId);
    session.select(pendulums.at((index + offset) % pendulums.length)?.id);
  };
  onClick('add', add);
  onClick('add-first', add);
  onClick('remove', remove);
  picker.addEventListener('change', () => session.select(Number(picker.value)));

  const whenListChanges = changeGuard();
  const whenSelectionChanges = changeGuard();
  session.onChange(() => {
    const { selected } = session;
    const ids = session.state?.pendulums.map(({ id }) => id) ?? [];
    const values: PendulumFields = selected
      ? pendulumWith(selected.id, { ...selected, vertices: session.scenery.shapes.get(selected.id) })
      : {};
    FIELDS.forEach(([name], index) => fields[index].show(textOf(values[name])));
    whenListChanges(ids.join(), () => {
      picker.replaceChildren(...ids.map((id) => new Option(`Pendulum ${id}`, String(id), false, id === selected?.id)));
      picker.disabled = ids.length === 0;
    });
    whenSelectionChanges(selected?.id, () => {
      picker.value = String(selected?.id);
      byId('swatch', HTMLElement).style.background = seriesColour(selected?.id);
      byId('remove', HTMLButtonElement).disabled = !selected;
      for (const field of fields) {
        field.revert();
        field.input.disabled = !selected;
      }
    });
  });

  return [
    {
      label: 'N P',
      meaning: 'Next or previous pendulum',
      keys: { n: () => selectNeighbour(1), p: () => selectNeighbour(-1) },
    },
    {
      label: 'J L',
      meaning: 'Move its bob left or right',
      keys: { j: () => nudge(-NUDGE_RAD), l: () => nudge(NUDGE_RAD) },
    },
    { label: 'A Delete', meaning: 'Add or remove a pendulum', keys: { a: add, delete: remove } },
  ];
}
