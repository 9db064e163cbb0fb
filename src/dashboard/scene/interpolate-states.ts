import type { PendulumState, State } from '../../core/model/state-types.js';
import { type Vector, wrappedAngle } from '../../core/basics/physics/vector.js';
import { stateRateHzFor } from '../link/state-rate.js';
import { bearing, distance, isSlack, spanCmOf, toward } from '../../lab/scene/link-geometry.js';
import type { Moment } from '../../lab/scene/pose.js';

/** So that a late one leaves no gap. */
const LAG_IN_STATES = 2.1;
const CATCH_UP_PER_SECOND = 4;
const KEPT_STATES = 8;

function continues(before: State, after: State): boolean {
  return (
    before.phase === 'running' &&
    after.phase === 'running' &&
    after.mode === 'real-time' &&
    after.time >= before.time &&
    after.simulation === before.simulation &&
    after.timeline === before.timeline &&
    after.sceneRevision === before.sceneRevision &&
    after.pendulums.length === before.pendulums.length &&
    after.carts.length === before.carts.length
  );
}

const mixed = (before: number, after: number, share: number): number => before + (after - before) * share;

const hingeOf = ({ wraps, pivotX, pivotY }: PendulumState): Vector => wraps?.at(-1) ?? { x: pivotX, y: pivotY };

/** The share of the way from one state to the next at which the string meets or leaves a peg. */
function shareAtPeg(from: PendulumState, to: PendulumState): number {
  const [fewer, more] = (from.wraps?.length ?? 0) < (to.wraps?.length ?? 0) ? [from, to] : [to, from];
  return wrappedAngle(bearing(hingeOf(fewer), hingeOf(more)) - from.angle) / (to.angle - from.angle);
}

/** Only its angles, lengths, stretches, wraps and carts' positions are those of its time; `poseOf` finds the rest. */
export function momentBetween(before: Moment, after: Moment, time: number): Moment {
  const share = (time - before.time) / (after.time - before.time);

  function pendulumBetween(from: PendulumState, to: PendulumState): PendulumState {
    const between = { ...to, angle: mixed(from.angle, to.angle, share), length: mixed(from.length, to.length, share) };
    if (!to.string && !to.stiffness) return between;
    between.stretch = mixed(from.stretch ?? 0, to.stretch ?? 0, share);
    if (from.wraps?.length !== to.wraps?.length && share < shareAtPeg(from, to)) between.wraps = from.wraps;
    if (!isSlack(from) && !isSlack(to)) return between;
    // A slack bob flies straight on, while its bearing may swing right round as it passes the pivot.
    const start = toward(hingeOf(from), from.angle, spanCmOf(from, before.time));
    const end = toward(hingeOf(to), to.angle, spanCmOf(to, after.time));
    const [hinge, bob] = [hingeOf(between), { x: mixed(start.x, end.x, share), y: mixed(start.y, end.y, share) }];
    const stretch = between.stretch + distance(hinge, bob) - spanCmOf(between, time);
    return { ...between, angle: bearing(hinge, bob), stretch };
  }

  return {
    time,
    pendulums: after.pendulums.map((to, place) => pendulumBetween(before.pendulums[place], to)),
    carts: after.carts.map((to, place) => {
      const { position, angle = 0 } = before.carts[place];
      return { ...to, position: mixed(position, to.position, share), angle: mixed(angle, to.angle ?? 0, share) };
    }),
  };
}

/** Plays the states a little late, on a steady clock of its own, since they arrive unevenly and slower than frames. */
export class Motion {
  timeSeconds = 0;
  #states: State[] = [];

  get isMoving(): boolean {
    return this.timeSeconds < (this.#states.at(-1)?.time ?? 0);
  }

  add(state: State | undefined): void {
    const latest = this.#states.at(-1);
    if (state === latest) return;
    if (state && latest && continues(latest, state)) {
      this.#states = [...this.#states, state].slice(-KEPT_STATES);
    } else {
      this.#states = state ? [state] : [];
      this.timeSeconds = state?.time ?? 0;
    }
  }

  advance(wallSeconds: number): Moment | undefined {
    const latest = this.#states.at(-1);
    if (!latest) return undefined;
    const lagSeconds = LAG_IN_STATES / stateRateHzFor(latest.pendulumCount);
    const driftSeconds = latest.time - lagSeconds * latest.timeScale - this.timeSeconds;
    const stepSeconds = Math.max(0, wallSeconds * (latest.timeScale + driftSeconds * CATCH_UP_PER_SECOND));
    this.timeSeconds = Math.min(latest.time, Math.max(this.#states[0].time, this.timeSeconds + stepSeconds));

    const index = this.#states.findIndex(({ time }) => time > this.timeSeconds);
    return index < 1 ? latest : momentBetween(this.#states[index - 1], this.#states[index], this.timeSeconds);
  }
}
