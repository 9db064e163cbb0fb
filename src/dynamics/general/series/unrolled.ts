// The recurrences of expansion.ts and mass-matrix.ts, written out as straight-line code for one small topology, which
// runs several times as fast. Every operation is the loops' own and in their order, less those on terms that are 0 by
// construction. So the bits are the same, and the loops stand in wherever code cannot be generated.
//
// The source is made of indices and fixed words alone. All numbers of the mechanism are read from it when the code runs.
import { MOST_TERMS } from '../scratch.js';
import type { Coordinate } from '../structure.js';
import { LAST_TERM, LAST_TERM_BUT_ONE, LEAST_TERMS, RADIANS_PER_CM } from './truncation.js';

/** An expression. */
type Value = string;
type Pair = [x: Value, y: Value];

const plus = (a: Value, b: Value): Value => (a === '0' ? b : b === '0' ? a : `(${a} + ${b})`);
const minus = (a: Value, b: Value): Value => (b === '0' ? a : a === '0' ? `(-${b})` : `(${a} - ${b})`);
const times = (a: Value, b: Value): Value =>
  a === '0' || b === '0' ? '0' : a === '1' ? b : b === '1' ? a : `(${a} * ${b})`;
const both = (valueOn: (axis: number) => Value): Pair => [valueOn(0), valueOn(1)];
const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);

function ancestorsOf({ holder }: Coordinate): Coordinate[] {
  return holder ? [holder, ...ancestorsOf(holder)] : [];
}

/** All that the source depends on. */
export function topologyOf(coordinates: readonly Coordinate[]): string {
  return coordinates
    .map(({ holder, isCart, isServo, hasWave, damping }) => [holder?.index, isCart, isServo, hasWave, damping !== 0])
    .join();
}

/** The body of a function of `scratch`, `structure` and `seconds`, for a mechanism with no springs or rough joints. */
export function unrolledSource(coordinates: readonly Coordinate[]): string {
  return new Unroller(coordinates).source();
}

class Unroller {
  private readonly lines: string[] = [];
  private readonly names = new Map<Value, Value>();
  /** By coordinate, and then by order. A direction is the cosine and the sine. */
  private readonly speeds: Value[][] = [];
  private readonly directions: Pair[][] = [];
  private readonly loads: Pair[][] = [];
  private arms: Pair[] = [];
  /** By coordinate, and then by the ancestor's depth. */
  private readonly factors: Value[][] = [];
  private readonly inverses: Value[] = [];

  constructor(private readonly coordinates: readonly Coordinate[]) {}

  source(): string {
    const { lines } = this;
    lines.push('const { velocity, sin, cos, steady, waves, speeds, loadsX, loadsY, sizes } = scratch;');
    lines.push('const { coordinates, pace } = structure;', 'let size = 0, last = 0, least = pace, power = 1;');
    this.begin();
    this.factorise();
    for (let k = 0; k + 2 <= MOST_TERMS; k++) {
      const terms = k + 2;
      this.arms = this.coordinates.map((coordinate) => this.armOf(coordinate, k));
      this.gatherLoads(k);
      const accelerations = this.solve(this.residuals(k));
      lines.push('last = size;', `size = least = least * pace * ${1 / terms};`);
      for (const coordinate of this.coordinates) this.completeArm(coordinate, k, accelerations[coordinate.index]);
      this.gatherLoads(k);
      for (const { index, at } of this.coordinates.filter(({ isServo }) => isServo))
        lines.push(`loadsX[${at + k}] = ${this.loads[index][k][0]}; loadsY[${at + k}] = ${this.loads[index][k][1]};`);
      if (k > 0) lines.push('power *= seconds;');
      if (terms >= LEAST_TERMS && terms < MOST_TERMS)
        lines.push(
          `if (last * power <= ${LAST_TERM_BUT_ONE} && size * (power * seconds) <= ${LAST_TERM}) return ${terms};`,
        );
    }
    lines.push(`sizes[${MOST_TERMS - 1}] = last; sizes[${MOST_TERMS}] = size;`, `return ${MOST_TERMS};`);
    return lines.join('\n');
  }

  /** Works the value out here, unless that has been done. */
  private named(value: Value): Value {
    if (/^\w+$/.test(value)) return value;
    let name = this.names.get(value);
    if (name === undefined) {
      this.names.set(value, (name = `v${this.names.size}`));
      this.lines.push(`const ${name} = ${value};`);
    }
    return name;
  }

  private field({ index, isCart }: Coordinate, name: keyof Coordinate): Value {
    return isCart && name === 'length' ? '1' : this.named(`${this.named(`coordinates[${index}]`)}.${name}`);
  }

  private begin(): void {
    for (const { index, at, isCart } of this.coordinates) {
      const speed = this.named(`velocity[${index}]`);
      const [cos, sin] = isCart ? ['1', '0'] : [this.named(`cos[${index}]`), this.named(`sin[${index}]`)];
      this.lines.push(`speeds[${at}] = ${speed};`);
      this.speeds.push([speed]);
      this.loads.push([]);
      this.directions.push([[cos, sin]]);
      if (!isCart) this.directions[index].push([this.named(`-${times(speed, sin)}`), this.named(times(speed, cos))]);
    }
  }

