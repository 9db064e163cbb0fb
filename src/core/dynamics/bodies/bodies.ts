import { PENDULUM_NUMBERS } from '../../model/pendulum-fields.js';
import type { Obstacle, Pendulum } from '../../model/scenario.js';
import { TICK_SECONDS } from '../../basics/time.js';
import { minus, norm, type Vector } from '../../basics/physics/vector.js';
import { BLANK_PENDULUM, numberOf } from './blank-pendulum.js';
import type { Assembly, Accessory } from '../mechanism.js';
import { LonePendulums } from '../lone/lone-pendulums.js';
import { driveOf, stiffnessOf } from '../../basics/physics/unit-factors.js';
import { Mechanisms, type Mount } from './mechanism-membership.js';
import { DISC, type Place } from './body-slot-registry.js';
import { flattened, hasPartFields, nested, STEADY_PART_FIELDS, type Numbers } from '../../model/part-fields.js';
import { READINGS } from '../../parts/joint-force-list.js';
import type { Given } from '../../parts/coordinates/coordinate.js';

/** A bob that is a bare point or segment gets this radius, so that it is always on one side of a thin wall. */
const THINNEST_BOB_CM = 1e-7;

export const keyOfAccessory = ({ kind, id }: Pick<Accessory, 'kind' | 'id'>): string => `${kind} ${id}`;

/** The bodies' fields and inputs: putting them in, changing them and reading them back. */
export class Bodies extends Mechanisms {
  latestRevision = 0;
  /** The tick that legs count their times from. */
  tick = 0;
  readonly lone = new LonePendulums(this);
  /** By `keyOfAccessory`. A slide there is as it was last put; the columns have the present. */
  readonly accessories = new Map<string, Accessory>();
  /** By slot, of the pendulums that have any. Their parts' own states are in the columns. */
  private readonly partFields = new Map<number, Numbers>();
  /** Is shown each leg of an assembly just before it ends at that moment. It may only look. */
  onLegEnd: ((assembly: Assembly, atSeconds: number) => void) | undefined;

  /** Adds the pendulum or replaces it, on a leg of no length at `atSeconds`. Its home is left as it was. */
  putPendulum(pendulum: Pendulum & Mount, atSeconds: number, place?: Place): number {
    const { id, length, vertices, parent, cart } = pendulum;
    // A bare rod is never lone, but its columns must still be finite.
    const mass = pendulum.mass || 1;
    const slot = this.slotOf(id) ?? this.name(id, this.occupy(place, id));
    for (const field of PENDULUM_NUMBERS) this.given[field][slot] = numberOf(pendulum, field);
    if (hasPartFields(pendulum)) this.partFields.set(slot, flattened(pendulum, STEADY_PART_FIELDS));
    else this.partFields.delete(slot);
    this.putOwnStates(slot, pendulum);
    if (parent !== undefined) this.mounts.set(slot, { parent });
    else if (cart !== undefined) this.mounts.set(slot, { cart });
    else this.mounts.delete(slot);
    this.stiffness[slot] = stiffnessOf(pendulum.gravity, length);
    this.freeDrive[slot] = this.drive[slot] = driveOf(pendulum.torque, mass, length);
    this.pivotInertia[slot] = mass * length * length;
    this.inverseInertia[slot] = 1 / this.pivotInertia[slot];
    this.setShape(slot, vertices, pendulum.radius, vertices.length < 3 ? THINNEST_BOB_CM : 0);
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.setAngle(slot, pendulum.angle);
    return slot;
  }

  addObstacle({ id, vertices, radius }: Obstacle, atSeconds: number): number {
    const [origin] = vertices;
    const shape = vertices.length === 1 ? DISC : vertices.map((vertex) => minus(vertex, origin));
    return this.placeObstacle({ id, vertices: shape, radius }, origin, atSeconds);
  }

  /** The same for one whose vertices count from `origin`. */
  placeObstacle({ id, vertices, radius }: Obstacle, origin: Vector, atSeconds: number, place?: Place): number {
    const slot = this.name(id, this.occupyFixed(place, atSeconds));
    this.pivotX[slot] = origin.x;
    this.pivotY[slot] = origin.y;
    this.setShape(slot, vertices, radius, 0);
    return slot;
  }

  /** Adds the accessory or replaces it. Returns its carriage, if it has one. `places` are for that and its stops. */
  putAccessory(accessory: Accessory, atSeconds: number, places: readonly Place[] = []): number | undefined {
    const { id, slide } = accessory;
    this.accessories.set(keyOfAccessory(accessory), accessory);
    this.latestRevision++;
    if (!slide) return undefined;
    const slot = this.carriageOf(id) ?? this.occupy(places.at(0));
    const stops = this.rails.get(slot)?.stops ?? [this.occupyFixed(places.at(1), 0), this.occupyFixed(places.at(2), 0)];
    this.layRail(slot, { id, key: keyOfAccessory(accessory), stops });
    this.pivotX[stops[0]] = slide.minPosition ?? -Infinity;
    this.pivotX[stops[1]] = slide.maxPosition ?? Infinity;
    // A unit of its coordinate moves it by 1 cm, as a radian would on a rod of that length.
    this.length[slot] = this.inverseInertia[slot] = 1;
    this.revision[slot] = this.latestRevision;
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.putOwnStates(slot, accessory.fields);
    this.velocity[slot] = slide.velocity;
    this.setAngle(slot, slide.position);
    return slot;
  }

