// Resting contact. Forces stay constant over a leg and enter the flight as generalised forces, which are solved for
// so that no gap ends below min(its start, 0). Each lever is averaged along the path such that lever × turn is exactly
// the change of the gap. A force then does work only as its gap changes, which is to say none.
//
// A constant force stands in for one that varies, and shows it as an error in the speed at the leg's end. The leg is
// shortened until that error is below the resting threshold, and an inelastic solve at the end removes what is left.
import { TICK_SECONDS } from '../../basics/time.js';
import { isSatisfied, type ActiveSetSolver } from './active-set.js';
import type { Bodies } from '../../dynamics/bodies/bodies.js';
import type { Contact } from './contact.js';
import { along, leversOf, partingSpeed, type Row } from './jacobian.js';
import { gapPrecision, Manifold } from '../geometry/manifold.js';
import { grazingDepthCm } from './grazing.js';
import { NewtonGuard } from './newton-safeguard.js';
import { BySlot } from '../../dynamics/sparse-vector.js';
import type { RestingLoad } from '../../dynamics/mechanism.js';
import { RESTING_CM_PER_SECOND } from '../tolerances.js';

const MOST_ITERATIONS = 12;
const MOST_ITERATIONS_WITH_FRICTION = 40;
/** rad: the most that pace × leg may be. */
const LEG_PHASE = 0.25;
/** Legs are shortened for accuracy down to the first, and for convergence down to the second. */
const FINEST_ACCURATE_SECONDS = TICK_SECONDS / 128;
const FINEST_SECONDS = TICK_SECONDS / 4096;
/** In units of the gap's precision: how far lever × turn may differ from the change of the gap. */
const WORK_SLACK = 20;

/** A contact over one leg. Its multiplier is force × leg²/2. */
interface Span extends Row {
  contact: Contact;
  endGap: number;
  endSpeed: number;
  endLeverA: number;
  endLeverB: number;
  endLevers: BySlot | undefined;
  /** A prescribed motion changes its gap too, so its force does work. */
  isDriven: boolean;
}

export class RestingSolver {
  private readonly manifold: Manifold;

  constructor(
    private readonly bodies: Bodies,
    private readonly solver: ActiveSetSolver,
  ) {
    this.manifold = new Manifold(bodies);
  }

  /**
   * Plans a leg for bodies that stand at `startSeconds`, starting from the contacts' forces and updating them.
   * Returns false if no forces were found that keep the bodies apart.
   */
  plan(slots: readonly number[], contacts: readonly Contact[], startSeconds: number, horizonSeconds: number): boolean {
    const { bodies } = this;
    const pace = bodies
      .leadsAmong(slots)
      .reduce((top, lead) => Math.max(top, bodies.mechanismOf(lead).pace(lead, 0)), 0);
    const wholeSeconds = horizonSeconds - startSeconds;
    for (let parts = Math.max(1, Math.ceil((pace * wholeSeconds) / LEG_PHASE)); ;) {
      const endSeconds = parts === 1 ? horizonSeconds : startSeconds + wholeSeconds / parts;
      const seconds = endSeconds - startSeconds;
      const spans = this.solveLeg(slots, contacts, seconds, endSeconds);
      if (!spans) {
        if (seconds <= FINEST_SECONDS) return false;
        parts *= 2;
        continue;
      }
      const error = this.worstSpeedError(spans, seconds) / RESTING_CM_PER_SECOND;
      if (error <= 1 || seconds <= FINEST_ACCURATE_SECONDS) {
        for (const { contact, multiplier } of spans) contact.force = (2 * multiplier) / (seconds * seconds);
        return true;
      }
      // The error goes as the square of the leg.
      parts = Math.ceil(parts * Math.min(1.25 * Math.sqrt(error), 1.25 * (seconds / FINEST_ACCURATE_SECONDS)));
    }
  }

