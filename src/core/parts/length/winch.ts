// How much a hoist has paid out. Like a servo, it follows its acceleration whatever hangs from it; a pump adds a wave.
import { ONE } from '../../series/operations/constants.js';
import { plus, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Given, Seat } from '../coordinates/coordinate.js';
import { PORT } from '../coordinates/coordinate-ports.js';
import { Oscillator } from '../oscillator.js';
import type { Equations, Part, Solved } from '../part.js';
import type { Pose } from '../pose.js';
import type { LengthField } from './length-fields.js';
import { Radial, type RadialMotion } from './radial.js';

export class Winch extends Radial {
  readonly topology: string;
  readonly inputTerm = undefined;
  oscillator: Oscillator | undefined;
  private readonly pumpCm: number;
  private pumpPort: InputPort = 0;

  constructor(
    seat: Seat,
    private readonly given: Given<LengthField>,
  ) {
    super(seat);
    this.input = this.forceUnit * given('hoistAcceleration');
    this.pumpCm = given('pump');
    this.topology = `winch ${this.holder?.index ?? ''}${this.pumpCm === 0 ? '' : ' pumped'}`;
  }

  override takePorts(ports: Ports): Part[] {
    if (this.pumpCm === 0) return [];
    this.oscillator = new Oscillator(this.given('pumpFrequency'), this.given('pumpPhase'), ports);
    this.pumpPort = ports.input(this.pumpCm);
    this.frequency = this.oscillator.frequency;
    return [];
  }

  motionIn(equations: Equations): RadialMotion {
    const { index, firstPort, oscillator } = this;
    const acceleration = plus(equations.number(firstPort + PORT.input), equations.addedTo(index, 'hoistAcceleration'));
    const motion = this.motionUnder(equations, acceleration);
    if (oscillator) {
      const wave = times(equations.number(this.pumpPort), oscillator.wave(equations, 'sin'));
      motion.extension = plus(motion.position, wave);
    }
    equations.publish(index, 'extension', motion.extension);
    return motion;
  }

  /** Its work, as if no contact acted: the pipeline adds the contacts' share. */
  observe(solved: Solved): void {
    const { index } = this;
    solved.book('servoWork', {
      scale: ONE,
      a: solved.resistance(index),
      b: rate(solved.published(index, 'extension')),
    });
  }

  override extensionIn(pose: Pose): number {
    return pose.positionOf(this) + this.pumpCm * (this.oscillator?.phaseAt(pose.tick, pose.atSeconds).sin ?? 0);
  }

  override extensionSpeedIn(pose: Pose): number {
    const wave = this.oscillator?.phaseAt(pose.tick, pose.atSeconds).cos ?? 0;
    return pose.speedOf(this) + this.pumpCm * this.frequency * wave;
  }
}
