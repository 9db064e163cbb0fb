// Bounds on a formula over a stretch of flight, by interval arithmetic from the legs' own bounds. They cost next to
// nothing, and show of most stretches that nothing happens there. A bound that is not known is NaN.
import { Motion } from '../../../core/basics/physics/body-motion.js';
import { LegBounds } from '../../../core/dynamics/mechanism.js';
import { operate, slotOf, type Subject, timeAt } from '../formula-values.js';
import type { Formula, Step } from '../read-formulas.js';

export class Enclosure {
  least = NaN;
  most = NaN;

  /** Those two, in either order. */
  span(one: number, other: number, margin = 0): void {
    this.least = Math.min(one, other) - margin;
    this.most = Math.max(one, other) + margin;
  }
}

const enclosures: Enclosure[] = [];
const [start, end, bounds] = [new Motion(), new Motion(), new LegBounds()];

/** It holds until the next call. */
export function enclose(formula: Formula, subject: Subject, fromSeconds: number, toSeconds: number): Enclosure {
  const { steps } = formula;
  const { world } = subject;
  while (enclosures.length < steps.length) enclosures.push(new Enclosure());
  for (let place = 0; place < steps.length; place++) {
    const step = steps[place];
    const out = enclosures[place];
    if (step.a >= 0) encloseOperation(step.kind, enclosures[step.a], enclosures[step.b], out);
    else if (step.kind === 'number') out.span(step.value, step.value);
    else if (step.kind === 'state')
      encloseState(subject, slotOf(subject, step, formula), step.name, fromSeconds, toSeconds, out);
    else if (step.kind === 'time') out.span(timeAt(world, fromSeconds), timeAt(world, toSeconds));
    else out.span(world.parameters[step.name], world.parameters[step.name]);
  }
  return enclosures[steps.length - 1];
}

function encloseState(
  { world }: Subject,
  slot: number,
  name: string,
  fromSeconds: number,
  toSeconds: number,
  out: Enclosure,
): void {
  const isCoordinate = name === 'angle' || name === 'position';
  if (isCoordinate && world.bodies.assemblyOf(slot) && toSeconds > fromSeconds) {
    // Over its whole leg, from the columns alone: a sweep does this for every run in every tick.
    const { angle, endAngle, topSpeed, startSeconds, endSeconds } = world.bodies;
    const middle = (angle[slot] + endAngle[slot]) / 2;
    out.span(middle, middle, (topSpeed[slot] * (endSeconds[slot] - startSeconds[slot])) / 2);
    return;
  }
  const isKnown = isCoordinate || name === 'angularVelocity' || name === 'velocity';
  if (!isKnown || world.bodies.assemblyOf(slot)?.jumpSeconds().length) {
    out.span(NaN, NaN);
    return;
  }
  const mechanism = world.bodies.mechanismOf(slot);
  const seconds = toSeconds - fromSeconds;
  const gain = mechanism.bound(slot, bounds).ownAcceleration * seconds;
  mechanism.motionAt(slot, fromSeconds, start);
  mechanism.motionAt(slot, toSeconds, end);
  if (isCoordinate) out.span(start.angle, end.angle, (gain * seconds) / 8);
  else out.span(start.velocity, end.velocity, gain / 2);
}

function encloseOperation(kind: Step['kind'], a: Enclosure, b: Enclosure, out: Enclosure): void {
  const { least, most } = a;
  const passesZero = least <= 0 && most >= 0;
  if (kind === '-') out.span(least - b.most, most - b.least);
  else if (kind === 'abs') out.span(passesZero ? 0 : Math.min(Math.abs(least), Math.abs(most)), Math.max(-least, most));
  else if (kind === 'sin' || kind === 'cos')
    out.span(operate(kind, least, 0), operate(kind, most, 0), ((most - least) * (most - least)) / 8);
  else if (kind === 'tan' || (kind === '/' && !(b.least > 0 || b.most < 0))) out.span(NaN, NaN);
  else if (kind === '*' || kind === '/' || kind === '^') {
    const [p, q] = [operate(kind, least, b.least), operate(kind, least, b.most)];
    const [r, s] = [operate(kind, most, b.least), operate(kind, most, b.most)];
    out.span(Math.min(p, q, r, s), Math.max(p, q, r, s));
    if (kind !== '^' || least > 0) return;
    if (b.least !== b.most || (passesZero && b.least <= 0)) out.span(NaN, NaN);
    else if (passesZero) out.least = Math.min(out.least, 0);
  }
  // All the others are monotonic, and alike in both operands.
  else out.span(operate(kind, least, b.least), operate(kind, most, b.most));
}