  /** The forces are left unfinished in a leg that is sure to be shortened. */
  private solveLeg(
    slots: readonly number[],
    contacts: readonly Contact[],
    seconds: number,
    endSeconds: number,
  ): Span[] | undefined {
    const { bodies, solver } = this;
    const turnPerDrive = (seconds * seconds) / 2;
    const precisionCm = contacts.reduce((coarsest, { a, b }) => Math.max(coarsest, gapPrecision(bodies, a, b)), 0);
    const spans = contacts.map((contact) => spanOf(contact, contact.force * turnPerDrive));
    const guard = slots.some((slot) => bodies.assemblyOf(slot)?.canStick) ? new NewtonGuard() : undefined;
    const solve = (): void => {
      solver.solve(spans, precisionCm / 2, 'force');
    };

    for (let left = guard ? MOST_ITERATIONS_WITH_FRICTION : MOST_ITERATIONS; left >= 0; left--) {
      const pushes = this.pushesOf(spans, !guard);
      // A push of a radian is no resting contact: the solve has run away.
      for (const push of pushes.values) if (!(Math.abs(push) < 1)) return undefined;
      const load = loadOf(spans, pushes, turnPerDrive);
      for (const lead of bodies.leadsAmong(slots)) bodies.mechanismOf(lead).planResting(lead, endSeconds, load);
      for (const span of spans) this.measureEnd(span, endSeconds);

      const gapsHold = isSatisfied(spans, precisionCm);
      const isOff = (span: Span): boolean => Math.abs(this.workDefect(span)) > WORK_SLACK * precisionCm;
      if (gapsHold && !spans.some((span) => span.multiplier > 0 && isOff(span))) return spans;
      if (this.isSurelyTooLong(spans, seconds)) return spans;

      const offSpans = spans.filter(isOff);
      if (offSpans.length > 0) {
        // Which joints stick may have changed with the plan, and with it how far the same forces turn them.
        const oldPushes = guard ? this.pushesOf(spans, false) : pushes;
        for (const span of offSpans) this.averageLevers(span, precisionCm);
        const shifts = this.pushesOf(spans, !guard);
        oldPushes.slots.forEach((slot, place) => shifts.add(slot, -oldPushes.values[place]));
        for (const span of spans) span.residual += along(span, (slot) => shifts.get(slot));
      }
      if (guard) guard.move(spans, solve);
      else solve();
    }
    return undefined;
  }

  /** How far the forces alone turn each body in the leg. Unless a joint can stick, only new levers change a response. */
  private pushesOf(spans: readonly Span[], keepsResponses: boolean): BySlot {
    const pushes = new BySlot();
    this.solver.forEachTurn(
      spans,
      (span) => span.multiplier,
      (slot, turn) => pushes.append(slot, turn),
      'force',
    );
    for (const span of spans) span.keepsResponse = keepsResponses;
    return pushes;
  }

  private measureEnd(span: Span, endSeconds: number): void {
    const point = this.manifold.measure(span.a, span.b, endSeconds).pointOf(span.contact);
    span.endGap = point.gap;
    span.endSpeed = this.manifold.partingSpeed(point);
    span.endLeverA = point.leverA;
    span.endLeverB = point.leverB;
    if (span.levers) {
      span.endLevers = new BySlot();
      if (this.manifold.fillLevers(span.a, span.b, point, span.endLevers) !== 0) span.isDriven = true;
    }
    const { contact } = span;
    span.residual = point.gap - Math.min(contact.gap, 0);
    if (contact.isGrazing) span.residual += grazingDepthCm(this.bodies, contact);
  }

  private readonly turnOf = (slot: number): number =>
    this.bodies.isFixed(slot) ? 0 : this.bodies.endAngle[slot] - this.bodies.angle[slot];

  /** A driven gap changes by more than the coordinates' share, so there the levers' plain mean is the measure. */
  private workDefect(span: Span): number {
    const { contact, isDriven, endGap, endLevers } = span;
    const change = isDriven
      ? (along(contact, this.turnOf) + along({ ...span, levers: endLevers }, this.turnOf)) / 2
      : endGap - contact.gap;
    return change - along(span, this.turnOf);
  }

