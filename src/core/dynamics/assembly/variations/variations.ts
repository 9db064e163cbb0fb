// The variational equations, as one more part: how small changes of the state and of some inputs move along with a
// flight. They are the derivative of the mechanism's own graph, so every other part is in them, and exactly.
//
// Where a force jumps, a changed state meets the jump a little sooner or later. With g the series whose sign decides it,
// and f the state's rate, that adds (f after − f before)·δg / g′ to the change.
import { TICKS_PER_SECOND } from '../../../basics/time.js';
import type { Coordinate } from '../../../parts/coordinates/coordinate.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Guard, Part, Solved, Step } from '../../../parts/part.js';
import type { Oscillator } from '../../../parts/oscillator.js';
import type { OwnState } from '../../../parts/own-state.js';
import type { LanePose } from '../../../parts/pose.js';
import { negative, plus, times } from '../../../series/operations/arithmetic.js';
import { ZERO } from '../../../series/operations/constants.js';
import { Integral, State, Unknown } from '../../../series/operations/calculus.js';
import { rateAt, valueAt } from '../../../series/polynomial.js';
import type { InputPort, Lane, OutputPort, Ports } from '../../../series/program-inputs-outputs.js';
import { differentiator, type Series } from '../../../series/series.js';
import type { ProbeOutput } from './probes.js';

/** Changes are about 1 in size, and are followed to this share of what the motion itself is. */
const CARE = 1e-3;
/** The piece after a jump only has to show the new rates. */
const GLANCE_SECONDS = 1e-13;

export interface Varied {
  coordinates: readonly Coordinate[];
  ownStates: readonly Required<OwnState>[];
  inputs: readonly InputPort[];
  steps: readonly Step[];
  oscillators: readonly Oscillator[];
  probes: readonly ProbeOutput[];
}

/** One change. The first two lists have each coordinate's position and speed, and then the own states. */
interface Direction {
  starts: InputPort[];
  series: OutputPort[];
  inputs: InputPort[];
  steps: OutputPort[];
  probes: OutputPort[];
  /** By step: how much sooner the changed state would meet it, if that is now. It scales as the change does. */
  leadSeconds: InputPort[];
  /** The starts and those together: all that is in proportion to the change. */
  ports: InputPort[];
}

export class Variations implements Part, Guard {
  readonly topology: string;
  readonly guards = [this];
  readonly directions: readonly Direction[];
  /** Where the state's own entries start, and for all but the positions their series. */
  readonly starts: readonly InputPort[];
  readonly series: readonly (OutputPort | undefined)[];
  /** Is shown the lane after each piece, and may put sums of the changes in their place. */
  afterPiece: ((lane: Lane, seconds: number, terms: number) => void) | undefined;
  /** The simulation's time at the start of the piece. */
  private readonly time: InputPort;
  /** At the end of the last piece: the state's rates, and each step's sign. */
  private before: { rates: number[]; signs: number[] } | undefined;

  constructor(
    private readonly varied: Varied,
    directionCount: number,
    ports: Ports,
  ) {
    const { coordinates, ownStates, inputs, steps, probes } = varied;
    this.time = ports.input();
    this.topology = `variations ${directionCount} of ${inputs.join(' ')}`;
    this.starts = [
      ...coordinates.flatMap(({ firstPort }) => [firstPort + PORT.position, firstPort + PORT.velocity]),
      ...ownStates.map(({ start }) => start),
    ];
    this.series = [
      ...coordinates.flatMap(({ speedPort }) => [undefined, speedPort]),
      ...ownStates.map(({ series }) => series),
    ];
    this.directions = Array.from({ length: directionCount }, () => {
      const [starts, leadSeconds] = [this.starts, steps].map((list) => list.map(() => ports.input()));
      const [series, ofSteps] = [this.starts, steps].map((list) => list.map(() => ports.output()));
      return {
        starts,
        series,
        inputs: inputs.map(() => ports.input()),
        steps: ofSteps,
        probes: probes.map(() => ports.output()),
        leadSeconds,
        ports: [...starts, ...leadSeconds],
      };
    });
  }

  observe(solved: Solved): void {
    for (const direction of this.directions) this.differentiate(solved, direction);
  }

