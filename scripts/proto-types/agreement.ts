// Compiles only if the model and the contracts have the same fields, of the same types. An error names the odd field.
import type { Cart__Output } from 'generated/Cart';
import type { EnergyLedger__Output } from 'generated/EnergyLedger';
import type { Event__Output } from 'generated/Event';
import type { Force__Output } from 'generated/Force';
import type { Obstacle__Output } from 'generated/Obstacle';
import type { Peg__Output } from 'generated/Peg';
import type { Pendulum__Output } from 'generated/Pendulum';
import type { PendulumState__Output } from 'generated/PendulumState';
import type { Scenario__Output } from 'generated/Scenario';
import type { Spring__Output } from 'generated/Spring';
import type { ActionByKind, Event, EventKind } from '../../src/core/model/event-kinds.js';
import type { EnergyLedger, PendulumState } from '../../src/core/model/state-types.js';
import type { Cart, Force, Obstacle, Peg, Pendulum, Scenario, Spring } from '../../src/core/model/scenario.js';

/** Messages are compared on lines of their own. */
type Outline<Value> = Value extends number
  ? 'number'
  : Value extends string
    ? 'string'
    : Value extends boolean
      ? 'boolean'
      : Value extends readonly unknown[]
        ? 'list'
        : 'message';

type OddFields<Model, Proto> = {
  [Name in keyof Model | keyof Proto]: Name extends keyof Model & keyof Proto
    ? Outline<NonNullable<Model[Name]>> extends Outline<NonNullable<Proto[Name]>>
      ? never
      : Name
    : Name;
}[keyof Model | keyof Proto];

type KindWithFields = Exclude<EventKind & keyof Event__Output, 'pause'>;

type OddActionFields = {
  [Kind in KindWithFields]: OddFields<ActionByKind[Kind], NonNullable<Event__Output[Kind]>>;
}[KindWithFields];

type None<Names extends never> = Names;

export type Agreement = [
  None<OddFields<Pendulum, Pendulum__Output>>,
  None<OddFields<PendulumState, PendulumState__Output>>,
  None<OddFields<Cart, Cart__Output>>,
  None<OddFields<Spring, Spring__Output>>,
  None<OddFields<EnergyLedger, EnergyLedger__Output>>,
  None<OddFields<Obstacle, Obstacle__Output>>,
  None<OddFields<Peg, Peg__Output>>,
  None<OddFields<Force, Force__Output>>,
  None<OddFields<Scenario, Scenario__Output>>,
  None<OddFields<Event, Event__Output>>,
  None<OddActionFields>,
  None<keyof NonNullable<Event__Output['pause']>>,
];