  /** The mean of the levers at both ends, plus the least change that removes the defect. */
  private averageLevers(span: Span, precisionCm: number): void {
    if (span.endLevers) {
      this.averageAllLevers(span, span.endLevers, precisionCm);
      return;
    }
    span.leverA = (span.contact.leverA + span.endLeverA) / 2;
    span.leverB = (span.contact.leverB + span.endLeverB) / 2;
    const defect = this.workDefect(span);
    const turnA = this.turnOf(span.a);
    const turnB = this.turnOf(span.b);
    const squaredTurn = turnA * turnA + turnB * turnB;
    if (Math.abs(defect) <= precisionCm || squaredTurn === 0) return;
    span.leverA += (defect * turnA) / squaredTurn;
    span.leverB += (defect * turnB) / squaredTurn;
  }

  private averageAllLevers(span: Span, endLevers: BySlot, precisionCm: number): void {
    const levers = (span.levers = new BySlot());
    span.keepsResponse = false;
    for (const { slots, values } of [leversOf(span.contact), endLevers])
      for (let place = 0; place < slots.length; place++) levers.add(slots[place], values[place] / 2);
    const defect = this.workDefect(span);
    // What carries both bodies has no lever. Given one, a free cart would be pushed by its own bobs.
    const acting = levers.slots.filter((_, place) => levers.values[place] !== 0);
    const squaredTurn = acting.reduce((sum, slot) => sum + this.turnOf(slot) * this.turnOf(slot), 0);
    if (Math.abs(defect) <= precisionCm || squaredTurn === 0) return;
    for (const slot of acting) levers.add(slot, (defect * this.turnOf(slot)) / squaredTurn);
  }

  /** Only an assembly's flights are dear enough to ask. Closing the gaps could not change the speeds by the excess. */
  private isSurelyTooLong(spans: readonly Span[], seconds: number): boolean {
    if (seconds <= FINEST_ACCURATE_SECONDS || !spans.some(({ levers }) => levers)) return false;
    const missCm = spans.reduce(
      (worst, { residual, multiplier }) => Math.max(worst, multiplier > 0 ? Math.abs(residual) : -residual),
      0,
    );
    return this.worstSpeedError(spans, seconds) > 2 * (RESTING_CM_PER_SECOND + missCm / seconds);
  }

  private worstSpeedError(spans: readonly Span[], seconds: number): number {
    return spans.reduce((worst, span) => Math.max(worst, this.speedError(span, seconds)), 0);
  }

  /** From the cubic through the gap's values and slopes at both ends. A free pair that only curves apart has none. */
  private speedError({ contact, endGap, endSpeed, multiplier }: Span, seconds: number): number {
    const startSpeed = partingSpeed(this.bodies, contact);
    const meanSpeed = (endGap - contact.gap) / seconds;
    const startsInward = 3 * meanSpeed - 2 * startSpeed - endSpeed < 0;
    return multiplier > 0 || startsInward ? Math.abs(startSpeed + endSpeed - 2 * meanSpeed) : 0;
  }
}

function loadOf(spans: readonly Span[], pushes: BySlot, turnPerDrive: number): RestingLoad {
  const forces = new BySlot();
  for (const { levers, multiplier } of spans)
    levers?.slots.forEach((slot, place) => forces.add(slot, (levers.values[place] * multiplier) / turnPerDrive));
  return { forceOn: (slot) => forces.get(slot), accelerationOf: (slot) => pushes.get(slot) / turnPerDrive };
}

function spanOf(contact: Contact, multiplier: number): Span {
  const { a, b, leverA, leverB } = contact;
  return {
    a,
    b,
    leverA,
    leverB,
    levers: contact.levers,
    response: undefined,
    keepsResponse: false,
    residual: 0,
    multiplier,
    change: 0,
    contact,
    endGap: 0,
    endSpeed: 0,
    endLeverA: 0,
    endLeverB: 0,
    endLevers: undefined,
    isDriven: contact.drivenSpeed !== 0,
  };
}
