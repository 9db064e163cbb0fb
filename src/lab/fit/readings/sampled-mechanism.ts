// One mechanism in free flight, read straight from its Taylor pieces, with the slopes that its variational equations give.
import { TICKS_PER_SECOND } from '../../../core/basics/time.js';
import { flight } from '../../../core/dynamics/assembly/flight/fly-in-pieces.js';
import type { Probe } from '../../../core/dynamics/assembly/variations/probes.js';
import { VariedMechanism } from '../../../core/dynamics/assembly/variations/varied-mechanism.js';
import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import { valueAt } from '../../../core/series/polynomial.js';
import type { InputPort, Lane, OutputPort } from '../../../core/series/program-inputs-outputs.js';
import { type Sampling, slotOf } from './sampling.js';

/** A flight's clock starts anew so often, to keep its digits. */
const SPAN_SECONDS = 1;
/** Past the last sample, so that rounding leaves it within a piece. */
const OVERSHOOT_SECONDS = 1e-9;
/** Changes share their flight's motion, but each makes the program longer to build and to compile. */
const MOST_CHANGES_IN_A_FLIGHT = 4;

/** All that a flight depends on besides its topology, or a change of that. */
export interface Numbers {
  /** By port. */
  inputs: readonly number[];
  /** At time 0: each coordinate and its speed, and then the parts' own states. */
  state: readonly number[];
}

/** `slopes` gets those of the readings along it. */
export interface Change extends Numbers {
  slopes: Float64Array;
}

interface PlacedSampling extends Probe {
  times: ArrayLike<number>;
  /** Of its first reading, among all. */
  offset: number;
}

export function sampledMechanismsOf(bodies: Bodies, samplings: readonly Sampling[]): SampledMechanism[] {
  const byLead = new Map<number, PlacedSampling[]>();
  let end = 0;
  for (const { id, kind, times } of samplings) {
    const [slot, offset] = [slotOf(bodies, id), (end += times.length) - times.length];
    if (slot === undefined) continue;
    const [lead] = bodies.slotsWith(slot);
    byLead.set(lead, [...(byLead.get(lead) ?? []), { slot, kind, times, offset }]);
  }
  return Array.from(byLead, ([lead, own]) => new SampledMechanism(bodies, lead, own));
}

export class SampledMechanism implements Numbers {
  readonly inputs: readonly number[];
  readonly state: readonly number[];
  private readonly start: readonly number[];
  private readonly plain: VariedMechanism;

  constructor(
    private readonly bodies: Bodies,
    private readonly lead: number,
    private readonly samplings: readonly PlacedSampling[],
  ) {
    this.plain = new VariedMechanism(bodies, lead, 0, [], samplings);
    this.inputs = this.plain.structure.ports.inputs;
    this.start = this.plain.stateAt(0);
    this.state = this.start.map((value, at) => value - (this.plain.offsets.at(at) ?? 0));
  }

  get topology(): string {
    return this.plain.structure.topology();
  }

  /** The graph has a derivative by every input that it changes. */
  canFollow({ inputs }: Numbers): boolean {
    return this.plain.structure.parts.every(({ opaqueInputs = [] }) =>
      opaqueInputs.every((port) => inputs[port] === 0),
    );
  }

  /** Fills in its own among the readings. */
  read(readings: Float64Array): void {
    const { plain, samplings } = this;
    this.fly(plain, (lane, place) => {
      sample(lane, plain.probes.outputs[place].port, samplings[place], readings);
      return true;
    });
  }

