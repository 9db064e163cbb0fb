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
import type { FormulaInput } from '../../formula/expression.js';
import type { Peg } from '../../model/peg.js';
import type { PendulumNumber } from '../../model/pendulum-fields.js';
import { givenOf } from '../../model/part-fields.js';
import { canStretch, isHoisted } from '../../parts/length/length-fields.js';
import type { Setting } from '../mechanism.js';
import { copyOfAccessory, mainInputOfCart } from './cart-and-spring-records.js';
import { OwnStateCells } from './own-state-cells.js';
import { isStop, ROLES, type Fittings } from './pendulum-fittings.js';

/** A bob that is a bare point or segment gets this radius, so that it is always on one side of a thin wall. */
const THINNEST_BOB_CM = 1e-7;

const IN_COLUMNS = new Set<string>(PENDULUM_NUMBERS);

export const keyOfAccessory = ({ kind, id }: Pick<Accessory, 'kind' | 'id'>): string => `${kind} ${id}`;

/** The bodies' fields and inputs: putting them in, changing them and reading them back. */
export class Bodies extends Mechanisms {
  latestRevision = 0;
  /** The tick that legs count their times from. */
  tick = 0;
  readonly lone = new LonePendulums(this);
  /**
   * By `keyOfAccessory`. A slide there is as it was last put; the columns have the present. A cart's inputs change in
   * place, so keep only a copy.
   */
  readonly accessories = new Map<string, Accessory>();
  setting: Setting = { pegs: [], heedsLimits: true };
  readonly ownStates = new OwnStateCells();
  /** By slot, of the pendulums that have any, as they were put. A winch has the present `hoistSpeed`. */
  private readonly partFields = new Map<number, Numbers>();
  /** Is shown each leg of an assembly just before it ends at that moment. It may only look. */
  onLegEnd: ((assembly: Assembly, atSeconds: number) => void) | undefined;

  get pegs(): readonly Peg[] {
    return this.setting.pegs;
  }

  /**
   * Adds the pendulum or replaces it, on a leg of no length at `atSeconds`. Its home is left as it was. A hoist goes on
   * from where it is, and a string stays on its pegs, unless the pendulum is given another length or place.
   */
  putPendulum(given: Pendulum & Mount, atSeconds: number, place?: Place & { fittings?: Fittings | undefined }): number {
    const known = this.slotOf(given.id);
    const keepsLength = known !== undefined && this.fittings.has(known) && this.presentLengthOf(known) === given.length;
    const keepsWinch = keepsLength && given.rodMass === 0 && this.fittingOf(known, 'winch') !== undefined;
    const pendulum = keepsWinch ? { ...given, length: this.length[known] } : given;
    if (known !== undefined && !(keepsLength && this.hangsAs(known, pendulum))) this.ownStates.zero(known);
    const { id, length, vertices, parent, cart } = pendulum;
    // A bare rod is never lone, but its columns must still be finite.
    const mass = pendulum.mass || 1;
    const slot = known ?? this.name(id, this.occupy(place, id));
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
    if (this.partFields.has(slot) || this.fittings.has(slot) || place?.fittings)
      this.putFittings(slot, pendulum, keepsWinch, place?.fittings);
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
    const own = copyOfAccessory(accessory);
    this.accessories.set(keyOfAccessory(accessory), own);
    this.latestRevision++;
    if (!slide) return undefined;
    const slot = this.carriageOf(id) ?? this.occupy(places.at(0));
    const stops = this.rails.get(slot)?.stops ?? [this.occupyFixed(places.at(1), 0), this.occupyFixed(places.at(2), 0)];
    this.layRail(slot, { id, cart: own, fields: own.fields, mainInput: mainInputOfCart(own), stops });
    this.pivotX[stops[0]] = slide.minPosition ?? -Infinity;
    this.pivotX[stops[1]] = slide.maxPosition ?? Infinity;
    // A unit of a cart's coordinate moves it by 1 cm, as a radian would on a rod of that length.
    const { armLength } = accessory.fields as Partial<Numbers>;
    if (armLength !== undefined) this.arms.add(slot);
    this.length[slot] = armLength ?? 1;
    this.inverseInertia[slot] = 1;
    this.revision[slot] = this.latestRevision;
    this.startSeconds[slot] = this.endSeconds[slot] = atSeconds;
    this.putOwnStates(slot, accessory.fields);
    this.velocity[slot] = slide.velocity;
    this.setAngle(slot, slide.position);
    return slot;
  }

