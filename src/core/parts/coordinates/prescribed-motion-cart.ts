// A cart with no mass, which follows its acceleration whatever its pendulums do, and may shake their pivots.
import type { Motion } from '../../basics/physics/body-motion.js';
import type { InputPort, Lane, Ports } from '../../series/program-inputs-outputs.js';
import { negative, squared, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import { ONE } from '../../series/operations/constants.js';
import type { Series } from '../../series/series.js';
import { Oscillator } from '../oscillator.js';
import type { Equations, Solved } from '../part.js';
import { ORIGIN } from '../series-vectors.js';
import { Cart } from './cart.js';
import { PORT, type Given, type Seat } from './coordinate.js';

/** cm. A servo at rest this near to a stop is at it. */
export const AT_STOP_CM = 1e-6;

type Field = 'mass' | 'force' | 'acceleration' | 'shakeX' | 'shakeY' | 'shakeFrequency' | 'shakePhase';

export class Servo extends Cart {
  override readonly topology: string;
  override readonly inputTerm = undefined;
  /** Only one with an end stop can be halted. */
  readonly beginPiece: ((lane: Lane) => void) | undefined;
  private readonly shakeX: number;
  private readonly shakeY: number;
  private shake: { oscillator: Oscillator; xPort: InputPort; yPort: InputPort; wave?: Series } | undefined;

  constructor(
    seat: Seat,
    private readonly given: Given<Field>,
    readonly minPosition = -Infinity,
    readonly maxPosition = Infinity,
  ) {
    super(seat, () => 0);
    this.input = this.forceUnit * given('acceleration');
    this.shakeX = given('shakeX');
    this.shakeY = given('shakeY');
    this.shakeCm = Math.abs(this.shakeX) + Math.abs(this.shakeY);
    const hasStop = minPosition > -Infinity || maxPosition < Infinity;
    this.beginPiece = hasStop ? (lane) => this.haltAtStop(lane) : undefined;
    this.topology = `servo${this.shakeCm > 0 ? ' shaken' : ''}${hasStop ? ' stopped' : ''}`;
  }

  override takePorts(ports: Ports): void {
    super.takePorts(ports);
    if (this.shakeCm === 0) return;
    const oscillator = new Oscillator(this.given('shakeFrequency'), this.given('shakePhase'), ports);
    this.shake = { oscillator, xPort: ports.input(this.shakeX), yPort: ports.input(this.shakeY) };
    this.frequency = oscillator.frequency;
  }

  override express(equations: Equations): void {
    const { shake } = this;
    const acceleration = equations.number(this.firstPort + PORT.input);
    if (!shake) {
      this.addLimb(equations, acceleration, ORIGIN, ORIGIN);
      return;
    }
    const wave = (shake.wave = shake.oscillator.wave(equations, 'sin'));
    const ofWave = times(negative(squared(equations.number(shake.oscillator.frequencyPort))), wave);
    const [x, y] = [equations.number(shake.xPort), equations.number(shake.yPort)];
    this.addLimb(
      equations,
      acceleration,
      { x: times(x, wave), y: times(y, wave) },
      { x: times(x, ofWave), y: times(y, ofWave) },
    );
  }

  /** Its work, as if no contact acted: the pipeline adds the contacts' share. */
  observe(solved: Solved): void {
    const { shake, index } = this;
    const load = solved.load(index);
    const powers = [{ scale: ONE, a: load.x, b: solved.limb(index).speed }];
    if (shake?.wave) {
      const b = rate(shake.wave);
      powers.push(
        { scale: solved.number(shake.xPort), a: load.x, b },
        { scale: solved.number(shake.yPort), a: load.y, b },
      );
    }
    solved.book('servoWork', ...powers);
  }

  get oscillator(): Oscillator | undefined {
    return this.shake?.oscillator;
  }

  /** It stands at a stop that its acceleration presses it against. */
  isHalted(position: number, velocity: number): boolean {
    return velocity === 0 && Math.abs(position - (this.input > 0 ? this.maxPosition : this.minPosition)) <= AT_STOP_CM;
  }

  private haltAtStop(lane: Lane): void {
    const { firstPort } = this;
    if (this.isHalted(lane.get(firstPort + PORT.position), lane.get(firstPort + PORT.velocity)))
      lane.set(firstPort + PORT.input, 0);
  }

  override moveToTip(motion: Motion, tick: number, atSeconds: number): void {
    super.moveToTip(motion, tick, atSeconds);
    if (!this.shake) return;
    const { sin, cos } = this.shake.oscillator.phaseAt(tick, atSeconds);
    const speed = this.frequency * cos;
    motion.pivotX += this.shakeX * sin;
    motion.pivotY += this.shakeY * sin;
    motion.pivotSpeedX += this.shakeX * speed;
    motion.pivotSpeedY += this.shakeY * speed;
  }
}
