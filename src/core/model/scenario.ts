// A scenario with every default filled in. Fields and units are those of proto/pendulum/v1/scenario.proto.
import type { Cart } from './cart-fields.js';
import type { Event } from './event-kinds.js';
import type { Instruments, LoopSettings } from './control-loop-types.js';
import type { Obstacle } from './obstacle.js';
import type { Pendulum, PendulumFields } from './pendulum-fields.js';
import type { Spring } from './spring-fields.js';
import type { Force, Parameters } from './force.js';
import type { Peg } from './peg.js';
import type { Presentation } from './presentation.js';

export { EVENT_KINDS, pendulumOf, vertexCountOf, type Action, type EventKind } from './event-kinds.js';
export type { Cart, Event, Force, Obstacle, Peg, Pendulum, PendulumFields, Spring };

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

export interface Scenario extends Rules, Presentation {
  /** Of the sensors' noise. Absent, it is 0. */
  seed?: number;
  control?: LoopSettings;
  defaults: PendulumFields & Instruments;
  pendulums: Pendulum[];
  carts: Cart[];
  springs: Spring[];
  obstacles: Obstacle[];
  events: Event[];
  /** These three are absent while they are empty. */
  pegs?: Peg[];
  forces?: Force[];
  parameters?: Parameters;
}

/** With no empty `pegs`, `forces` or `parameters`. */
export function withoutEmptyParts({
  pegs = [],
  forces = [],
  parameters = {},
  sliders = [],
  ...rest
}: Scenario): Scenario {
  return {
    ...rest,
    ...(pegs.length > 0 && { pegs }),
    ...(forces.length > 0 && { forces }),
    ...(Object.keys(parameters).length > 0 && { parameters }),
    ...(sliders.length > 0 && { sliders }),
  };
}

export const DEFAULT_SIMULATION = 'default';
export const SIMULATION_NAME_PATTERN = /^[\w-]{1,64}$/;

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
    carts: [],
    springs: [],
    obstacles: [],
    events: [],
  };
}
