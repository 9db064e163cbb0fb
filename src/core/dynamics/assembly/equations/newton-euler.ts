// Gathers the parts' expressions into the equations of motion: accelerations go down each tree, and loads come back up.
// It knows no part by name.
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Equations, JointForce, Limb, Part, Power, SeriesVector, Solved } from '../../../parts/part.js';
import type { OwnState } from '../../../parts/own-state.js';
import { ORIGIN, vectorSum, vectorSumOf } from '../../../parts/series-vectors.js';
import type { InputPort, OutputPort } from '../../../series/program-inputs-outputs.js';
import { minus, negative, plus, sum, times } from '../../../series/operations/arithmetic.js';
import { Awaited, provisional, Unknown, State } from '../../../series/operations/calculus.js';
import { Input, ONE, ZERO } from '../../../series/operations/constants.js';
import type { Series } from '../../../series/series.js';
import type { Gauge } from '../../../series/when-terms-suffice.js';
import { isLoss, type LedgerTerm } from '../../../basics/physics/energy-ledger.js';
import { Elimination, massMatrixOf, withJointInertias } from './mass-matrix-elimination.js';
import type { FormulaInput } from '../../../formula/expression.js';

/** What acts on one coordinate, each in the order in which it is added up. */
interface Acting {
  jointSpeed: Series;
  smooth: Series[];
  dry: Series[];
  freedom: Series;
  inertias: Series[];
  pulls: SeriesVector[];
  pullMoments: SeriesVector[];
}

const opposite = ({ x, y }: SeriesVector): SeriesVector => ({ x: negative(x), y: negative(y) });

export class NewtonEuler implements Equations, Solved {
  readonly limbs: Limb[] = [];
  readonly outputs = new Map<OutputPort, { series: Series; lead: number }>();
  readonly bookings: { term: LedgerTerm; powers: Power[] }[] = [];
  /** By how far ahead they are known. */
  readonly gauges: Record<1 | 2, Gauge[]> = { 1: [], 2: [] };
  readonly elimination: Elimination;
  private readonly acting: Acting[] = [];
  private readonly inputs = new Map<InputPort, Series>();
  private readonly named = new Map<string, Series>();
  private readonly resistances: Series[] = [];
  private readonly loads: SeriesVector[] = [];
  private readonly smoothResiduals: Series[];
  readonly holdingForce: (index: number) => Series;

  /** `parts` begin with the coordinates. */
  constructor(
    private readonly coordinates: readonly Coordinate[],
    parts: readonly Part[],
  ) {
    const { limbs, acting } = this;
    for (const part of parts) part.express?.(this);
    this.gatherLoads();
    const { smooth, whole } = this.residuals();
    this.smoothResiduals = smooth;
    this.elimination = new Elimination(
      coordinates,
      withJointInertias(
        coordinates,
        massMatrixOf(coordinates, limbs),
        acting.map(({ inertias }) => sum(inertias)),
      ),
      acting.map(({ freedom }) => freedom),
    );
    const { accelerations, holdingForce } = this.elimination.solve(whole);
    this.holdingForce = holdingForce;
    limbs.forEach(({ acceleration }, index) => {
      if (acceleration instanceof Unknown) acceleration.define(accelerations[index]);
    });
    for (const part of parts) part.observe?.(this);
  }

  number(port: InputPort): Series {
    let input = this.inputs.get(port);
    if (!input) this.inputs.set(port, (input = new Input(port)));
    return input;
  }

  limb(index: number): Limb {
    return this.limbs[index];
  }

  jointSpeed(index: number): Series {
    return this.acting[index].jointSpeed;
  }

  tautness(index: number): Series {
    const { parent } = this.coordinates[index];
    return times(this.limbs[index].tautness ?? ONE, (parent && this.limbs[parent.index].tautness) ?? ONE);
  }

  publish(index: number, name: string, series: Series): void {
    this.named.set(`${index} ${name}`, series);
  }

  published(index: number, name: string): Series {
    return this.named.get(`${index} ${name}`) ?? ZERO;
  }

  addedTo(index: number, input: FormulaInput): Series {
    if (this.coordinates[index].formulas.some((formula) => formula.input === input))
      this.publish(index, input, new Awaited());
    return this.published(index, input);
  }

  addTo(index: number, input: FormulaInput, series: Series): void {
    const sum = this.published(index, input);
    if (!(sum instanceof Awaited)) throw new Error(`a formula adds to ${input}, which its body does not have`);
    sum.define(series);
  }

  output(port: OutputPort, series: Series, lead: number): void {
    this.outputs.set(port, { series, lead });
  }

  book(term: LedgerTerm, ...powers: Power[]): void {
    this.bookings.push({ term, powers });
  }

