import type { ScenarioInput } from '../../core/scenario/schema.js';

/** What one student has on the bench. */
export interface Bench {
  /** With the values that were drawn, and a `seed` of its own. */
  scenario: ScenarioInput;
  signal?: AbortSignal;
}

export interface Measurements {
  /** The first is the headings. */
  rows: string[][];
  warnings: string[];
}

/** A way to measure a scenario. */
export interface Apparatus {
  /** What is drawn from. */
  scenario: ScenarioInput;
  /** Throws what measuring so many like it would, as far as that shows before a run. */
  requireMeasurable(scenario: ScenarioInput, copyCount: number): void;
  /** Two students would get different files from it. */
  hasRandomErrors(scenario: ScenarioInput): boolean;
  measure(bench: Bench): Promise<Measurements>;
  /** What a file holds, as in "a recording of…". */
  describe(scenario: ScenarioInput): string;
  warnings: string[];
}
