// The way from a controller's command to the body: clipped, delayed, and let go if it is not renewed.
import { CART_INPUTS, PENDULUM_INPUTS } from '../../model/control-loop-types.js';
import type { Actuator, BodyId, InputName, Inputs } from '../../model/control-loop-types.js';
import { compareInstants, earlierOf, instantOf, later, NEVER, type Instant } from '../../basics/time.js';

interface Setting {
  at: Instant;
  quantity: InputName;
  value: number;
}

/** A body with no actuator has one of these too, while a command is on its way to it. */
export interface SavedActuator {
  id: BodyId;
  actuator?: Actuator;
  /** The latest, as it was given. */
  command: number;
  /** In order of time. */
  pending: Setting[];
  /** What the watchdog will do, unless another setting acts first. */
  fallback?: Setting;
  /** The same for a pendulum's other quantities. A command to its winch does not renew one to its joint. */
  otherFallbacks?: Setting[];
}

export const clipped = (value: number, { limit = Infinity }: Actuator = {}): number =>
  Math.max(-limit, Math.min(limit, value));

export class Actuators {
  /** The earliest instant at which a command acts, or a watchdog runs out. */
  nextDueAt = NEVER;
  /** The bodies whose watchdog ran out at the present instant, and that have had no command since. */
  readonly lapsed = new Set<BodyId>();
  pendingCount = 0;
  private readonly byBody = new Map<BodyId, SavedActuator>();

  get count(): number {
    return this.byBody.size;
  }

  get ids(): BodyId[] {
    return [...this.byBody.keys()];
  }

  /** What the commands in that body's actuator's delay are of. */
  delayedQuantitiesOf(id: BodyId): InputName[] {
    const each = this.byBody.get(id);
    return each?.actuator?.delay ? each.pending.map(({ quantity }) => quantity) : [];
  }

  actuatorOf(id: BodyId): Actuator | undefined {
    return this.byBody.get(id)?.actuator;
  }

  commandOf(id: BodyId): { command: number; isClipped: boolean } | undefined {
    const { actuator, command = 0 } = this.byBody.get(id) ?? {};
    return actuator && { command, isClipped: clipped(command, actuator) !== command };
  }

  /** Drops what was on its way to that body. */
  fit(id: BodyId, actuator: Actuator | undefined): void {
    const wasKnown = this.byBody.delete(id);
    this.lapsed.delete(id);
    if (actuator) this.byBody.set(id, { id, actuator, command: 0, pending: [] });
    if (wasKnown) this.survey();
  }

  forgetCommandsTo(ids: readonly BodyId[]): void {
    for (const id of ids) {
      const actuator = this.actuatorOf(id);
      if (actuator) this.byBody.set(id, { id, actuator, command: 0, pending: [] });
      else this.byBody.delete(id);
      this.lapsed.delete(id);
    }
    this.survey();
  }

  /** Each input acts at `from`, or its actuator's delay after. */
  give({ torques, carts }: Inputs, from: Instant): void {
    for (const input of torques) {
      for (const quantity of PENDULUM_INPUTS) {
        const value = input[quantity];
        if (value !== undefined) this.queue(input.pendulum, quantity, value, from);
      }
    }
    for (const input of carts) {
      for (const quantity of CART_INPUTS) {
        const value = input[quantity];
        if (value !== undefined) this.queue(input.cart, quantity, value, from);
      }
    }
  }

  takeDue(now: Instant): Inputs {
    const inputs: Inputs = { torques: [], carts: [] };
    const isDue = (setting?: Setting): boolean => setting !== undefined && compareInstants(setting.at, now) <= 0;
    for (const each of this.byBody.values()) {
      const { id, actuator, pending } = each;
      while (isDue(pending.at(0))) {
        const [setting] = pending.splice(0, 1);
        addTo(inputs, id, setting);
        this.lapsed.delete(id);
        if (typeof id === 'number') setAsideFallback(each, setting.quantity);
        const timeout = setting.value !== 0 && actuator?.timeout;
        each.fallback = timeout ? { ...setting, at: later(now, instantOf(timeout)), value: 0 } : undefined;
      }
      for (const other of each.otherFallbacks?.filter(isDue) ?? []) {
        addTo(inputs, id, other);
        this.lapsed.add(id);
        keepOtherFallbacks(
          each,
          each.otherFallbacks?.filter((kept) => kept !== other),
        );
      }
      if (each.fallback && isDue(each.fallback)) {
        addTo(inputs, id, each.fallback);
        this.lapsed.add(id);
        each.fallback = undefined;
        if (pending.length === 0) each.command = 0;
      }
      if (!actuator && pending.length === 0) this.byBody.delete(id);
    }
    this.survey();
    return inputs;
  }

  saved(): SavedActuator[] {
    return [...this.byBody.values()].map(copyOf);
  }

  restore(saved: readonly SavedActuator[], lapsed: readonly BodyId[]): void {
    for (const id of lapsed) this.lapsed.add(id);
    for (const each of saved) this.byBody.set(each.id, copyOf(each));
    this.survey();
  }

  private queue(id: BodyId, quantity: InputName, value: number, from: Instant): void {
    const each = this.byBody.get(id) ?? { id, command: 0, pending: [] };
    this.byBody.set(id, each);
    const { actuator, pending } = each;
    const at = actuator?.delay ? later(from, instantOf(actuator.delay)) : from;
    each.command = value;
    // A step's command may be due before one that waits for the next sample.
    const index = pending.findLastIndex((setting) => compareInstants(setting.at, at) <= 0);
    const isReplacing =
      index >= 0 && pending[index].quantity === quantity && compareInstants(pending[index].at, at) === 0;
    pending.splice(isReplacing ? index : index + 1, Number(isReplacing), {
      at,
      quantity,
      value: clipped(value, actuator),
    });
    this.pendingCount += Number(!isReplacing);
    this.nextDueAt = earlierOf(this.nextDueAt, at);
  }

  private survey(): void {
    this.nextDueAt = NEVER;
    this.pendingCount = 0;
    for (const { pending, fallback, otherFallbacks } of this.byBody.values()) {
      if (otherFallbacks) this.nextDueAt = earlierOf(this.nextDueAt, otherFallbacks[0].at);
      this.nextDueAt = earlierOf(this.nextDueAt, earlierOf(pending.at(0)?.at ?? NEVER, fallback?.at ?? NEVER));
      this.pendingCount += pending.length;
    }
  }
}

const copyOf = (each: SavedActuator): SavedActuator => ({ ...each, pending: [...each.pending] });

/** Call it as a setting of that quantity acts. They stay in order of time, since all have one timeout. */
function setAsideFallback(each: SavedActuator, quantity: InputName): void {
  const { fallback, otherFallbacks } = each;
  if (!otherFallbacks && (fallback?.quantity ?? quantity) === quantity) return;
  const all = [...(otherFallbacks ?? []), ...(fallback ? [fallback] : [])];
  keepOtherFallbacks(
    each,
    all.filter((other) => other.quantity !== quantity),
  );
}

function keepOtherFallbacks(each: SavedActuator, others: Setting[] = []): void {
  if (others.length > 0) each.otherFallbacks = others;
  else delete each.otherFallbacks;
}

function addTo({ torques, carts }: Inputs, id: BodyId, { quantity, value }: Setting): void {
  if (typeof id === 'number') torques.push({ pendulum: id, [quantity]: value });
  else carts.push({ cart: id, [quantity]: value });
}
