// Where another model or unit may be the right one, noise is not all that makes a value uncertain.
import { max } from 'd3-array';

export interface OtherAnswer {
  warning: string;
  /** By how much it changes the fit's first values. */
  shifts: number[];
}

/** So that one deviation reaches each of the other answers. */
export const widenedBy = (answers: OtherAnswer[], deviations: number[]): number[] =>
  deviations.map((deviation, at) =>
    Math.hypot(deviation, max(answers, ({ shifts }) => Math.abs(shifts.at(at) ?? 0)) ?? 0),
  );
