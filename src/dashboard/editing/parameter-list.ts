// The numbers that formulas call by name: a box and a slider for each, and a box in which a new one is named.
import { problemOfParameterName } from '../../core/formula/names.js';
import type { Scenario } from '../../core/model/scenario.js';
import { byId, changeGuard, element } from '../dom.js';
import { roundedUp } from '../../lab/scene/rounded-up.js';
import { sliderFieldsOf } from '../lesson/slider-fields.js';
import type { LiveSession } from '../live-session.js';
import { pageMode } from '../page-mode.js';
import { formatNumber, parseNumber } from './box-for-field.js';
import { Field } from './text-box.js';
import type { SceneHistory } from './scene-history.js';

const SLIDER_STEPS = 200;

const parametersOf = (scenario: Scenario | undefined) => new Map(Object.entries(scenario?.parameters ?? {}));
function parameterRow(name: string, session: LiveSession, history: SceneHistory) {
  const set = (value: number) => history.update(() => ({ parameters: { [name]: value } }));
  const remove = element('button', { 'aria-label': `Remove ${name}`, title: 'Remove it', 'data-once': '' }, '×');
  const box = new Field({ id: `parameter-${name}`, label: name, unit: remove });
  const slider = element('input', { id: `slider-${name}`, type: 'range', 'aria-label': name });
  let slid: number | undefined;
  remove.addEventListener(
    'click',
    () => void history.update(() => ({ removeParameters: [name] })).catch(session.report),
  );
  slider.addEventListener('input', () => box.show(formatNumber((slid = slider.valueAsNumber))));
  slider.addEventListener('change', () => {
    const sent = slider.valueAsNumber;
    void set(sent)
      .catch(session.report)
      .then(() => {
        if (slid === sent) slid = undefined;
        show();
      });
  });

  const whenAccessChanges = changeGuard();
  function show(): void {
    const { scenario, state, mayControl } = session;
    const value = parametersOf(scenario).get(name) ?? 0;
    const live = new Map(Object.entries(state?.parameters ?? {})).get(name) ?? value;
    whenAccessChanges(mayControl, () => {
      box.bind(mayControl ? (text) => set(parseNumber(text)) : undefined);
      slider.disabled = remove.disabled = !mayControl;
    });
    slider.hidden = sliderFieldsOf(scenario).some(({ target }) => target.field === `parameters.${name}`);
    if (slid !== undefined) return;
    box.show(formatNumber(value), live === value ? '' : `now ${formatNumber(live)}`);
    if (slider.max !== '' && slider.valueAsNumber === value) return;
    // A value that the slider itself gave leaves its range alone.
    const reach = roundedUp(2 * Math.abs(value) || 1);
    Object.assign(slider, {
      min: value < 0 ? -reach : 0,
      max: value < 0 ? 0 : reach,
      step: reach / SLIDER_STEPS,
      value,
    });
  }
  return { root: element('div', { class: 'fields' }, box.root, slider), show };
}

/** Returns what brings it up to date. */
export function mountParameterList(session: LiveSession, history: SceneHistory): () => void {
  const namer = new Field({ id: 'new-parameter', label: 'Add one', unit: '', help: 'a name, or a name = a value' });
  namer.root.classList.add('wide');
  namer.input.placeholder = 'gain = 0.5';
  byId('new-parameter', HTMLElement).append(namer.root);
  async function add(text: string): Promise<void> {
    if (text.trim() === '') return;
    const [, name = '', amount = '0'] = /^\s*(.*?)\s*(?:[=:](.*))?$/s.exec(text) ?? [];
    const problem = problemOfParameterName(name);
    if (problem) throw new Error(`"${name}" cannot be a parameter: ${problem}`);
    await history.update((scenario) => {
      if (parametersOf(scenario).has(name)) throw new Error(`there is a parameter ${name} already`);
      return { parameters: { [name]: parseNumber(amount.trim()) } };
    });
  }

  let rows: ReturnType<typeof parameterRow>[] = [];
  const [whenNamesChange, whenTargetChanges] = [changeGuard(), changeGuard()];
  return () => {
    const { scenario, scenery, simulation, mayControl } = session;
    const names = [...parametersOf(scenario).keys()]
      .filter((name) => !pageMode.isHidden('parameters', undefined, name))
      .sort();
    byId('parameters', HTMLElement).hidden = names.length + scenery.forces.length === 0;
    whenTargetChanges(mayControl && simulation, () => namer.bind(mayControl ? add : undefined));
    whenNamesChange([simulation, ...names].join(), () => {
      rows = names.map((name) => parameterRow(name, session, history));
      byId('parameter-fields', HTMLElement).replaceChildren(...rows.map(({ root }) => root));
    });
    for (const { show } of rows) show();
  };
}