  /**
   * Fills in its own among the changes' slopes. False if a joint sticks or a string goes slack, which they cannot follow, or
   * if the flight strays from the run's readings by more than that.
   */
  readSlopes(changes: readonly Change[], readings: Float64Array, mostGap: number): boolean {
    const ports: InputPort[] = [...this.inputs.keys()].filter((port) =>
      changes.some(({ inputs }) => inputs[port] !== 0),
    );
    const flightCount = Math.max(1, Math.ceil(changes.length / MOST_CHANGES_IN_A_FLIGHT));
    const size = Math.ceil(changes.length / flightCount);
    for (let count = 0; count < flightCount; count++) {
      const mechanism = new VariedMechanism(this.bodies, this.lead, size, ports, this.samplings);
      const given = mechanism.structure.ports.inputs;
      const flown = changes.slice(count * size, (count + 1) * size);
      flown.forEach(({ inputs, state }, place) => {
        const direction = mechanism.variations.directions[place];
        direction.inputs.forEach((port, at) => (given[port] = inputs[ports[at]]));
        direction.starts.forEach((port, at) => (given[port] = state[at]));
      });
      const readPiece = (lane: Lane, place: number): boolean => {
        const sampling = this.samplings[place];
        for (let at = 0; at < flown.length; at++)
          sample(lane, mechanism.variations.directions[at].probes[place], sampling, flown[at].slopes);
        const last = piece.to - 1;
        const seconds = sampling.times[last] - piece.spanStart - piece.atSeconds;
        const reading = valueAt(lane, mechanism.probes.outputs[place].port, piece.terms, seconds);
        return Math.abs(reading - readings[sampling.offset + last]) <= mostGap;
      };
      if (!this.fly(mechanism, readPiece, (lane) => !mechanism.breakIn(lane))) return false;
    }
    return true;
  }

  /** `readPiece` is called for each sampling that has times in a piece. It gives up once either returns false. */
  private fly(
    mechanism: VariedMechanism,
    readPiece: (lane: Lane, place: number) => boolean,
    canGoOn: (lane: Lane) => boolean = () => true,
  ): boolean {
    const { samplings } = this;
    const { variations, probes } = mechanism;
    const nexts = samplings.map(() => 0);
    const progress = { spanStart: 0, pieceCount: 0, isSmooth: true };
    variations.afterPiece = (lane, seconds, terms) => {
      const { atSeconds } = flight.pose;
      const { spanStart } = progress;
      progress.pieceCount++;
      progress.isSmooth &&= canGoOn(lane);
      for (let place = 0; place < samplings.length; place++) {
        const { times } = samplings[place];
        let to = nexts[place];
        while (to < times.length && times[to] - spanStart - atSeconds <= seconds) to++;
        if (to === nexts[place]) continue;
        const { lead } = probes.outputs[place];
        Object.assign(piece, { from: nexts[place], to, spanStart, atSeconds, terms: terms - 1 + lead });
        progress.isSmooth &&= readPiece(lane, place);
        nexts[place] = to;
      }
    };
    const endTime = Math.max(...samplings.map(({ times }) => (times.length > 0 ? times[times.length - 1] : 0)));
    const isDone = () => samplings.every(({ times }, place) => nexts[place] === times.length);
    for (let state = this.start; progress.isSmooth && !isDone(); progress.spanStart += SPAN_SECONDS) {
      const seconds = Math.min(SPAN_SECONDS, endTime - progress.spanStart + OVERSHOOT_SECONDS);
      state = mechanism.fly(state, progress.spanStart * TICKS_PER_SECOND, 0, seconds);
      mechanism.countPieces(progress.pieceCount);
      progress.pieceCount = 0;
    }
    return progress.isSmooth;
  }
}

/** The samples that are in the present piece, and where that starts. */
const piece = { from: 0, to: 0, spanStart: NaN, atSeconds: NaN, terms: 0 };

function sample(lane: Lane, port: OutputPort, { times, offset }: PlacedSampling, out: Float64Array): void {
  const { from, to, spanStart, atSeconds, terms } = piece;
  const { values, stride } = lane;
  const first = lane.at(port);
  for (let index = from; index < to; index++) {
    const seconds = times[index] - spanStart - atSeconds;
    let value = 0;
    for (let at = first + stride * (terms - 1); at >= first; at -= stride) value = value * seconds + values[at];
    out[offset + index] = value;
  }
}
