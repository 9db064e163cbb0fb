import { messageOf } from '../../model/errors.js';
import { element } from '../dom.js';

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

export function parseNumber(text: string): number {
  const value = Number(text);
  if (text.trim() === '' || !Number.isFinite(value)) throw new Error(`"${text}" is not a number`);
  return value;
}

export function formatNumber(value: number | undefined): string {
  return value === undefined ? '' : String(Number(Math.abs(value) < 0.001 ? value.toPrecision(2) : value.toFixed(4)));
}
