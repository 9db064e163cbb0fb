// The program that expands a topology's motion, and where a flight finds its results.
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Power } from '../../../parts/part.js';
import { coveredSeconds } from '../../../series/shorten-piece-to-converge.js';
import { cellOfOutput, type InputPort, type Lane, type OutputPort } from '../../../series/program-inputs-outputs.js';
import { FIRST_ONLY } from '../../../series/graph-to-tape.js';
import { times } from '../../../series/operations/arithmetic.js';
import { ONE } from '../../../series/operations/constants.js';
import { integral, productIntegral } from '../../../series/polynomial.js';
import { Program } from '../../../series/programs/interpret-then-compile.js';
import type { Sequence } from '../../../series/series.js';
import { LEAST_TERMS, MOST_TERMS, TERMS_AHEAD } from '../../../series/term-counts.js';
import { LAST_TERM, truncationOf } from '../../../series/when-terms-suffice.js';
import { isLoss, type LedgerTerm } from '../../../basics/physics/energy-ledger.js';
import { PACE_PORT, SECONDS_PORT, type Structure } from '../build-parts.js';
import { NewtonEuler } from './newton-euler.js';
import { MAX_PACE } from '../../lone/speed-bounds.js';

/** The work of an input that is constant over a leg: sign·input·∫speed. */
interface SteadyWork {
  place: number;
  sign: number;
  input: InputPort;
  speed: OutputPort;
}

/** scale·∫a·b, over the terms up to k + `lead`. With no `product`, `a` is 1. */
interface Summand {
  scale: OutputPort;
  a: OutputPort;
  b: OutputPort;
  product: OutputPort;
  lead: number;
}

const NO_PORT = -1;

export class FlightProgram {
  readonly program: Program;
  /** The ledger's terms that it can add to. A flight's work has one number for each. */
  readonly terms: LedgerTerm[] = [];
  /** Nothing does work but the inputs. */
  readonly isConservative: boolean;
  /** Some part books one. */
  readonly hasLoss: boolean;
  /** By coordinate. */
  readonly areAngles: readonly boolean[];
  /** By coordinate: the speed past which it has run away. */
  readonly topSpeeds: readonly number[];
  readonly steadyWorks: SteadyWork[] = [];
  readonly works: { place: number; summands: Summand[] }[];
  readonly last: OutputPort;
  readonly lastButOne: OutputPort;
  readonly excess: OutputPort;

  constructor({ coordinates, parts, ports }: Structure) {
    const equations = new NewtonEuler(coordinates, parts);
    const outputs: { series: Sequence; lead: number }[] = [];
    for (const [port, output] of equations.outputs) outputs[port] = output;
    const portsBySeries = new Map(
      outputs.flatMap(({ series, lead }, port) => (lead === FIRST_ONLY ? [] : [[series, port] as const])),
    );
    const portOf = (series: Sequence, lead: number): OutputPort => {
      const port = portsBySeries.get(series) ?? outputs.push({ series, lead }) - 1;
      outputs[port].lead = Math.max(outputs[port].lead, lead);
      portsBySeries.set(series, port);
      return port;
    };
    const placeOf = (term: LedgerTerm): number =>
      this.terms.includes(term) ? this.terms.indexOf(term) : this.terms.push(term) - 1;
    const summandOf = ({ scale, a, b, lead = 0 }: Power): Summand =>
      a === ONE
        ? { scale: portOf(scale, FIRST_ONLY), a: NO_PORT, b: portOf(b, 1), product: NO_PORT, lead: 1 }
        : {
            scale: portOf(scale, FIRST_ONLY),
            a: portOf(a, lead),
            b: portOf(b, lead),
            product: portOf(times(a, b), lead),
            lead,
          };

    for (const { index, firstPort, inputTerm, speedPort } of coordinates) {
      if (!inputTerm) continue;
      this.steadyWorks.push(
        {
          place: placeOf(inputTerm),
          sign: 1,
          input: firstPort + PORT.input,
          speed: portOf(equations.jointSpeed(index), 1),
        },
        { place: placeOf('restingLoss'), sign: -1, input: firstPort + PORT.restingForce, speed: speedPort },
      );
    }
    this.works = equations.bookings.map(({ term, powers }) => ({
      place: placeOf(term),
      summands: powers.map(summandOf),
    }));
    this.isConservative = this.works.length === 0;
    this.hasLoss = equations.bookings.some(({ term }) => isLoss(term));
    this.areAngles = coordinates.map(({ isAngle }) => isAngle);
    this.topSpeeds = coordinates.map(({ isAngle, hasPaceLimit }) =>
      isAngle && hasPaceLimit ? MAX_PACE : Number.MAX_VALUE,
    );

    const { gauges } = equations;
    const { last, lastButOne, excess } = truncationOf(
      gauges[2],
      gauges[1],
      equations.number(PACE_PORT),
      equations.number(SECONDS_PORT),
    );
    this.last = portOf(last, 2);
    this.lastButOne = portOf(lastButOne, 1);
    this.excess = portOf(excess, 0);
    const cellOf = (port: OutputPort): number => cellOfOutput(ports.inputs.length, port);
    this.program = new Program({
      outputs: outputs.map((output, port) => ({ ...output, cell: cellOf(port) })),
      cellCount: cellOf(outputs.length),
      excess,
    });
  }

  /** Of the speeds, after a run. The other lane may have needed more. */
  termsIn(lane: Lane): number {
    const { values, stride } = lane;
    const at = lane.at(this.excess);
    let terms = LEAST_TERMS;
    while (terms < MOST_TERMS && !(values[at + stride * (terms - TERMS_AHEAD)] <= 0)) terms++;
    return terms;
  }

  /** With MOST_TERMS. */
  coveredSeconds(lane: Lane, wantedSeconds: number, roughness: number): number {
    return coveredSeconds(
      lane.term(this.lastButOne, MOST_TERMS - 1),
      lane.term(this.last, MOST_TERMS),
      LAST_TERM * roughness,
      wantedSeconds,
    );
  }

  /** Adds that of the piece's first so many seconds. Each term is its own force times its own speed, and so a check on the series. */
  addWork(lane: Lane, terms: number, seconds: number, work: Float64Array): void {
    const { steadyWorks, works } = this;
    for (let index = 0; index < steadyWorks.length; index++) {
      const { place, sign, input, speed } = steadyWorks[index];
      if (lane.get(input) !== 0) work[place] += sign * lane.get(input) * integral(lane, speed, terms, seconds);
    }
    for (let index = 0; index < works.length; index++) {
      const { place, summands } = works[index];
      let done = 0;
      for (let at = 0; at < summands.length; at++) {
        const summand = summands[at];
        const count = terms - 1 + summand.lead;
        const ofShape =
          summand.product === NO_PORT
            ? integral(lane, summand.b, count, seconds)
            : productIntegral(lane, summand, count, seconds);
        done += lane.term(summand.scale, 0) * ofShape;
      }
      work[place] += done;
    }
  }
}
