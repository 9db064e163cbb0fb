// The kinds of event. Every record that is keyed by them is exhaustive, so the compiler lists what a new kind needs.
import type { Cart } from './cart-fields.js';
import type { CartChange, PendulumChange, SpringChange } from './set-and-unset.js';
import { FromNewerRelease } from '../basics/errors.js';
import type { Force } from './force.js';
import type { Peg } from './peg.js';
import type { Obstacle } from './obstacle.js';
import type { Pendulum } from './pendulum-fields.js';
import type { LooseSpring } from './spring-fields.js';
import type { Vector } from '../basics/physics/vector.js';

export interface ActionByKind {
  push: { pendulum: number; angularVelocity?: number; angle?: number };
  set: PendulumChange;
  addPendulum: Pendulum;
  removePendulum: { pendulum: number };
  addObstacle: Obstacle;
  removeObstacle: { obstacle: string };
  pause: Record<string, never>;
  setCart: CartChange;
  addCart: Cart;
  removeCart: { cart: string };
  addSpring: LooseSpring;
  removeSpring: { spring: string };
  setSpring: SpringChange;
  setParameter: { parameter: string; value: number };
  addPeg: Peg;
  removePeg: { peg: string };
  addForce: Force;
  removeForce: { force: string };
}

export type EventKind = keyof ActionByKind;

/** Exactly one is present. */
export type Action = Partial<ActionByKind>;

export interface Event extends Action {
  /** Absent in a live change, which acts now. */
  time?: number;
  priority: number;
}

/** What an event acts on. Each noun has ids of its own. */
export type Subject =
  | { noun: 'pendulum'; id: number }
  | { noun: 'obstacle' | 'cart' | 'spring' | 'peg' | 'force' | 'parameter'; id: string };

interface KindFacts<Details> {
  subject?: (details: Details) => Subject;
  membership?: 'adds' | 'removes';
  vertices?: (details: Details) => readonly Vector[] | undefined;
}

const pendulum = (id: number): Subject => ({ noun: 'pendulum', id });
const obstacle = (id: string): Subject => ({ noun: 'obstacle', id });
const cart = (id: string): Subject => ({ noun: 'cart', id });
const spring = (id: string): Subject => ({ noun: 'spring', id });
const peg = (id: string): Subject => ({ noun: 'peg', id });
const force = (id: string): Subject => ({ noun: 'force', id });

const FACTS: { [Kind in EventKind]: KindFacts<ActionByKind[Kind]> } = {
  push: { subject: (push) => pendulum(push.pendulum) },
  set: { subject: (set) => pendulum(set.pendulum), vertices: (set) => set.vertices },
  addPendulum: { subject: ({ id }) => pendulum(id), membership: 'adds', vertices: ({ vertices }) => vertices },
  removePendulum: { subject: (removal) => pendulum(removal.pendulum), membership: 'removes' },
  addObstacle: { subject: ({ id }) => obstacle(id), membership: 'adds', vertices: ({ vertices }) => vertices },
  removeObstacle: { subject: (removal) => obstacle(removal.obstacle), membership: 'removes' },
  pause: {},
  setCart: { subject: (set) => cart(set.cart) },
  addCart: { subject: ({ id }) => cart(id), membership: 'adds' },
  removeCart: { subject: (removal) => cart(removal.cart), membership: 'removes' },
  addSpring: { subject: ({ id }) => spring(id), membership: 'adds' },
  removeSpring: { subject: (removal) => spring(removal.spring), membership: 'removes' },
  setSpring: { subject: (set) => spring(set.spring) },
  setParameter: { subject: ({ parameter }) => ({ noun: 'parameter', id: parameter }) },
  addPeg: { subject: ({ id }) => peg(id), membership: 'adds' },
  removePeg: { subject: (removal) => peg(removal.peg), membership: 'removes' },
  addForce: { subject: ({ id }) => force(id), membership: 'adds' },
  removeForce: { subject: (removal) => force(removal.force), membership: 'removes' },
};

export const EVENT_KINDS = Object.keys(FACTS) as readonly EventKind[];

/** More or fewer than one only in input that is yet to be refused. */
export function kindsIn(action: Partial<Record<EventKind, unknown>>): EventKind[] {
  return EVENT_KINDS.filter((kind) => action[kind] !== undefined);
}

/** Input has been checked by now, so an event of no known kind was stored by another release. */
export function kindOf(action: Action): EventKind {
  const kind = EVENT_KINDS.find((known) => action[known] !== undefined);
  if (kind) return kind;
  const name = Object.keys(action).find((key) => key !== 'time' && key !== 'priority');
  if (name === undefined) throw new Error('an event has no action');
  throw new FromNewerRelease(
    `the event kind ${JSON.stringify(name)} is from a newer release; this one has ${EVENT_KINDS.join(', ')}`,
  );
}

export function subjectOf(action: Action): Subject | undefined {
  const subjectAs = <Kind extends EventKind>(kind: Kind, details?: ActionByKind[Kind]) =>
    details && FACTS[kind].subject?.(details);
  const kind = kindOf(action);
  return subjectAs(kind, action[kind]);
}

export function vertexCountOf(action: Action): number {
  const verticesAs = <Kind extends EventKind>(kind: Kind, details?: ActionByKind[Kind]) =>
    details && FACTS[kind].vertices?.(details);
  const kind = kindOf(action);
  return verticesAs(kind, action[kind])?.length ?? 0;
}

export const forcesAddedBy = (actions: readonly Action[]): Force[] => actions.flatMap(({ addForce }) => addForce ?? []);

export function pendulumOf(action: Action): number | undefined {
  if (action.addForce) return action.addForce.pendulum;
  const subject = subjectOf(action);
  return subject?.noun === 'pendulum' ? subject.id : undefined;
}

export function bodiesAddedBy(actions: readonly Action[]): (Pendulum | Cart)[] {
  return actions.flatMap(({ addPendulum, addCart }) => addPendulum ?? addCart ?? []);
}

/** Whether events of the kind add their subject or remove it, if either. */
export function membershipChangeOf(kind: EventKind): 'adds' | 'removes' | undefined {
  return FACTS[kind].membership;
}

export function describeSubject({ noun, id }: Subject): string {
  return `${noun} ${JSON.stringify(id)}`;
}
