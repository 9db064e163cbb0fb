// The boxes of a force: its formula, what that adds to, and the body.
import { type FormulaInput, FUNCTIONS_OF_ONE, FUNCTIONS_OF_TWO, STATE_NAMES } from '../../core/formula/expression.js';
import { isArm } from '../../core/model/cart-fields.js';
import { type Force, inputsOfForce } from '../../core/model/force.js';
import type { Scenario } from '../../core/model/scenario.js';
import { byId, changeGuard, element } from '../dom.js';
import type { LiveSession } from '../live-session.js';
import { parseNumber } from './box-for-field.js';
import { Field } from './text-box.js';
import type { SceneHistory } from './scene-history.js';

type Body = Pick<Force, 'pendulum' | 'cart'>;

const UNITS: Record<FormulaInput, string> = {
  torque: 'N·m',
  force: 'N',
  acceleration: 'm/s²',
  angularAcceleration: 'rad/s²',
  voltage: 'V',
  hoistAcceleration: 'm/s²',
};

const WORDS = [
  `Names: t, pi, the parameters, and ${STATE_NAMES.join(', ')}, in rad, cm, s and A.`,
  'Another body’s: angle[1], position[trolley].',
  `Functions: ${[...FUNCTIONS_OF_ONE, ...FUNCTIONS_OF_TWO].join(', ')}.`,
].join(' ');

/** What a formula can add to on that body, the likeliest first. */
export function inputsOn({ pendulums, carts }: Scenario, body: Body): FormulaInput[] {
  const cart = carts.find(({ id }) => id === body.cart);
  const motor = (cart ?? pendulums.find(({ id }) => id === body.pendulum))?.motor ? (['voltage'] as const) : [];
  if (!cart) return [...motor, 'torque', 'hoistAcceleration'];
  if (isArm(cart)) return cart.inertia === undefined ? ['angularAcceleration'] : [...motor, 'torque'];
  return cart.mass === undefined ? ['acceleration'] : [...motor, 'force'];
}

/** Returns what brings it up to date. */
export function mountForceForm(session: LiveSession, history: SceneHistory): () => void {
  const inputPicker = element('select', { id: 'force-input', 'aria-label': 'What the formula adds to' });
  const formula = new Field({ id: 'force-formula', label: 'Formula, added to', unit: inputPicker, control: 'lines' });
  const pendulum = new Field({ id: 'force-pendulum', label: 'On pendulum', unit: 'id' });
  const cart = new Field({ id: 'force-cart', label: 'Or on cart', unit: 'id' });
  const grid = (...boxes: Field[]) => element('div', { class: 'fields' }, ...boxes.map(({ root }) => root));
  const root = element(
    'div',
    { id: 'force-form' },
    grid(formula),
    grid(pendulum, cart),
    element('p', { class: 'panel-note' }, WORDS),
  );
  byId('forms', HTMLElement).append(root);

  const change = (id: string, changes: { body?: Body; input?: FormulaInput; text?: string }) =>
    history.update((scenario) => {
      const force = scenario.forces?.find((each) => each.id === id);
      if (!force) throw new Error('that force has been removed');
      const [had] = inputsOfForce(force);
      const { body = { pendulum: force.pendulum, cart: force.cart }, text = force[had] } = changes;
      const possible = inputsOn(scenario, body);
      const input = changes.input ?? (changes.body && !possible.includes(had) ? possible[0] : had);
      return { forces: [{ id, ...body, [input]: text }] };
    });
  let boundId: string | undefined;
  inputPicker.addEventListener('change', () => {
    if (boundId !== undefined) change(boundId, { input: inputPicker.value as FormulaInput }).catch(session.report);
  });
  function bindTo(id: string | undefined): void {
    boundId = id;
    inputPicker.disabled = id === undefined;
    const bind = (box: Field, changesOf: (text: string) => Parameters<typeof change>[1]) =>
      box.bind(
        id === undefined
          ? undefined
          : (text) => {
              if (text.trim() === '') throw new Error('it cannot be empty');
              return change(id, changesOf(text));
            },
      );
    bind(formula, (text) => ({ text }));
    bind(pendulum, (text) => ({ body: { pendulum: parseNumber(text) } }));
    bind(cart, (text) => ({ body: { cart: text.trim() } }));
  }

  const [whenTargetChanges, whenInputsChange] = [changeGuard(), changeGuard()];
  return () => {
    const { subject, scenario, scenery, mayControl, simulation } = session;
    root.hidden = subject?.noun !== 'force';
    const isPicked = ({ id }: Force) => !root.hidden && id === subject?.id;
    const start = scenario?.forces?.find(isPicked);
    const target = mayControl ? start?.id : undefined;
    whenTargetChanges(target && `${String(simulation)} ${target}`, () => bindTo(target));
    const force = start ?? scenery.forces.find(isPicked);
    if (!force) return;
    const [input] = inputsOfForce(force);
    const inputs = [...new Set([...(scenario ? inputsOn(scenario, force) : []), input])];
    whenInputsChange(inputs.join(), () =>
      inputPicker.replaceChildren(...inputs.map((name) => new Option(`${name} (${UNITS[name]})`, name))),
    );
    if (document.activeElement !== inputPicker) inputPicker.value = input;
    formula.show(force[input] ?? '');
    pendulum.show(String(force.pendulum ?? ''));
    cart.show(force.cart ?? '');
  };
}