  /** Nothing, unless that slot is a carriage. */
  cartIn(slot: number): Accessory | undefined {
    return this.rails.get(slot)?.cart;
  }

  /** What a controller drives it by, unless it says otherwise. */
  mainInputOf(slot: number): FormulaInput {
    return this.rails.get(slot)?.mainInput ?? (this.partFields.get(slot)?.['motor.resistance'] ? 'voltage' : 'torque');
  }

  inputOf(slot: number, input = this.mainInputOf(slot)): number {
    const rail = this.rails.get(slot);
    if (rail) return (rail.fields as Partial<Numbers>)[input] ?? 0;
    return input === 'torque' ? this.given.torque[slot] : this.givenIn(slot)(input);
  }

  /** On a leg of no length. It leaves what putting the body again would, with no mechanism built afresh. */
  setInput(slot: number, input: FormulaInput, value: number): void {
    const rail = this.rails.get(slot);
    if (rail) rail.fields[input] = value;
    else if (input === 'torque') {
      this.given.torque[slot] = value;
      this.freeDrive[slot] = this.drive[slot] = driveOf(value, this.given.mass[slot] || 1, this.length[slot]);
    } else this.partFields.set(slot, { ...this.partFields.get(slot), [input]: value });
    this.revision[slot] = ++this.latestRevision;
    this.assemblyOf(slot)?.setInput(slot, input, value);
  }

  removeAccessory(accessory: Accessory): void {
    const slot = accessory.slide && this.carriageOf(accessory.id);
    this.accessories.delete(keyOfAccessory(accessory));
    this.latestRevision++;
    if (slot !== undefined) for (const freed of [slot, ...(this.rails.get(slot)?.stops ?? [])]) this.remove(freed);
  }

  remove(slot: number): void {
    for (const fitting of this.unfitAllBut(slot, [])) this.remove(fitting);
    this.mounts.delete(slot);
    this.arms.delete(slot);
    this.ownStates.forget(slot);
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
    if (numbers) Object.assign(pendulum, nested(numbers), { length: this.presentLengthOf(slot) });
    return this.mounts.size === 0 ? pendulum : Object.assign(pendulum, this.mounts.get(slot));
  }

  /** A pendulum's, at the start of its leg. */
  partFieldsIn(slot: number): Numbers | undefined {
    const numbers = this.partFields.size === 0 ? undefined : this.partFields.get(slot);
    const [winch, stretch] = [this.fittingOf(slot, 'winch'), this.fittingOf(slot, 'stretch')];
    if (winch === undefined && stretch === undefined) return numbers && this.withStartingStates(slot, numbers);
    return {
      ...this.withStartingStates(slot, numbers ?? {}),
      ...(winch !== undefined && { hoistSpeed: this.velocity[winch] + 0 }),
      ...(stretch !== undefined && { stretch: this.angle[stretch] + 0, stretchVelocity: this.velocity[stretch] + 0 }),
    };
  }

  /** That body's numbers, with its parts' own states as they are at the start of its leg. */
  withStartingStates(slot: number, numbers: Numbers): Numbers {
    const states = READINGS.filter(({ isStateWith }) => numbers[isStateWith]);
    if (states.length === 0) return numbers;
    return {
      ...numbers,
      ...Object.fromEntries(states.map(({ field }) => [field, this.ownStates.startOf(slot, field)])),
    };
  }

