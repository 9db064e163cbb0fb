import { messageOf } from '../../core/basics/errors.js';
import { element, setText } from '../dom.js';
import { showNotice } from '../notices.js';

export interface FieldSpec {
  id: string;
  label: string;
  help?: string;
  /** Text, or what chooses it. */
  unit: Node | string;
  /** A tick's text is TICKED or empty, and counts at once. Lines wrap a long text. */
  control?: 'tick' | 'lines';
}

export const TICKED = 'yes';

/** Gives the text to whatever the box stood for when it was typed. */
export type Submit = (text: string) => Promise<unknown>;

/** A text box that follows a value, except while it holds what the user typed. What is typed counts on Enter, or on leaving. */
export class Field {
  readonly root = element('div', { class: 'field' });
  readonly input: HTMLInputElement | HTMLTextAreaElement;
  readonly #tick: HTMLInputElement | undefined;
  readonly #problem = element('p', { role: 'alert' });
  readonly #now = element('small');
  readonly #label: string;
  #shownText = '';
  #submit: Submit | undefined;
  /** The box holds typed text that has not been sent, or that is on its way or was refused. */
  #typed: 'unsent' | 'sent' | undefined;

  constructor({ id, label, help = '', unit, control }: FieldSpec) {
    this.#tick = control === 'tick' ? element('input', { type: 'checkbox' }) : undefined;
    this.input =
      this.#tick ?? element(control === 'lines' ? 'textarea' : 'input', { autocomplete: 'off', spellcheck: 'false' });
    const input: HTMLElement = this.input;
    this.#label = label;
    input.id = `field-${id}`;
    input.title = help;
    this.#problem.id = `problem-${id}`;
    this.#now.id = `now-${id}`;
    input.setAttribute('aria-describedby', `${this.#problem.id} ${this.#now.id}`);
    const caption = element(
      'div',
      {},
      element('label', { for: input.id }, label),
      typeof unit === 'string' ? element('span', {}, unit) : unit,
    );
    this.root.append(caption, input, this.#problem, this.#now);

    input.addEventListener('input', () => (this.#typed = 'unsent'));
    this.#tick?.addEventListener('change', () => this.#sendIfTyped());
    input.addEventListener('blur', () => this.#sendIfTyped());
    // Before the click can pick another thing or save, and also where it takes no focus.
    addEventListener('pointerdown', ({ target }) => target !== input && this.#sendIfTyped(), true);
    input.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') this.#revert();
      if (event.key !== 'Enter') return;
      event.preventDefault();
      if (this.#typed && !event.repeat) void this.#send();
    });
  }

  /** From now on it stands for something else; or, with no `submit`, for nothing that can be changed. */
  bind(submit: Submit | undefined): void {
    this.#sendIfTyped();
    this.#submit = submit;
    this.input.disabled = !submit;
    this.#revert();
  }

  /** `inRun` tells the value in the run, where that is another. */
  show(text: string, inRun = ''): void {
    this.#shownText = text;
    if (!this.#typed && this.#text !== text) this.#text = text;
    setText(this.#now, inRun);
  }

  get #text(): string {
    if (!this.#tick) return this.input.value;
    return this.#tick.checked ? TICKED : '';
  }

  set #text(text: string) {
    if (this.#tick) this.#tick.checked = text === TICKED;
    else this.input.value = text;
  }

  #revert(): void {
    this.#typed = undefined;
    this.#text = this.#shownText;
    this.#explain('');
  }

  #sendIfTyped(): void {
    if (this.#typed === 'unsent') void this.#send();
  }

  async #send(): Promise<void> {
    const [submit, text] = [this.#submit, this.#text];
    this.#typed = 'sent';
    const problem = await (async () => submit?.(text))().then(() => '', messageOf);
    const isStillHere = submit === this.#submit;
    if (problem && !isStillHere) showNotice(`${this.#label} was not changed: ${problem}`, 'danger');
    if (!isStillHere) return;
    this.#explain(problem);
    // A tick that was refused is no typing to be mended.
    if ((problem && !this.#tick) || this.#isRetypedSince(text)) return;
    this.#typed = undefined;
    this.#text = this.#shownText;
  }

  #isRetypedSince(sentText: string): boolean {
    return this.#typed !== 'sent' || this.#text !== sentText;
  }

  #explain(problem: string): void {
    this.#problem.textContent = problem.replace(/^\w+\[0\]\./, '');
    this.input.ariaInvalid = String(problem !== '');
  }
}
