import type { State } from '../../core/model/state-types.js';
import { stateRateHzFor } from '../link/state-rate.js';
import type { Moment } from './pose.js';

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

  /** Only its angles and its carts' positions are those of its time; `poseOf` finds the rest from them. */
  advance(wallSeconds: number): Moment | undefined {
    const latest = this.#states.at(-1);
    if (!latest) return undefined;
    const lagSeconds = LAG_IN_STATES / stateRateHzFor(latest.pendulumCount);
    const driftSeconds = latest.time - lagSeconds * latest.timeScale - this.timeSeconds;
    const stepSeconds = Math.max(0, wallSeconds * (latest.timeScale + driftSeconds * CATCH_UP_PER_SECOND));
    this.timeSeconds = Math.min(latest.time, Math.max(this.#states[0].time, this.timeSeconds + stepSeconds));

    const index = this.#states.findIndex(({ time }) => time > this.timeSeconds);
    if (index < 1) return latest;
    const [from, to] = [this.#states[index - 1], this.#states[index]];
    const share = (this.timeSeconds - from.time) / (to.time - from.time);
    const between = (before: number, after: number) => before + (after - before) * share;
    return {
      time: this.timeSeconds,
      pendulums: to.pendulums.map((each, place) => ({
        ...each,
        angle: between(from.pendulums[place].angle, each.angle),
      })),
      carts: to.carts.map((each, place) => ({ ...each, position: between(from.carts[place].position, each.position) })),
    };
  }
}
