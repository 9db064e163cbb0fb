import { messageOf } from '../../model/errors.js';
import { readQuantity, type Unit, unitDoubt } from '../../scenario/units.js';
import { element } from '../dom.js';
import { showWarnings } from '../notices.js';

export interface FieldSpec {
  name: string;
  label: string;
  unit: string;
}

/** A text box that follows a live value, except while it holds what the user typed. */
export class Field {
  readonly root = element('div');
  readonly input = element('input');
  readonly #problem = element('p');
  #liveText = '';
  #isTyped = false;

  constructor({ name, label, unit }: FieldSpec, submit: (text: string) => Promise<unknown>) {
    const { input } = this;
    const caption = element('label', {}, label);
    caption.append(element('span', {}, unit));
    caption.htmlFor = input.id = `field-${name}`;
    this.#problem.id = `problem-${name}`;
    this.#problem.role = 'alert';
    input.setAttribute('aria-describedby', this.#problem.id);
    input.autocomplete = 'off';
    input.spellcheck = false;
    this.root.className = 'field';
    this.root.append(caption, input, this.#problem);

    input.addEventListener('input', () => (this.#isTyped = true));
    input.addEventListener('change', () => void this.#submit(submit));
    input.addEventListener('blur', () => this.show(this.#liveText));
    input.addEventListener('keydown', ({ key }) => {
      if (key === 'Escape') this.revert();
    });
  }

  show(text: string): void {
    this.#liveText = text;
    if (!this.#isTyped && document.activeElement !== this.input && this.input.value !== text) this.input.value = text;
  }

  revert(): void {
    this.#isTyped = false;
    this.input.value = this.#liveText;
    this.#explain('');
  }

  async #submit(submit: (text: string) => Promise<unknown>): Promise<void> {
    const text = this.input.value;
    try {
      await submit(text);
      if (this.input.value === text) this.#isTyped = false;
      this.#explain('');
    } catch (error) {
      this.#explain(messageOf(error).replace(/^pendulum\./, ''));
    }
  }

  #explain(problem: string): void {
    this.#problem.textContent = problem;
    this.input.ariaInvalid = String(problem !== '');
  }
}

/** As in a file, so it may have a unit of its own. `field` names it in a warning about that. */
export function parseNumber(text: string, unit?: Unit, field = ''): number {
  const quantity = readQuantity(text, unit);
  if (quantity.problem !== undefined) throw new Error(`"${text}": ${quantity.problem}`);
  const doubt = quantity.isBare && unitDoubt(field, quantity.value);
  if (doubt) showWarnings({ warnings: [`${field} is ${quantity.value}, ${doubt}`] });
  return quantity.value;
}

export function formatNumber(value: number | undefined): string {
  return value === undefined ? '' : String(Number(Math.abs(value) < 0.001 ? value.toPrecision(2) : value.toFixed(4)));
}
