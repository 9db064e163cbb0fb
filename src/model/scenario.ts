// A scenario with every default filled in. Fields and units are those of proto/pendulum/v1/scenario.proto.
import type { Pendulum, PendulumFields } from './pendulum-fields.js';
import type { Vector } from './vector.js';

export type { Pendulum, PendulumFields };

export interface Obstacle {
  id: string;
  vertices: Vector[];
  radius: number;
}

/** Exactly one is present. */
export interface Action {
  push?: { pendulum: number; angularVelocity?: number; angle?: number };
  set?: { pendulum: number } & PendulumFields;
  addPendulum?: Pendulum;
  removePendulum?: { pendulum: number };
  addObstacle?: Obstacle;
  removeObstacle?: { obstacle: string };
  pause?: object;
}

export const EVENT_KINDS = [
  'push',
  'set',
  'addPendulum',
  'removePendulum',
  'addObstacle',
  'removeObstacle',
  'pause',
] as const satisfies (keyof Action)[];
export type EventKind = (typeof EVENT_KINDS)[number];

export interface Event extends Action {
  /** Absent in a live change, which acts now. */
  time?: number;
  priority: number;
}

export const COLLISION_POLICIES = ['stop-and-resume', 'stop-and-reset', 'bounce', 'pass-through'] as const;
export type CollisionPolicy = (typeof COLLISION_POLICIES)[number];

export interface Rules {
  maxTime: number;
  onCollision: CollisionPolicy;
  pauseSeconds: number;
  restitution: number;
  /** Absent, it follows from the restitution, which may change. */
  maxImpactsPerTick?: number;
  participants: string[];
  ackTimeoutSeconds: number;
}

export interface Scenario extends Rules {
  defaults: PendulumFields;
  pendulums: Pendulum[];
  obstacles: Obstacle[];
  events: Event[];
}

export const DEFAULT_SIMULATION = 'default';

export function emptyScenario(): Scenario {
  return {
    maxTime: 60,
    onCollision: 'stop-and-resume',
    pauseSeconds: 5,
    restitution: 1,
    participants: [],
    ackTimeoutSeconds: 0,
    defaults: {},
    pendulums: [],
    obstacles: [],
    events: [],
  };
}

export function kindOf(action: Action): EventKind {
  return EVENT_KINDS.find((kind) => action[kind] !== undefined) ?? 'pause';
}

export function pendulumOf(action: Action): number | undefined {
  return (action.push ?? action.set ?? action.removePendulum)?.pendulum ?? action.addPendulum?.id;
}

export function describeBody(id: number | string): string {
  return typeof id === 'number' ? `pendulum ${id}` : `obstacle ${JSON.stringify(id)}`;
}

export function vertexCountOf({ set, addPendulum, addObstacle }: Action): number {
  return (set ?? addPendulum ?? addObstacle)?.vertices?.length ?? 0;
}
