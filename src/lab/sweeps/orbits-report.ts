// The sections of all of a sweep's runs, as one picture.
import { badInput } from '../../core/basics/errors.js';
import type { ShownUnits } from '../../core/scenario/display-units.js';
import { wordsOf } from '../figures/field-words.js';
import { capitalised, type Figure, type Point } from '../figures/figure.js';
import { type Orbit, sectionFigure } from '../figures/section-figure.js';
import type { Quantity } from '../questions/section-axes.js';
import type { SweepOptions } from './options.js';
import { isOfStart } from './carry.js';
import { amountOf } from './figure.js';
import type { Axis } from './parse-axis.js';
import { type Report, typedUnitOf } from './report-interface.js';
import { cellOf } from './result-rows.js';

const MOST_POINTS = 2_000_000;

/** The rows must have both `plotted` among their measures. */
export function orbitsReport(
  axes: Axis[],
  units: ShownUnits,
  { sectionAt = '', energy }: SweepOptions,
  plotted: Quantity[],
  draw: (figure: Figure, warnings: string[]) => unknown,
): Report {
  const orbits: Orbit[] = [];
  let count = 0;
  return {
    add(point, rows) {
      const [x, y] = plotted.map(({ text }) => text);
      const ofOneBody = rows.filter(({ id, cart }) => id === rows[0].id && cart === rows[0].cart);
      const values = axes.flatMap((axis, index) => {
        const unit = typedUnitOf(axis);
        return axis.values.length > 1 ? amountOf(point[index] / unit.size, unit) : [];
      });
      if (rows.length > 0)
        orbits.push({
          label: values.join(', '),
          points: ofOneBody.map((row): Point => [Number(cellOf(row, x)), Number(cellOf(row, y))]),
        });
      if ((count += ofOneBody.length) > MOST_POINTS)
        throw badInput(`the figure would have more than ${MOST_POINTS} points, which is the most it takes`);
    },
    finish(isWhole) {
      const varied = axes
        .filter(({ values }) => values.length > 1)
        .map((axis) => (isOfStart(axis) ? 'starting ' : '') + wordsOf(axis));
      const caption = { formula: sectionAt, joules: energy, orbitsBy: capitalised(varied.join(', ')) };
      return (
        isWhole &&
        draw(
          sectionFigure(orbits, caption, plotted, units),
          count > 0 ? [] : ['no run has a point in the section, so the figure is empty'],
        )
      );
    },
  };
}
