// The sine or the cosine of 2π·hertz·t + phase, where t is the simulation's time.
import { Motion } from '../basics/physics/body-motion.js';
import type { Angle } from '../basics/physics/trig.js';
import { TICKS_PER_SECOND } from '../basics/time.js';
import type { InputPort, Lane, Ports } from '../series/program-inputs-outputs.js';
import { negative } from '../series/operations/arithmetic.js';
import { Wave } from '../series/operations/wave.js';
import type { Series } from '../series/series.js';
import { phaseAfter } from './oscillator-phase.js';

export const FREQUENCY_RANGE_HZ = [0, 1000] as const;

const turn = new Motion();

export class Oscillator {
  /** rad/s. */
  readonly frequency: number;
  readonly frequencyPort: InputPort;
  readonly hertzPort: InputPort;
  readonly phasePort: InputPort;
  readonly sinPort: InputPort;
  readonly cosPort: InputPort;

  constructor(
    private readonly hertz: number,
    private readonly phase: number,
    ports: Ports,
  ) {
    this.frequency = 2 * Math.PI * hertz;
    this.frequencyPort = ports.input(this.frequency);
    this.hertzPort = ports.input(hertz);
    this.phasePort = ports.input(phase);
    this.sinPort = ports.input();
    this.cosPort = ports.input();
  }

  /** Valid until the next call. */
  phaseAt(tick: number, atSeconds: number): Angle {
    const { hertz } = this;
    return turn.set(phaseAfter((hertz * tick) / TICKS_PER_SECOND, hertz, atSeconds, this.phase), 0);
  }

  beginPiece(lane: Lane, tick: number, atSeconds: number): void {
    const { sin, cos } = this.phaseAt(tick, atSeconds);
    lane.set(this.sinPort, sin);
    lane.set(this.cosPort, cos);
  }

  wave(expressions: { number(port: InputPort): Series }, kind: 'sin' | 'cos'): Series {
    const [sin, cos, frequency] = [this.sinPort, this.cosPort, this.frequencyPort].map((port) =>
      expressions.number(port),
    );
    return kind === 'sin' ? new Wave(sin, cos, frequency) : new Wave(cos, negative(sin), frequency);
  }
}
