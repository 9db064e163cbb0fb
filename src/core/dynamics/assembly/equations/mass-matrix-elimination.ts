// M·a = r at the start of a piece. Two coordinates are coupled only if one hangs from the other, by
//   Mᵢⱼ = momentᵢ·lengthⱼ·headingᵢ·headingⱼ
// so eliminating from the leaves fills nothing in, and a row needs an entry only for each ancestor, kept by depth.
//
// A joint's freedom is 1 if it turns and 0 if it is locked, as a stuck joint and a servo are. A locked joint's row is
// added to its parent's instead of being eliminated. A freedom in between is a joint with inertia added to it.
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import type { Limb } from '../../../parts/part.js';
import { lessProducts, minus, negative, over, plus, times } from '../../../series/operations/arithmetic.js';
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

/** What is taken off an entry while the rows below it are eliminated. */
class Reduction {
  private readonly factors: Series[] = [];
  private readonly series: Series[] = [];

  constructor(private readonly start: Series) {}

  takeOff(factor: Series, series: Series): void {
    this.factors.push(factor);
    this.series.push(series);
  }

  result(): Series {
    return lessProducts(this.start, this.factors, this.series);
  }
}

export class Elimination {
  /** Like the matrix's rows, with the inverse of the pivot in place of the diagonal. */
  readonly factors: Series[][] = [];
  /** Each as it is when its turn comes. */
  private readonly rows: Series[][] = [];

  constructor(
    private readonly coordinates: readonly Coordinate[],
    matrix: readonly Series[][],
    freedoms: readonly Series[],
  ) {
    const reductions = matrix.map((row) => row.map((entry) => new Reduction(entry)));
    for (const coordinate of coordinates.toReversed()) {
      const { index, depth, parent } = coordinate;
      const row = (this.rows[index] = reductions[index].map((entry) => entry.result()));
      const inverse = over(freedoms[index], row[depth]);
      const factors = (this.factors[index] = row.map((entry, column) =>
        column < depth ? times(entry, inverse) : inverse,
      ));
      for (const above of ancestorsOf(coordinate))
        reductions[above.index].forEach((entry, column) => entry.takeOff(factors[above.depth], row[column]));
      if (!parent || freedoms[index] === ONE) continue;
      const lessLocked = minus(freedoms[index], ONE);
      factors[parent.depth] = plus(factors[parent.depth], lessLocked);
      reductions[parent.index].forEach((entry, column) => entry.takeOff(lessLocked, row[column]));
      reductions[parent.index][parent.depth].takeOff(lessLocked, plus(row[parent.depth], row[depth]));
      // A winch or a stretch stands between the two, and its row has the entry that it shares with the parent.
      for (let between = coordinate.holder; between && between !== parent; between = between.holder)
        reductions[between.index][parent.depth].takeOff(lessLocked, row[between.depth]);
    }
  }

  solve(residuals: readonly Series[]): { accelerations: Series[]; holdingForce: (index: number) => Series } {
    const { coordinates, factors, rows } = this;
    const reductions = residuals.map((residual) => new Reduction(residual));
    const reduced: Series[] = [];
    for (const coordinate of coordinates.toReversed()) {
      const own = (reduced[coordinate.index] = reductions[coordinate.index].result());
      for (const { index, depth } of ancestorsOf(coordinate))
        reductions[index].takeOff(factors[coordinate.index][depth], own);
    }
    const accelerations: Series[] = [];
    const lessAccelerations = (start: Series, row: readonly Series[], among: readonly Coordinate[]): Series =>
      lessProducts(
        start,
        among.map(({ depth }) => row[depth]),
        among.map(({ index }) => accelerations[index]),
      );
    for (const coordinate of coordinates) {
      const { index, depth } = coordinate;
      accelerations.push(
        lessAccelerations(times(reduced[index], factors[index][depth]), factors[index], ancestorsOf(coordinate)),
      );
    }
    const holdingForce = (index: number): Series =>
      negative(
        lessAccelerations(reduced[index], rows[index], [coordinates[index], ...ancestorsOf(coordinates[index])]),
      );
    return { accelerations, holdingForce };
  }
}