  private factorise(): void {
    const { coordinates, directions } = this;
    const rows = coordinates.map((coordinate) => {
      const entries = ancestorsOf(coordinate).map((above) => {
        const cosine = plus(
          ...both((axis) => times(directions[coordinate.index][0][axis], directions[above.index][0][axis])),
        );
        return this.named(times(times(this.field(coordinate, 'moment'), this.field(above, 'length')), cosine));
      });
      return [...entries.reverse(), this.field(coordinate, 'inertia')];
    });
    for (const coordinate of coordinates.toReversed()) {
      const { index, depth, isServo } = coordinate;
      const inverse = (this.inverses[index] = isServo ? '0' : this.named(`1 / ${rows[index][depth]}`));
      const factors = (this.factors[index] = rows[index]
        .slice(0, depth)
        .map((entry) => this.named(times(entry, inverse))));
      for (const above of ancestorsOf(coordinate))
        rows[above.index] = rows[above.index].map((entry, column) =>
          this.named(minus(entry, times(factors[above.depth], rows[index][column]))),
        );
    }
  }

  private solve(residuals: Value[]): Value[] {
    const { coordinates, factors, inverses } = this;
    for (const coordinate of coordinates.toReversed()) {
      const own = (residuals[coordinate.index] = this.named(residuals[coordinate.index]));
      for (const { index, depth } of ancestorsOf(coordinate))
        residuals[index] = minus(residuals[index], times(factors[coordinate.index][depth], own));
    }
    const solution: Value[] = [];
    for (const coordinate of coordinates) {
      const { index } = coordinate;
      const known = ancestorsOf(coordinate).map((above) => times(factors[index][above.depth], solution[above.index]));
      solution.push(this.named(known.reduce(minus, times(residuals[index], inverses[index]))));
    }
    return solution;
  }

  private armOf(coordinate: Coordinate, k: number): Pair {
    const { index, at, isCart, isServo, hasWave } = coordinate;
    if (!isCart) {
      const products = (axis: number): Value[] =>
        [...range(1, k + 1), 0].map((j) => times(this.speeds[index][j], this.directions[index][k + 1 - j][axis]));
      return both((axis) => this.named(times(`${k + 1}`, products(axis).reduce(plus))));
    }
    const steady = isServo && k === 0 ? `steady[${index}]` : '0';
    if (!hasWave) return [this.named(steady), '0'];
    const frequency = this.named(times(`${2 * Math.PI}`, this.field(coordinate, 'hertz')));
    const shake = this.named(`-${times(frequency, frequency)} * waves[${at + k}]`);
    return [
      this.named(plus(steady, times(this.field(coordinate, 'shakeX'), shake))),
      this.named(times(this.field(coordinate, 'shakeY'), shake)),
    ];
  }

  private gatherLoads(k: number): void {
    const { coordinates, arms } = this;
    const pivots: Pair[] = [];
    const belows = coordinates.map((): Pair => ['0', '0']);
    for (const { holder } of coordinates)
      pivots.push(
        both((axis) =>
          holder
            ? plus(pivots[holder.index][axis], times(this.field(holder, 'length'), arms[holder.index][axis]))
            : '0',
        ),
      );
    for (const coordinate of coordinates.toReversed()) {
      const { index, holder, isCart } = coordinate;
      const [moment, length] = [this.field(coordinate, isCart ? 'mass' : 'moment'), this.field(coordinate, 'length')];
      const weight = k === 0 ? this.field(coordinate, isCart ? 'weight' : 'weightMoment') : '0';
      this.loads[index][k] = both((axis) => {
        const ofMotion = plus(times(moment, (isCart ? arms : pivots)[index][axis]), times(length, belows[index][axis]));
        return this.named(plus(ofMotion, axis === 1 ? weight : '0'));
      });
      if (!holder) continue;
      belows[holder.index] = both((axis) =>
        plus(belows[holder.index][axis], plus(times(moment, arms[index][axis]), belows[index][axis])),
      );
    }
  }

  private residuals(k: number): Value[] {
    const { speeds, directions, loads } = this;
    const residuals: Value[] = [];
    for (const coordinate of this.coordinates) {
      const { index, at, parent, isCart, hasWave, damping } = coordinate;
      const orders = isCart ? [0] : range(0, k + 1).reverse();
      const along = both((axis) =>
        orders.map((j) => times(directions[index][j][axis], loads[index][k - j][axis])).reduce(plus),
      );
      const drive = hasWave && !isCart ? times(this.field(coordinate, 'drive'), `waves[${at + k}]`) : '0';
      const speed = minus(speeds[index][k], parent ? speeds[parent.index][k] : '0');
      const force = this.named(minus(drive, damping === 0 ? '0' : times(this.field(coordinate, 'damping'), speed)));
      residuals.push(minus(plus(k === 0 ? `steady[${index}]` : '0', force), plus(...along)));
      if (parent) residuals[parent.index] = minus(residuals[parent.index], force);
    }
    return residuals;
  }

  private completeArm({ index, at, isCart, isServo }: Coordinate, k: number, acceleration: Value): void {
    const { arms, lines } = this;
    const directions = this.directions[index];
    const twice = 1 / ((k + 1) * (k + 2));
    const speed = this.named(isServo && k === 0 ? `steady[${index}]` : times(acceleration, `${1 / (k + 1)}`));
    this.speeds[index].push(speed);
    lines.push(`speeds[${at + k + 1}] = ${speed};`);
    const [x, y] = (arms[index] = both((axis) =>
      this.named(plus(arms[index][axis], times(acceleration, directions[0][axis]))),
    ));
    if (!isCart) directions.push([this.named(times(y, `${-twice}`)), this.named(times(x, `${twice}`))]);
    if (k + 3 < LEAST_TERMS) return;
    const size = this.named(
      isCart
        ? times(`Math.abs(${acceleration})`, `${twice * RADIANS_PER_CM}`)
        : plus(...both((axis) => `Math.abs(${directions[k + 2][axis]})`)),
    );
    lines.push(`if (${size} > size) size = ${size};`);
  }
}
