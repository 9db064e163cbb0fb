// What this tab remembers of one simulation's file. It outlasts a reload.
import type { Scenario } from '../../core/model/scenario.js';
import { showNotice } from '../notices.js';
import { pageMode } from '../page-mode.js';
import { tabStorage } from '../storage.js';
import { digestOf, FileMemory, type PlainMemory } from './file-extras.js';

interface Kept {
  memory: PlainMemory;
  /** Of the scenario as this tab last left it. */
  digest: number;
}

/** A published page's scene does not outlast a reload, and its neighbours on a site have the same simulation's name. */
const lasting = () => (pageMode.isPublished ? undefined : tabStorage());

export class KeptMemory {
  memory = new FileMemory();
  #digest: number | undefined;
  readonly #key: string;

  constructor(simulation = '') {
    this.#key = `pendulum-file-of-${simulation}`;
    const kept = JSON.parse(lasting()?.getItem(this.#key) ?? 'null') as Kept | null;
    if (kept) [this.memory, this.#digest] = [FileMemory.fromPlain(kept.memory), kept.digest];
  }

  fits(scenario: Scenario): boolean {
    return this.#digest === undefined || this.#digest === digestOf(scenario);
  }

  keep(memory: FileMemory, scenario: Scenario): void {
    [this.memory, this.#digest] = [memory, digestOf(scenario)];
    try {
      lasting()?.setItem(this.#key, JSON.stringify({ memory: memory.toPlain(), digest: this.#digest } satisfies Kept));
    } catch {
      lasting()?.removeItem(this.#key);
      showNotice("The browser has no room for this file's units and expectations, so save before a reload.", 'warn');
    }
  }
}
