import { TICK_SECONDS } from '../../basics/time.js';
import { Slots, type Place } from './body-slot-registry.js';

/**
 * What a pendulum may have slots for, besides its angle. A winch and a stretch are coordinates, in cm. The others are
 * fixed stops, whose `pivotX` is their place: that of a string's stretch, and the joint's limits.
 */
export const ROLES = ['winch', 'stretch', 'fullLength', 'minAngle', 'maxAngle'] as const;
export type Role = (typeof ROLES)[number];
export type Fittings = Partial<Record<Role, number>>;

/** Above all other ranks. A fitting's follows from its pendulum's id, so it is the same wherever and whenever it is made. */
const FIRST_FITTING_RANK = 1 << 28;

export const isStop = (role: Role): boolean => role !== 'winch' && role !== 'stretch';

/** The further slots that pendulums have. None has a shape, and each stop touches only its own coordinate. */
export class Fitted extends Slots {
  /** By the pendulum's slot, for those that have any. */
  readonly fittings = new Map<number, Fittings>();
  private readonly owners = new Map<number, { owner: number; role: Role }>();

  /** Nothing, unless that slot is a fitting. */
  roleOf(slot: number): Role | undefined {
    return this.owners.size === 0 ? undefined : this.owners.get(slot)?.role;
  }

  /** The pendulum of a fitting; any other slot stands for itself. */
  ownerOf(slot: number): number {
    return this.owners.get(slot)?.owner ?? slot;
  }

  fittingOf(slot: number, role: Role): number | undefined {
    return this.fittings.size === 0 ? undefined : this.fittings.get(slot)?.[role];
  }

  /** Of a slot that can move. */
  isPendulum(slot: number): boolean {
    return !(this.rails.size > 0 && this.rails.has(slot)) && this.roleOf(slot) === undefined;
  }

  /** The fittings that are coordinates. */
  radialsOf(slot: number): number[] {
    return [this.fittingOf(slot, 'winch') ?? [], this.fittingOf(slot, 'stretch') ?? []].flat();
  }

  /** Returns the one that it has, or else a new one at 0. */
  fit(owner: number, role: Role, savedSlot?: number): number {
    const known = this.fittingOf(owner, role);
    if (known !== undefined) return known;
    const rank = FIRST_FITTING_RANK + ROLES.length * this.rank[owner] + ROLES.indexOf(role);
    const place: Place | undefined = savedSlot === undefined ? undefined : { slot: savedSlot, rank };
    const slot = this.occupy(place, rank);
    this.owners.set(slot, { owner, role });
    this.fittings.set(owner, { ...this.fittings.get(owner), [role]: slot });
    this.setAngle(slot, 0);
    if (isStop(role)) this.endSeconds[slot] = TICK_SECONDS;
    else {
      this.length[slot] = this.inverseInertia[slot] = 1;
      this.startSeconds[slot] = this.endSeconds[slot] = this.startSeconds[owner];
    }
    return slot;
  }

  /** Returns the slots that are then to be vacated. */
  protected unfitAllBut(owner: number, kept: readonly Role[]): number[] {
    const fittings = this.fittings.get(owner);
    if (!fittings) return [];
    const entries = Object.entries(fittings) as [Role, number][];
    const freed = entries.flatMap(([role, slot]) => (kept.includes(role) ? [] : slot));
    for (const slot of freed) this.owners.delete(slot);
    if (kept.length === 0) this.fittings.delete(owner);
    else this.fittings.set(owner, Object.fromEntries(entries.filter(([role]) => kept.includes(role))));
    return freed;
  }
}
