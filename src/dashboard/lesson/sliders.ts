// The scenario's sliders. Each move loads the scenario with the new value, so the run shown is always the one they say.
import { messageOf } from '../../core/basics/errors.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import { wordsOf } from '../../lab/figures/field-words.js';
import { byId, changeGuard, element, setText } from '../dom.js';
import type { SceneHistory } from '../editing/undo-history.js';
import { onUnitChoice } from '../editing/unit-choice.js';
import type { LiveSession } from '../live-session.js';
import { type SliderField, sliderFieldsOf, valuesOf } from './slider-fields.js';
import { scaleOf } from './slider-scale.js';

const spellingIn = (history: SceneHistory, field: string) => history.steps.latest.memory.spellingOfSlider(field);

function sliderRow({ slider, target }: SliderField, index: number, session: LiveSession, history: SceneHistory) {
  const id = `scene-slider-${index}`;
  const words = wordsOf(target);
  const label = slider.label ?? (target.owner === 'parameters' ? words : words[0].toUpperCase() + words.slice(1));
  const input = element('input', { id, type: 'range', 'data-field': slider.field });
  const output = element('output', { for: id, 'aria-hidden': 'true' });
  const problem = element('p', { role: 'alert' });
  const root = element('div', { class: 'slider' }, element('label', { for: id }, label), output, input, problem);
  const scale = scaleOf(slider, target.unit, spellingIn(history, slider.field));
  Object.assign(input, { min: scale.min, max: scale.max, step: scale.step });

  /** Where the thumb was put, until the scenario has taken or refused it. */
  let wanted: number | undefined;
  let isSending = false;
  let sent = Promise.resolve();
  let gesture = {};

  function show(): void {
    const { scenario } = session;
    const values = wanted === undefined && scenario ? valuesOf(scenario, target) : [wanted];
    const [value] = values;
    const text = values.length > 1 ? 'various' : value === undefined ? 'not set' : scale.textOf(value);
    setText(output, text);
    input.ariaValueText = text;
    if (wanted === undefined) input.value = String(scale.shownOf(value ?? 0));
  }

  /** One at a time, and then only the latest, so that a drag never builds a queue. */
  async function send(): Promise<void> {
    isSending = true;
    while (wanted !== undefined) {
      const value = wanted;
      const refusal = await history
        .reload((scenario) => withValues(scenario, [target], [value]), gesture)
        .then(() => '', messageOf);
      setText(problem, refusal && `Not ${scale.textOf(value)}: ${refusal.split('\n')[0]}`);
      if (wanted === value) wanted = undefined;
    }
    isSending = false;
    show();
  }

  function take(): void {
    wanted = scale.valueAt(input.valueAsNumber);
    show();
    if (!isSending) sent = send();
  }
  const beginGesture = () => (gesture = {});
  input.addEventListener('input', take);
  input.addEventListener('pointerdown', beginGesture);
  input.addEventListener('keydown', ({ repeat }) => repeat || beginGesture());

  return {
    root,
    input,
    whenSent: () => sent,
    follow(): void {
      if (!isSending) setText(problem, '');
      show();
    },
  };
}

/** Returns what waits until the scenario has taken, or refused, every move so far. */
export function mountSliders(session: LiveSession, history: SceneHistory): () => Promise<unknown> {
  const root = byId('sliders', HTMLElement);
  let rows: ReturnType<typeof sliderRow>[] = [];
  const [whenScenarioChanges, whenSlidersChange] = [changeGuard(), changeGuard()];
  let unitChoiceCount = 0;

  function follow(): void {
    const fields = sliderFieldsOf(session.scenario);
    const spellings = fields.map(({ slider }) => spellingIn(history, slider.field));
    whenSlidersChange(JSON.stringify([session.simulation, unitChoiceCount, fields, spellings]), () => {
      rows = fields.map((field, index) => sliderRow(field, index, session, history));
      root.replaceChildren(...rows.map((row) => row.root));
      root.hidden = rows.length === 0;
    });
    for (const row of rows) row.follow();
  }
  session.onChange(() => {
    whenScenarioChanges(session.scenario, follow);
    for (const { input } of rows) input.disabled = !session.mayControl;
  });
  onUnitChoice(() => {
    unitChoiceCount++;
    follow();
  });
  return () => Promise.all(rows.map((row) => row.whenSent()));
}
