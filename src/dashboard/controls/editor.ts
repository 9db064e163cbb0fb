import type { PendulumFields } from '../../model/scenario.js';
import type { Vector } from '../../model/vector.js';
import { byId, changeGuard, onClick } from '../dom.js';
import { addPendulum, changePendulum } from '../edits.js';
import type { LiveSession } from '../live-session.js';
import { seriesColour } from '../palette.js';
import { Field, formatNumber, parseNumber } from './field.js';
import type { Shortcut } from './keys.js';

const NUMBER_FIELDS = [
  { name: 'angle', label: 'Angle', unit: 'rad' },
  { name: 'angularVelocity', label: 'Velocity', unit: 'rad/s' },
  { name: 'length', label: 'Length', unit: 'cm' },
  { name: 'pivotX', label: 'Pivot x', unit: 'cm' },
  { name: 'pivotY', label: 'Pivot y', unit: 'cm' },
  { name: 'mass', label: 'Mass', unit: 'kg' },
  { name: 'gravity', label: 'Gravity', unit: 'm/s²' },
  { name: 'damping', label: 'Damping', unit: '1/s' },
  { name: 'torque', label: 'Torque', unit: 'N·m' },
  { name: 'radius', label: 'Radius', unit: 'cm' },
] as const;
const NUDGE_RAD = 0.05;

function parseVertices(text: string): Vector[] {
  const pairs = text
    .replace(/\s*,\s*/g, ',')
    .split(/\s+/)
    .filter(Boolean);
  return pairs.map((pair) => {
    const parts = pair.split(',');
    if (parts.length !== 2) throw new Error(`"${pair}" is not a corner; write them as in -2,0 2,0 0,3`);
    return { x: parseNumber(parts[0], 'cm'), y: parseNumber(parts[1], 'cm') };
  });
}

export function mountEditor(session: LiveSession): Shortcut[] {
  const picker = byId('pendulum', HTMLSelectElement);
  const change = async (changeOf: Parameters<typeof changePendulum>[2]) => {
    if (session.selectedId !== undefined) await changePendulum(session, session.selectedId, changeOf);
  };
  const set = (fields: PendulumFields) => change(() => fields);
  const numbers = NUMBER_FIELDS.map(
    (spec) => new Field(spec, (text) => set({ [spec.name]: parseNumber(text, spec.unit, spec.name) })),
  );
  const shape = new Field({ name: 'vertices', label: 'Shape', unit: 'corners as x,y in cm' }, (text) =>
    set({ vertices: parseVertices(text) }),
  );
  shape.root.classList.add('wide');
  shape.input.placeholder = 'disc';
  const fields = [...numbers, shape];
  byId('pendulum-fields', HTMLElement).append(...fields.map(({ root }) => root));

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
    NUMBER_FIELDS.forEach(({ name }, index) => numbers[index].show(formatNumber(selected?.[name])));
    const vertices = (selected && session.scenery.shapes.get(selected.id)) ?? [];
    shape.show(vertices.map(({ x, y }) => `${x},${y}`).join(' '));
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