  beginPiece({ lane, tick, atSeconds }: LanePose): void {
    lane.set(this.time, tick / TICKS_PER_SECOND + atSeconds);
  }

  trustedSeconds(lane: Lane, _terms: number, seconds: number): number {
    return this.flippedIn(lane) < 0 ? seconds : Math.min(seconds, GLANCE_SECONDS);
  }

  endPiece(lane: Lane, seconds: number, _hasSwitched: boolean | undefined, terms: number): void {
    for (const { starts, series } of this.directions)
      for (let at = 0; at < starts.length; at++)
        lane.set(starts[at], valueAt(lane, series[at], terms + Number(this.series[at] === undefined), seconds));
    if (this.varied.steps.length > 0) this.crossSteps(lane, seconds, terms);
    this.afterPiece?.(lane, seconds, terms);
  }

  private flippedIn(lane: Lane): number {
    const { before } = this;
    return before ? this.varied.steps.findIndex(({ sign }, at) => lane.get(sign) * before.signs[at] < 0) : -1;
  }

  private crossSteps(lane: Lane, seconds: number, terms: number): void {
    const { before, varied } = this;
    const rates = this.series.map((port) => (port === undefined ? 0 : rateAt(lane, port, terms, seconds)));
    const flipped = this.flippedIn(lane);
    for (const { starts, steps, leadSeconds } of this.directions) {
      if (before && flipped >= 0) {
        const lead = lane.get(leadSeconds[flipped]);
        starts.forEach((port, at) => lane.set(port, lane.get(port) + (rates[at] - before.rates[at]) * lead));
      }
      varied.steps.forEach(({ argument }, at) => {
        const rate = rateAt(lane, argument, terms, seconds);
        lane.set(leadSeconds[at], rate === 0 ? 0 : valueAt(lane, steps[at], terms, seconds) / rate);
      });
    }
    this.before = { rates, signs: varied.steps.map(({ sign }) => lane.get(sign)) };
  }

  private differentiate(solved: Solved, { starts, series, inputs, steps, probes }: Direction): void {
    const seeds = new Map<Series, Series>();
    const loops: [change: State | Unknown, definition: Series][] = [];
    const vary = (state: Series, rate: Series, at: number): State => {
      const change = new State(solved.number(starts[at]));
      seeds.set(state, change);
      loops.push([change, rate]);
      solved.output(series[at], change, 1);
      solved.follow(1, CARE, change);
      return change;
    };
    this.varied.coordinates.forEach(({ index }, place) => {
      const { position, speed, acceleration } = solved.limb(index);
      const ofPosition = new Integral(solved.number(starts[2 * place]), vary(speed, acceleration, 2 * place + 1));
      seeds.set(position, ofPosition);
      solved.output(series[2 * place], ofPosition, 2);
      solved.follow(2, CARE, ofPosition);
      if (!(acceleration instanceof Unknown)) return;
      const unknown = new Unknown();
      seeds.set(acceleration, unknown);
      loops.push([unknown, acceleration.operands[0]]);
    });
    this.varied.ownStates.forEach((state, place) => {
      const value = solved.seriesAt(state.series);
      if (value instanceof State) vary(value, value.operands[0], 2 * this.varied.coordinates.length + place);
    });
    this.varied.inputs.forEach((port, at) => seeds.set(solved.number(port), solved.number(inputs[at])));
    // A wave's sine and cosine are handed to each piece, and so are no part of the graph.
    for (const { phasePort, frequencyPort, sinPort, cosPort } of this.varied.oscillators) {
      const [ofPhase = ZERO, ofFrequency = ZERO] = [phasePort, frequencyPort].map((port) =>
        seeds.get(solved.number(port)),
      );
      const turn = plus(ofPhase, times(ofFrequency, solved.number(this.time)));
      const [sin, cos] = [solved.number(sinPort), solved.number(cosPort)];
      seeds.set(sin, times(turn, cos)).set(cos, negative(times(turn, sin)));
    }
    const d = differentiator(seeds);
    for (const [change, definition] of loops) change.define(d(definition));
    this.varied.steps.forEach(({ argument }, at) => solved.output(steps[at], d(solved.seriesAt(argument)), 1));
    this.varied.probes.forEach(({ port, lead }, at) => solved.output(probes[at], d(solved.seriesAt(port)), lead));
  }
}
