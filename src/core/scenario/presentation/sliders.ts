// How a scenario's sliders fit its fields. Each message begins with its path.
import type { Slider } from '../../model/presentation.js';
import type { Scenario } from '../../model/scenario.js';
import type { WrittenUnits } from '../expect/verdict.js';
import { describeValue } from '../input-checks.js';
import { missingOwnerOf, parseTargetOfRun, type Target } from '../parse-field-path.js';
import type { ScenarioInput } from '../schema.js';
import { readQuantity } from '../units.js';
import { sliderSchemaIn } from './schema.js';
import { unitOfCartInstrument } from '../loop-and-list-fields.js';

const NUMBERS = ['min', 'max', 'step'] as const;

/** For a file, before the rest of it is known. */
export function sliderSchemaFor(field: string) {
  const target = parseTargetOfRun(field, {});
  if ('problem' in target) return sliderSchemaIn();
  const ofCart = target.owner === 'cart' ? unitOfCartInstrument(target.field) : undefined;
  return sliderSchemaIn(ofCart ?? target.unit, target.field);
}

function targetOfSlider({ field }: Slider, scenario: ScenarioInput): Target | { problem: string } {
  const target = parseTargetOfRun(field, scenario);
  const problem = 'problem' in target ? target.problem : missingOwnerOf(scenario, target);
  return problem === undefined ? target : { problem };
}

export function sliderErrorsOf(scenario: ScenarioInput, written?: WrittenUnits): string[] {
  const names = new Map<string, number>();
  return (scenario.sliders ?? []).flatMap((slider: Slider, index) => {
    const path = `sliders[${index}]`;
    // A file's reader has said so already.
    if (!['field', 'min', 'max'].every((name) => name in slider)) return [];
    const target = targetOfSlider(slider, scenario);
    if ('problem' in target) return `${path}.field is ${describeValue(slider.field)}; ${target.problem}`;
    const name = target.owner === 'parameters' ? target.field : target.name;
    const earlier = names.get(name);
    names.set(name, earlier ?? index);
    if (earlier !== undefined)
      return `${path}.field is ${describeValue(slider.field)}, as that of sliders[${earlier}] is; keep one`;
    const misfit = NUMBERS.find((number) => {
      const spelling = written?.get(`${path}.${number}`)?.spelling;
      return spelling !== undefined && readQuantity(`1 ${spelling}`, target.unit).problem !== undefined;
    });
    if (misfit)
      return `${path}.${misfit} must be ${target.unit ? `in ${target.unit}` : 'a plain number'}, as ${slider.field} is`;
    return problemsOfRange(slider, target).map((problem) => `${path}.${problem}`);
  });
}

function problemsOfRange({ field, min, max, step }: Slider, { range: [least, most], unit }: Target): string[] {
  const inUnit = (value: number) => `${value} ${unit ?? ''}`.trimEnd();
  const outside = Object.entries({ min, max })
    .filter(([, value]) => value < least || value > most)
    .map(([name, value]) => `${name} is ${inUnit(value)}; ${field} must be from ${least} to ${inUnit(most)}`);
  if (outside.length > 0) return outside;
  if (!(min < max)) return [`max is ${inUnit(max)}; it must be above min, ${inUnit(min)}`];
  if (step === undefined || (step > 0 && step <= (max - min) * (1 + 1e-12))) return [];
  return [`step is ${inUnit(step)}; it must be above 0, and at most the range, ${inUnit(max - min)}`];
}

/** An edit may remove what a slider moves. The slider is kept, for an undo, but is not given out, since it would not load. */
export function withLiveSliders(scenario: Scenario): Scenario {
  if (!scenario.sliders) return scenario;
  const { sliders, ...rest } = scenario;
  const live = sliders.filter((slider) => {
    const target = targetOfSlider(slider, scenario);
    return !('problem' in target) && problemsOfRange(slider, target).length === 0;
  });
  return live.length > 0 ? { ...rest, sliders: live } : rest;
}
