import type { PendulumState, State } from '../../model/reports.js';
import { bobAt } from '../../model/vector.js';
import { stateRateHzFor } from '../state-rate.js';

/** So that a late one leaves no gap. */
const LAG_IN_STATES = 2.1;
const CATCH_UP_PER_SECOND = 4;
const KEPT_STATES = 8;

export function posed(pendulum: PendulumState): PendulumState {
  const { pivotX, pivotY, length, angle } = pendulum;
  return { ...pendulum, ...bobAt({ pivotX, pivotY, sin: Math.sin(angle), cos: Math.cos(angle) }, length) };
}

function continues(before: State, after: State): boolean {
  return (
    before.phase === 'running' &&
    after.phase === 'running' &&
    after.mode === 'real-time' &&
    after.time >= before.time &&
    after.simulation === before.simulation &&
    after.timeline === before.timeline &&
    after.sceneRevision === before.sceneRevision &&
    after.pendulums.length === before.pendulums.length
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

  advance(wallSeconds: number): readonly PendulumState[] {
    const latest = this.#states.at(-1);
    if (!latest) return [];
    const lagSeconds = LAG_IN_STATES / stateRateHzFor(latest.pendulumCount);
    const driftSeconds = latest.time - lagSeconds * latest.timeScale - this.timeSeconds;
    const stepSeconds = Math.max(0, wallSeconds * (latest.timeScale + driftSeconds * CATCH_UP_PER_SECOND));
    this.timeSeconds = Math.min(latest.time, Math.max(this.#states[0].time, this.timeSeconds + stepSeconds));

    const index = this.#states.findIndex(({ time }) => time > this.timeSeconds);
    if (index < 1) return latest.pendulums;
    const [from, to] = [this.#states[index - 1], this.#states[index]];
    const share = (this.timeSeconds - from.time) / (to.time - from.time);
    return to.pendulums.map((pendulum, place) => {
      const { angle } = from.pendulums[place];
      return posed({ ...pendulum, angle: angle + (pendulum.angle - angle) * share });
    });
  }
}