  /** Of a pendulum or a carriage. */
  givenIn(slot: number): Given {
    const cart = this.cartIn(slot);
    const numbers: Partial<Numbers> | undefined = cart ? cart.fields : this.partFields.get(slot);
    if (cart) return (name) => numbers?.[name] ?? 0;
    return (name) => (IN_COLUMNS.has(name) ? this.given[name as PendulumNumber][slot] : (numbers?.[name] ?? 0));
  }

  /** Where stop-and-reset puts that coordinate: edits may have left its home out of reach. A parent must be there already. */
  reachableHomeOf(slot: number): number {
    const owner = this.ownerOf(slot);
    const stopAt = (role: 'minAngle' | 'maxAngle' | 'fullLength'): number | undefined => {
      const stop = this.fittingOf(owner, role);
      return stop === undefined ? undefined : this.pivotX[stop];
    };
    const within = (least = -Infinity, most = Infinity, base = 0): number =>
      Math.min(Math.max(this.homeAngle[slot], base + least), base + most);
    if (this.roleOf(slot) === 'stretch') return within(-this.length[owner], stopAt('fullLength'));
    if (owner !== slot) return this.homeAngle[slot];
    const parent = this.mounts.get(slot)?.parent;
    return within(
      stopAt('minAngle'),
      stopAt('maxAngle'),
      parent === undefined ? 0 : this.angle[this.slotOf(parent) ?? slot],
    );
  }

  /** With what a hoist has paid out, at the start of its leg. The column keeps the length as given. */
  private presentLengthOf(slot: number): number {
    const winch = this.fittingOf(slot, 'winch');
    return winch === undefined ? this.length[slot] : this.length[slot] + this.angle[winch];
  }

  private hangsAs(slot: number, { angle, pivotX, pivotY, parent, cart, string, stretch = 0 }: Pendulum): boolean {
    const isInPlace = angle === this.angle[slot] && pivotX === this.pivotX[slot] && pivotY === this.pivotY[slot];
    return (
      isInPlace && stretch === this.partFieldsIn(slot)?.stretch && string === true && (parent ?? cart) === undefined
    );
  }

  private putFittings(slot: number, pendulum: Pendulum, keepsWinch: boolean, saved: Fittings = {}): void {
    const given = givenOf(pendulum);
    const { hoistSpeed = 0, stretch = 0, stretchVelocity = 0, minAngle, maxAngle } = pendulum;
    const isWanted = {
      winch: keepsWinch || isHoisted(given) || 'winch' in saved,
      stretch: canStretch(given),
      fullLength: given('string') !== 0 && given('stiffness') === 0,
      minAngle: minAngle !== undefined,
      maxAngle: maxAngle !== undefined,
    };
    const roles = ROLES.filter((role) => isWanted[role]);
    // The new ones come first, so that no slot turns from a coordinate into a stop within one edit.
    for (const role of roles) {
      const fitting = this.fit(slot, role, saved[role]);
      if (isStop(role)) {
        this.pivotX[fitting] = role === 'fullLength' ? 0 : given(role);
        continue;
      }
      if (role === 'stretch' || !keepsWinch) this.setAngle(fitting, role === 'stretch' ? stretch : 0);
      this.velocity[fitting] = role === 'stretch' ? stretchVelocity : hoistSpeed;
      this.startSeconds[fitting] = this.endSeconds[fitting] = this.startSeconds[slot];
    }
    for (const fitting of this.unfitAllBut(slot, roles)) this.remove(fitting);
  }

  private putOwnStates(slot: number, fields: object): void {
    for (const { field } of READINGS) {
      const value = (fields as Partial<Numbers>)[field] ?? 0;
      if (value !== this.ownStates.startOf(slot, field)) this.ownStates.cellOf(slot, field).start = value;
    }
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
