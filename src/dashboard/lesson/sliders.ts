// The scenario's sliders. Each move loads the scenario with the new value, so the run shown is always the one they say.
import { messageOf } from '../../core/basics/errors.js';
import { withValues } from '../../core/scenario/parse-field-path.js';
import { wordsOf } from '../../lab/figures/field-words.js';
import { byId, changeGuard, element, setText } from '../dom.js';
import type { SceneHistory } from '../editing/scene-history.js';
import { onUnitChoice } from '../editing/unit-choice.js';
import type { LiveSession } from '../live-session.js';
import { type SliderField, sliderFieldsOf, valuesOf } from './slider-fields.js';
import { scaleOf } from './slider-scale.js';

interface Move {
  value: number;
}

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
  let latest: Move | undefined;
  /** The one that is still to have its turn. */
  let waiting: Move | undefined;
  let sent = Promise.resolve();
  let gesture = {};

  function show(): void {
    const { scenario } = session;
    const values = !latest && scenario ? valuesOf(scenario, target) : [latest?.value];
    const [value] = values;
    const text = values.length > 1 ? 'various' : value === undefined ? 'not set' : scale.textOf(value);
    setText(output, text);
    input.ariaValueText = text;
    if (!latest) input.value = String(scale.shownOf(value ?? 0));
  }

  async function send(move: Move): Promise<void> {
    const endWait = () => waiting === move && (waiting = undefined);
    const refusal = await history
      .reload((scenario) => {
        endWait();
        return withValues(scenario, [target], [move.value]);
      }, gesture)
      .then(() => '', messageOf);
    endWait();
    setText(problem, refusal && `Not ${scale.textOf(move.value)}: ${refusal.split('\n')[0]}`);
    if (latest === move) latest = undefined;
    show();
  }

  /** A move joins the queue at once, ahead of any later load. While it waits it takes newer values, so none pile up. */
  function take(): void {
    const value = scale.valueAt(input.valueAsNumber);
    if (waiting) waiting.value = value;
    else {
      waiting = latest = { value };
      sent = send(waiting);
    }
    show();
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
      if (!latest) setText(problem, '');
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
