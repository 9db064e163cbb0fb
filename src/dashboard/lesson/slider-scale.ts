// A slider's range in the unit shown, and the way back to its field's own.
import type { Slider } from '../../core/model/presentation.js';
import { readQuantity, type Unit } from '../../core/scenario/units.js';
import { shownUnitAsWritten } from '../editing/unit-choice.js';

const FEWEST_DEFAULT_STEPS = 60;
const SHORT_DIGITS = 8;
const SLACK = 1e-11;

const rounded = (value: number, digits: number): number => Number(value.toPrecision(digits));
const isShort = (value: number): boolean => Math.abs(rounded(value, SHORT_DIGITS) - value) <= 1e-13 * Math.abs(value);

/** A round one that lands on both ends, if there is any. */
function defaultStepOf(min: number, max: number): number | undefined {
  const most = (max - min) / FEWEST_DEFAULT_STEPS;
  const power = Math.floor(Math.log10(most));
  const divides = (step: number, end: number) => Math.abs(end / step - Math.round(end / step)) < 1e-6;
  return [5, 2, 1]
    .map((digit) => Number(`${digit}e${power}`))
    .find((step) => step <= most && divides(step, min) && divides(step, max));
}

export function scaleOf(slider: Slider, unit: Unit | undefined, writtenSpelling: string | undefined) {
  const { name, size } = unit ? shownUnitAsWritten(unit, writtenSpelling) : { name: '', size: 1 };
  const shownOf = (value: number) => rounded(value / size, isShort(value / size) ? SHORT_DIGITS : 15);
  const [min, max] = [slider.min, slider.max].map(shownOf);
  const step = slider.step === undefined ? defaultStepOf(min, max) : shownOf(slider.step);
  return {
    min,
    // Rounding must not cost the last step.
    max: step === undefined || [min, max, step].every(isShort) ? max : max + SLACK * (max - min),
    step: step ?? 'any',
    shownOf,
    /** To the bit what a file gives that writes the same number. */
    valueAt(shown: number): number {
      if (shown <= min + SLACK * (max - min)) return slider.min;
      if (shown >= max - SLACK * (max - min)) return slider.max;
      const quantity = readQuantity(`${shown} ${name}`, unit);
      return isShort(shown) && quantity.problem === undefined ? quantity.value : rounded(shown * size, 12);
    },
    textOf(value: number): string {
      const number = String(rounded(value / size, isShort(value / size) ? SHORT_DIGITS : 5)).replace(/^-/, '−');
      return name === 'deg' ? `${number}°` : `${number} ${name.replace(/^1\//, 'per ')}`.trimEnd();
    },
  };
}
