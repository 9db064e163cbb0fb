// What a scenario's sliders stand for.
import type { Slider } from '../../core/model/presentation.js';
import type { Scenario } from '../../core/model/scenario.js';
import { isPartNoun, parseTargetOfRun, type Target } from '../../core/scenario/parse-field-path.js';
import { itemsOf } from '../editing/editable-items.js';
import { valueIn } from '../editing/field-changes.js';
import { pageMode } from '../page-mode.js';

export interface SliderField {
  slider: Slider;
  target: Target;
}

function isHidden({ owner, partId, field }: Target): boolean {
  if (typeof owner === 'number') return pageMode.isHidden('pendulum', owner, field);
  return pageMode.isHidden(owner === 'all' ? 'pendulum' : owner, partId, field);
}

/** A slider would give a hidden value away. */
export function sliderFieldsOf(scenario: Scenario | undefined): SliderField[] {
  return (scenario?.sliders ?? []).flatMap((slider) => {
    const target = parseTargetOfRun(slider.field, scenario ?? {});
    return 'problem' in target || isHidden(target) ? [] : { slider, target };
  });
}

/** The distinct values that the field has, which are several if it is that of many bodies and they differ. */
export function valuesOf(
  scenario: Scenario,
  { owner, partId, field }: Target,
  exceptIds: unknown[] = [],
): (number | undefined)[] {
  if (owner === 'parameters') return [scenario.parameters?.[partId ?? '']];
  const id = typeof owner === 'number' ? owner : partId;
  const holders =
    owner === 'scenario'
      ? [scenario]
      : itemsOf(scenario, isPartNoun(owner) ? owner : 'pendulum').filter((item) =>
          id === undefined ? !exceptIds.includes(item.id) : item.id === id,
        );
  return [...new Set(holders.map((holder) => valueIn(holder, field) as number | undefined))];
}
