// A section at a formula: the points of one orbit, or of many.
import { wrappedAngle } from '../../core/basics/physics/vector.js';
import type { ShownUnits } from '../../core/scenario/display-units.js';
import type { Quantity } from '../questions/section-axes.js';
import { axisOf, capitalised, withSymbol, COLOURS, domainOf, dotsAt, type Figure, type Point } from './figure.js';

const HEIGHT = 620;
const FEW_DOTS = 300;

export interface Orbit {
  /** Empty if it is the only one. */
  label: string;
  /** In the fields' own units. */
  points: Point[];
}

interface Caption {
  formula: string;
  joules?: number;
  /** What the orbits' labels are values of. */
  orbitsBy?: string;
}

export function sectionFigure(
  orbits: Orbit[],
  { formula, joules, orbitsBy = '' }: Caption,
  axes: Quantity[],
  units: ShownUnits,
): Figure {
  const shown = axes.map(({ unit }) => units.of(unit));
  const place = (value: number, axis: number) => (axes[axis].isAngle ? wrappedAngle(value) : value) / shown[axis].size;
  const drawn = orbits.map(({ points }) =>
    points.filter((point) => point.every(Number.isFinite)).map(([x, y]): Point => [place(x, 0), place(y, 1)]),
  );
  const all = drawn.flat();
  const [x, y] = axes.map(({ label, text }, axis) =>
    axisOf(withSymbol(label === text ? label : capitalised(label), shown[axis]), {
      domain: domainOf(all.map((point) => point[axis])),
    }),
  );
  const colourOf = (index: number) => COLOURS[index % COLOURS.length];
  const marks = drawn.map((points, index) => dotsAt(points, colourOf(index), all.length > FEW_DOTS ? 2 : 7));
  // With more orbits than colours, a colour only tells neighbours apart.
  const hasLegend = orbits.length > 1 && orbits.length <= COLOURS.length;
  return {
    title: `Poincaré section where ${formula} rises through 0${joules === undefined ? '' : `, at ${joules} J`}`,
    panels: [{ height: HEIGHT, inset: 8, x, y, marks }],
    legend: hasLegend
      ? [{ label: orbitsBy, colour: 'none' }, ...orbits.map(({ label }, index) => ({ label, colour: colourOf(index) }))]
      : [],
  };
}
