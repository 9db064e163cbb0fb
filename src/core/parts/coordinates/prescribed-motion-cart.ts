// A cart with no mass, or an arm with no inertia. It follows its acceleration whatever its pendulums do, and a cart may
// shake their pivots.
import { Motion } from '../../basics/physics/body-motion.js';
import { CM_PER_METRE } from '../../basics/physics/unit-factors.js';
import { minus, negative, plus, squared, times } from '../../series/operations/arithmetic.js';
import { rate } from '../../series/operations/calculus.js';
import { ONE, ZERO } from '../../series/operations/constants.js';
import type { InputPort, Ports } from '../../series/program-inputs-outputs.js';
import type { Series } from '../../series/series.js';
import { Oscillator } from '../oscillator.js';
import type { Equations, Part, Solved } from '../part.js';
import type { Gearing, LanePose, Pose } from '../pose.js';
import { ORIGIN } from '../series-vectors.js';
import { SignSwitch, stepOf } from '../sign-switch.js';
import { Cart } from './cart.js';
import type { Given, Seat } from './coordinate.js';
import { PORT } from './coordinate-ports.js';

/** cm, or rad for an arm. A servo at rest this near to a stop is at it. */
export const AT_STOP = 1e-6;

const tip = new Motion();

export class Servo extends Cart {
  override readonly topology: string;
  override readonly forceUnit: number;
  override readonly inputTerm = undefined;
  /** Only one with an end stop can be halted. */
  readonly beginPiece: ((pose: LanePose) => void) | undefined;
  guards: readonly SignSwitch[] | undefined;
  private readonly inputName: 'acceleration' | 'angularAcceleration';
  private readonly shakeX: number;
  private readonly shakeY: number;
  private shake: { oscillator: Oscillator; xPort: InputPort; yPort: InputPort } | undefined;
  /** With a formula and an end stop: the side, 1 or −1, of the stop at which it stands; else 0. */
  private stopSide: InputPort = 0;

  constructor(
    seat: Seat,
    private readonly given: Given,
    readonly minPosition = -Infinity,
    readonly maxPosition = Infinity,
    private readonly hasFormula = false,
  ) {
    super(seat, given);
    this.inputName = this.isArm ? 'angularAcceleration' : 'acceleration';
    this.forceUnit = this.isArm ? 1 : CM_PER_METRE;
    this.input = this.forceUnit * given(this.inputName);
    this.shakeX = given('shakeX');
    this.shakeY = given('shakeY');
    this.shakeCm = Math.abs(this.shakeX) + Math.abs(this.shakeY);
    const hasStop = minPosition > -Infinity || maxPosition < Infinity;
    this.beginPiece = hasStop ? (pose) => this.haltAtStop(pose) : undefined;
    this.topology = `servo${this.isArm ? ' arm' : ''}${this.shakeCm > 0 ? ' shaken' : ''}${hasStop ? ' stopped' : ''}`;
  }

  override takePorts(ports: Ports): readonly Part[] {
    super.takePorts(ports);
    if (this.hasFormula && this.beginPiece) [this.guards, this.stopSide] = [[new SignSwitch(ports)], ports.input()];
    if (this.shakeCm === 0) return [];
    const oscillator = new Oscillator(this.given('shakeFrequency'), this.given('shakePhase'), ports);
    this.shake = { oscillator, xPort: ports.input(this.shakeX), yPort: ports.input(this.shakeY) };
    this.frequency = oscillator.frequency;
    return [];
  }

  override express(equations: Equations): void {
    const { shake } = this;
    const acceleration = this.accelerationIn(equations);
    if (!shake) {
      this.addLimb(equations, acceleration, ORIGIN, ORIGIN);
      return;
    }
    const wave = shake.oscillator.wave(equations, 'sin');
    equations.publish(this.index, 'shake', wave);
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
    const { length, speed } = solved.limb(index);
    const powers = [{ scale: length, a: load.x, b: speed }];
    if (shake) {
      const b = rate(solved.published(index, 'shake'));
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
    return this.standsAt(this.input > 0 ? this.maxPosition : this.minPosition, position, velocity);
  }

  override moveToTip(motion: Motion, pose: Pose): void {
    super.moveToTip(motion, pose);
    if (!this.shake) return;
    const { sin, cos } = this.shake.oscillator.phaseAt(pose.tick, pose.atSeconds);
    const speed = this.frequency * cos;
    motion.pivotX += this.shakeX * sin;
    motion.pivotY += this.shakeY * sin;
    motion.pivotSpeedX += this.shakeX * speed;
    motion.pivotSpeedY += this.shakeY * speed;
  }

  override gearIn(pose: Pose, out: Gearing): Gearing {
    const { pivotSpeedX, pivotSpeedY } = pose.tipOf(this, tip);
    super.gearIn(pose, out).drivenX = pivotSpeedX;
    out.drivenY = pivotSpeedY;
    return out;
  }

  private accelerationIn(equations: Equations): Series {
    const added = equations.addedTo(this.index, this.inputName);
    const asked = plus(equations.number(this.firstPort + PORT.input), added);
    if (added !== ZERO) this.follow(equations, asked);
    if (!this.guards) return asked;
    const side = equations.number(this.stopSide);
    const isPressing = times(squared(side), stepOf(times(side, this.guards[0].express(equations, asked))));
    return times(minus(ONE, isPressing), asked);
  }

  private standsAt(stop: number, position: number, velocity: number): boolean {
    return velocity === 0 && Math.abs(position - stop) <= AT_STOP;
  }

  private haltAtStop(pose: LanePose): void {
    const [position, velocity] = [pose.positionOf(this), pose.speedOf(this)];
    const isAt = (stop: number): number => Number(this.standsAt(stop, position, velocity));
    if (this.guards) pose.lane.set(this.stopSide, isAt(this.maxPosition) - isAt(this.minPosition));
    else if (this.isHalted(position, velocity)) pose.lane.set(this.firstPort + PORT.input, 0);
  }
}