  /** Nothing, unless that slot is a carriage. */
  cartIn(slot: number): Accessory | undefined {
    const rail = this.rails.get(slot);
    return rail && this.accessories.get(rail.key);
  }

  /** A pendulum's torque, a cart's force, or a servo's acceleration. */
  inputOf(slot: number): number {
    const fields = this.cartIn(slot)?.fields;
    if (!fields) return this.given.torque[slot];
    return 'mass' in fields ? fields.force : fields.acceleration;
  }

  /** On a leg of no length. It leaves what putting the body again would, with no mechanism built afresh. */
  setInput(slot: number, input: number): void {
    const [rail, cart] = [this.rails.get(slot), this.cartIn(slot)];
    if (rail && cart) {
      const fields = { ...cart.fields };
      if ('mass' in fields) fields.force = input;
      else fields.acceleration = input;
      this.accessories.set(rail.key, { ...cart, fields });
    } else {
      this.given.torque[slot] = input;
      this.freeDrive[slot] = this.drive[slot] = driveOf(input, this.given.mass[slot] || 1, this.length[slot]);
    }
    this.revision[slot] = ++this.latestRevision;
    this.assemblyOf(slot)?.setInput(slot, input);
  }

  removeAccessory(accessory: Accessory): void {
    const slot = accessory.slide && this.carriageOf(accessory.id);
    this.accessories.delete(keyOfAccessory(accessory));
    this.latestRevision++;
    if (slot !== undefined) for (const freed of [slot, ...(this.rails.get(slot)?.stops ?? [])]) this.remove(freed);
  }

  remove(slot: number): void {
    this.mounts.delete(slot);
    this.partFields.delete(slot);
    this.detach(slot);
    this.vacate(slot);
    this.latestRevision++;
  }

  /** The pendulum as it is at the start of its leg. */
  pendulumIn(slot: number): Pendulum & Mount {
    const pendulum = { ...BLANK_PENDULUM };
    pendulum.id = this.rank[slot];
    for (const field of PENDULUM_NUMBERS) pendulum[field] = this.given[field][slot];
    pendulum.vertices = this.shapes[slot];
    const numbers = this.partFieldsIn(slot);
    if (numbers) Object.assign(pendulum, nested(numbers));
    return this.mounts.size === 0 ? pendulum : Object.assign(pendulum, this.mounts.get(slot));
  }

  /** A pendulum's, at the start of its leg. */
  partFieldsIn(slot: number): Numbers | undefined {
    const numbers = this.partFields.size === 0 ? undefined : this.partFields.get(slot);
    return numbers && this.withOwnStates(slot, numbers);
  }

  /** That body's numbers, with its parts' own states as they are at the start of its leg. */
  withOwnStates(slot: number, numbers: Numbers): Numbers {
    const states = READINGS.filter(({ isStateWith }) => numbers[isStateWith]);
    if (states.length === 0) return numbers;
    return {
      ...numbers,
      ...Object.fromEntries(states.map(({ field }) => [field, this.ownState(field, 'start')[slot]])),
    };
  }

  /** Of a pendulum or a carriage. */
  givenIn(slot: number): Given {
    const cart = this.cartIn(slot);
    const numbers: Partial<Numbers> | undefined = cart ? cart.fields : this.partFields.get(slot);
    if (cart) return (name) => numbers?.[name] ?? 0;
    return (name) => (this.given as Partial<Record<string, Float64Array>>)[name]?.[slot] ?? numbers?.[name] ?? 0;
  }

  private putOwnStates(slot: number, fields: object): void {
    for (const { field } of READINGS) this.ownState(field, 'start')[slot] = (fields as Partial<Numbers>)[field] ?? 0;
  }

  private setShape(slot: number, vertices: Vector[], radius: number, leastSkin: number): void {
    this.vertexCount += vertices.length - this.shapes[slot].length;
    this.shapes[slot] = vertices.length === 0 ? DISC : vertices;
    this.given.radius[slot] = radius;
    this.skin[slot] = Math.max(radius, leastSkin);
    this.extent[slot] = this.skin[slot] + Math.max(0, ...vertices.map(norm));
    this.revision[slot] = ++this.latestRevision;
    this.noteKind(slot);
  }

  private occupyFixed(place: Place | undefined, atSeconds: number): number {
    const slot = this.occupy(place);
    this.startSeconds[slot] = atSeconds;
    this.endSeconds[slot] = TICK_SECONDS;
    this.setAngle(slot, 0);
    return slot;
  }
}
