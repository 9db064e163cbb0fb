import { cellOfOutput, Lane } from '../../src/core/series/program-inputs-outputs.js';
import { Input, ONE } from '../../src/core/series/operations/constants.js';
import { Program } from '../../src/core/series/programs/interpret-then-compile.js';
import { MOST_TERMS, TERMS_AHEAD } from '../../src/core/series/term-counts.js';

export const FORMS = ['interpreted', 'loop', 'straight-line'];
export const TERM_COUNT = MOST_TERMS - TERMS_AHEAD + 1;

/** A lane with all the terms of the series that `build` makes of the inputs. */
export function laneOf(numbers, build, form = 'interpreted') {
  const series = [...build(...numbers.map((_, cell) => new Input(cell))), ONE];
  const cellOf = (port) => cellOfOutput(numbers.length, port);
  const outputs = series.map((each, port) => ({ series: each, lead: 0, cell: cellOf(port) }));
  const program = new Program({ outputs, cellCount: cellOf(series.length) });
  program.take(form);
  const [workspace, lane] = [program.workspace(1), new Lane()];
  lane.enter(workspace, numbers);
  workspace.run(1);
  return lane;
}

export const termsIn = (lane, port) => Array.from({ length: TERM_COUNT }, (_, order) => lane.term(port, order) + 0);

// Complex numbers, as pairs.
export const add = ([a, b], [c, d]) => [a + c, b + d];
export const multiply = ([a, b], [c, d]) => [a * c - b * d, a * d + b * c];
export const scale = (factor, [a, b]) => [factor * a, factor * b];
export const divide = (p, [c, d]) => scale(1 / (c * c + d * d), multiply(p, [c, -d]));
export const sin = ([a, b]) => [Math.sin(a) * Math.cosh(b), Math.cos(a) * Math.sinh(b)];
export const cos = ([a, b]) => [Math.cos(a) * Math.cosh(b), -Math.sin(a) * Math.sinh(b)];
export const sqrt = ([a, b]) =>
  scale(Math.hypot(a, b) ** 0.5, [Math.cos(Math.atan2(b, a) / 2), Math.sin(Math.atan2(b, a) / 2)]);
export const polynomial = (terms, t) => terms.reduceRight((sum, term) => add(multiply(sum, t), [term, 0]), [0, 0]);

/** By Cauchy's integral round the unit circle, which knows no recurrence. */
export function taylorTermsOf(complexFunction) {
  const points = Array.from({ length: 256 }, (_, index) => (2 * Math.PI * index) / 256);
  const values = points.map((turn) => complexFunction([Math.cos(turn), Math.sin(turn)]));
  return Array.from({ length: TERM_COUNT }, (_, order) => {
    const parts = points.map(
      (turn, index) => multiply(values[index], [Math.cos(order * turn), -Math.sin(order * turn)])[0],
    );
    return parts.reduce((sum, part) => sum + part) / points.length;
  });
}