  addLimb(limb: Limb): void {
    const { parent, isPrescribed, speedPort } = this.coordinates[this.limbs.length];
    const jointSpeed = parent ? minus(limb.speed, this.limbs[parent.index].speed) : limb.speed;
    this.limbs.push(limb);
    this.acting.push({
      jointSpeed,
      smooth: [],
      dry: [],
      freedom: isPrescribed ? ZERO : ONE,
      inertias: [],
      pulls: [],
      pullMoments: [],
    });
    this.output(speedPort, limb.speed, 1);
  }

  applyAtJoint(index: number, force: JointForce): void {
    this.acting[index].smooth.push(this.booked(index, force));
  }

  applyDryAtJoint(index: number, force: JointForce, freedom: Series): void {
    this.acting[index].dry.push(this.booked(index, force));
    this.lockJoint(index, freedom);
  }

  lockJoint(index: number, freedom: Series): void {
    this.acting[index].freedom = freedom;
  }

  exertAtJoint(index: number, force: Series): void {
    this.acting[index].smooth.push(force);
  }

  /** A residual is what is left with the accelerations at 0, so a constant inertia adds to the matrix alone. */
  addInertiaAtJoint(index: number, inertia: Series): void {
    this.acting[index].inertias.push(inertia);
  }

  integrate({ start, series }: Required<OwnState>, radians: number, rateOf: (value: Series) => Series): Series {
    const value = new State(this.number(start));
    value.define(rateOf(value));
    this.output(series, value, 1);
    this.follow(1, radians, value);
    return value;
  }

  pull(index: number, force: SeriesVector, moment: SeriesVector): void {
    const { root } = this.coordinates[index];
    this.acting[index].pulls.push(force);
    this.acting[index].pullMoments.push(moment);
    // What pulls in an arm's plane turns with that plane, and so cannot turn the arm.
    if (root.spin) this.acting[root.index].pullMoments.push(opposite(force));
  }

  follow(lead: 1 | 2, radians: number, ...series: Series[]): void {
    this.gauges[lead].push({ series, radians });
  }

  seriesAt(port: OutputPort): Series {
    return this.outputs.get(port)?.series ?? ZERO;
  }

  load(index: number): SeriesVector {
    return this.loads[index];
  }

  resistance(index: number): Series {
    return this.resistances[index];
  }

  smoothResidual(index: number): Series {
    return this.smoothResiduals[index];
  }

  private booked(index: number, { term, scale, shape, lead }: JointForce): Series {
    this.book(term, { scale, a: shape, b: this.jointSpeed(index), lead });
    return isLoss(term) ? negative(times(scale, shape)) : times(scale, shape);
  }

  private gatherLoads(): void {
    const { coordinates, limbs, acting, loads } = this;
    const ofPivots: SeriesVector[] = [];
    const ofTips: SeriesVector[] = [];
    for (const { index, holder } of coordinates) {
      ofPivots.push(holder ? ofTips[holder.index] : ORIGIN);
      ofTips.push(vectorSum(ofPivots[index], limbs[index].tipAcceleration));
    }
    const asked = coordinates.map((): SeriesVector[] => []);
    for (const { index, holder } of coordinates.toReversed()) {
      const { pulls, pullMoments } = acting[index];
      const below = vectorSumOf(asked[index]);
      loads[index] = vectorSum(limbs[index].loadOf(ofPivots[index], below), opposite(vectorSumOf(pullMoments)));
      if (holder)
        asked[holder.index].push(vectorSum(limbs[index].thrust, vectorSum(below, opposite(vectorSumOf(pulls)))));
    }
  }

  /** A force at a joint acts on the parent the other way. */
  private residuals(): { smooth: Series[]; whole: Series[] } {
    const { coordinates, limbs, acting, loads } = this;
    const children = coordinates.map((): Coordinate[] => []);
    for (const child of coordinates) if (child.parent) children[child.parent.index].push(child);
    const inputs = coordinates.map(({ firstPort }) => this.number(firstPort + PORT.input));
    const [varying, dry] = [acting.map(({ smooth }) => sum(smooth)), acting.map((each) => sum(each.dry))];
    const reactions = (forces: readonly Series[], index: number): Series[] =>
      children[index].map((child) => negative(forces[child.index]));
    const smooth = coordinates.map(({ index, firstPort }) => {
      const steady = plus(
        ...reactions(inputs, index).reverse(),
        inputs[index],
        this.number(firstPort + PORT.restingForce),
      );
      const resistance = (this.resistances[index] = limbs[index].resistanceOf(loads[index]));
      return provisional(plus(steady, varying[index], negative(resistance), ...reactions(varying, index)));
    });
    return { smooth, whole: smooth.map((residual, index) => plus(residual, dry[index], ...reactions(dry, index))) };
  }
}
