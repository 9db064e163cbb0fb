// M·a = r at the start of a piece. Two coordinates are coupled only if one hangs from the other, by
//   Mᵢⱼ = momentᵢ·lengthⱼ·headingᵢ·headingⱼ
// so eliminating from the leaves fills nothing in, and a row needs an entry only for each ancestor, kept by depth.
//
// A joint's freedom is 1 if it turns and 0 if it is locked, as a stuck joint and a servo are. A locked joint's row is
// added to its parent's instead of being eliminated. A freedom in between is a joint with inertia added to it.
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Limb } from '../../../parts/part.js';
import { minus, negative, over, plus, sum, times } from '../../../series/operations/arithmetic.js';
import { atStart, ONE } from '../../../series/operations/constants.js';
import type { Series } from '../../../series/series.js';

/** The nearest first. */
function ancestorsOf({ holder }: Coordinate): Coordinate[] {
  const ancestors: Coordinate[] = [];
  for (let above = holder; above; above = above.holder) ancestors.push(above);
  return ancestors;
}

/** By coordinate, and then by the depth of its ancestor or itself. */
export function massMatrixOf(coordinates: readonly Coordinate[], limbs: readonly Limb[]): Series[][] {
  const headings = limbs.map(({ heading }) => ({ x: atStart(heading.x), y: atStart(heading.y) }));
  return coordinates.map((coordinate) => {
    const { moment, inertia } = limbs[coordinate.index];
    const own = headings[coordinate.index];
    const entries = ancestorsOf(coordinate).map(({ index }) => {
      const cosine = plus(times(own.x, headings[index].x), times(own.y, headings[index].y));
      return times(times(atStart(moment), atStart(limbs[index].length)), cosine);
    });
    return [...entries.reverse(), atStart(inertia)];
  });
}

/** Adds ½·inertia·(a joint's speed)² to the kinetic energy for each, in place. */
export function withJointInertias(
  coordinates: readonly Coordinate[],
  rows: Series[][],
  inertias: readonly Series[],
): Series[][] {
  for (const { index, depth, parent } of coordinates) {
    rows[index][depth] = plus(rows[index][depth], inertias[index]);
    if (!parent) continue;
    rows[index][parent.depth] = minus(rows[index][parent.depth], inertias[index]);
    rows[parent.index][parent.depth] = plus(rows[parent.index][parent.depth], inertias[index]);
  }
  return rows;
}

export class Elimination {
  /** Like the matrix's rows, with the inverse of the pivot in place of the diagonal. */
  readonly factors: Series[][] = [];

  /** It works on `rows` in place. */
  constructor(
    private readonly coordinates: readonly Coordinate[],
    private readonly rows: Series[][],
    freedoms: readonly Series[],
  ) {
    for (const coordinate of coordinates.toReversed()) {
      const { index, depth, parent } = coordinate;
      const row = rows[index];
      const inverse = over(freedoms[index], row[depth]);
      const factors = (this.factors[index] = row.map((entry, column) =>
        column < depth ? times(entry, inverse) : inverse,
      ));
      for (const above of ancestorsOf(coordinate))
        rows[above.index] = rows[above.index].map((entry, column) =>
          minus(entry, times(factors[above.depth], row[column])),
        );
      if (!parent || freedoms[index] === ONE) continue;
      const locked = minus(ONE, freedoms[index]);
      const parentRow = (rows[parent.index] = rows[parent.index].map((entry, column) =>
        plus(entry, times(locked, row[column])),
      ));
      factors[parent.depth] = minus(factors[parent.depth], locked);
      parentRow[parent.depth] = plus(parentRow[parent.depth], times(locked, plus(row[parent.depth], row[depth])));
    }
  }

  solve(residuals: readonly Series[]): { accelerations: Series[]; holdingForce: (index: number) => Series } {
    const { coordinates, factors, rows } = this;
    const summands = residuals.map((residual) => [residual]);
    const reduced: Series[] = [];
    for (const coordinate of coordinates.toReversed()) {
      const own = (reduced[coordinate.index] = sum(summands[coordinate.index]));
      for (const { index, depth } of ancestorsOf(coordinate))
        summands[index].push(negative(times(factors[coordinate.index][depth], own)));
    }
    const accelerations: Series[] = [];
    const productsOf = (row: readonly Series[], among: readonly Coordinate[]): Series[] =>
      among.map(({ index, depth }) => times(row[depth], accelerations[index]));
    for (const coordinate of coordinates) {
      const { index, depth } = coordinate;
      const known = productsOf(factors[index], ancestorsOf(coordinate));
      accelerations.push(plus(times(reduced[index], factors[index][depth]), ...known.map(negative)));
    }
    const holdingForce = (index: number): Series =>
      plus(
        negative(reduced[index]),
        ...productsOf(rows[index], [coordinates[index], ...ancestorsOf(coordinates[index])]),
      );
    return { accelerations, holdingForce };
  }
}
