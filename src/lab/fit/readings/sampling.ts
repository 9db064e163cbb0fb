import type { Probe } from '../../../core/dynamics/assembly/variations/probes.js';
import type { Bodies } from '../../../core/dynamics/bodies/bodies.js';
import type { BodyId } from '../../../core/model/control-loop-types.js';

export interface Sampling {
  /** A pendulum's or an arm's. */
  id: BodyId;
  kind: Probe['kind'];
  /** s, from the scenario's start. They never fall. */
  times: ArrayLike<number>;
}

export const sampleCountOf = (samplings: readonly Sampling[]): number =>
  samplings.reduce((count, { times }) => count + times.length, 0);

export const slotOf = (bodies: Bodies, id: BodyId): number | undefined =>
  typeof id === 'string' ? bodies.carriageOf(id) : bodies.slotOf(id);
