// A mechanism's coordinates, each followed by its descendants.
import { Cart } from '../../parts/coordinates/cart.js';
import type { Coordinate, Seat } from '../../parts/coordinates/coordinate.js';
import { Link } from '../../parts/coordinates/pendulum-link.js';
import { Servo } from '../../parts/coordinates/prescribed-motion-cart.js';
import { ExtensibleLink } from '../../parts/length/extensible-link.js';
import { Stretch } from '../../parts/length/radial.js';
import { Winch } from '../../parts/length/winch.js';
import type { Ports } from '../../series/program-inputs-outputs.js';
import { norm, type Vector } from '../../basics/physics/vector.js';
import type { Bodies } from '../bodies/bodies.js';
import { isServo } from '../bodies/cart-and-spring-records.js';
import type { Accessory, Setting } from '../mechanism.js';

export function plantTrees(
  bodies: Bodies,
  slots: readonly number[],
  records: readonly Accessory[],
  setting: Setting,
  ports: Ports,
): Coordinate[] {
  const coordinates: Coordinate[] = [];
  const hangingFrom = new Map<number | undefined, number[]>();
  for (const slot of slots) {
    if (bodies.roleOf(slot)) continue;
    const holder = bodies.holderOf(slot);
    const siblings = hangingFrom.get(holder);
    if (siblings) siblings.push(slot);
    else hangingFrom.set(holder, [slot]);
  }

  const plantCart = (slot: number, cart: Accessory): Coordinate => {
    const seat = { slot, index: coordinates.length, holder: undefined, parent: undefined, ports };
    if (!isServo(cart)) return new Cart(seat, bodies.givenIn(slot));
    const hasFormula = records.some(({ formula }) => formula?.body === cart.id);
    return new Servo(seat, bodies.givenIn(slot), cart.slide?.minPosition, cart.slide?.maxPosition, hasFormula);
  };

  const plantPendulum = (slot: number, mount: Coordinate | undefined): Coordinate => {
    const given = bodies.givenIn(slot);
    let holder = mount;
    const plantRadial = <Radial extends Coordinate>(own: number | undefined, make: (seat: Seat) => Radial) => {
      if (own === undefined) return undefined;
      const radial = make({ slot: own, index: coordinates.length, holder, parent: undefined, ports });
      coordinates.push((holder = radial));
      return radial;
    };
    const winch = plantRadial(bodies.fittingOf(slot, 'winch'), (seat) => new Winch(seat, given));
    const stretch = plantRadial(bodies.fittingOf(slot, 'stretch'), (seat) => new Stretch(seat));
    const seat = { slot, index: coordinates.length, holder, parent: mount?.isAngle ? mount : undefined, ports };
    const pegs = mount || given('string') === 0 ? [] : pegsInReach(bodies, slot, setting.pegs);
    const link = holder === mount ? new Link(seat, given) : new ExtensibleLink(seat, given, { winch, stretch }, pegs);
    const [least, most] = [bodies.fittingOf(slot, 'minAngle'), bodies.fittingOf(slot, 'maxAngle')];
    if (setting.heedsLimits && (least ?? most) !== undefined)
      link.limits = [
        least === undefined ? -Infinity : bodies.pivotX[least],
        most === undefined ? Infinity : bodies.pivotX[most],
      ];
    if (link.limits) link.isBesideLimit = (link.parent ?? link).isBesideLimit = true;
    return link;
  };

  const plantBelow = (holder?: Coordinate): void => {
    for (const slot of hangingFrom.get(holder?.slot) ?? []) {
      const [cart, first] = [bodies.cartIn(slot), coordinates.length];
      const coordinate = cart ? plantCart(slot, cart) : plantPendulum(slot, holder);
      coordinates.push(coordinate);
      plantBelow(coordinate);
      for (let index = first; index <= coordinate.index; index++) coordinates[index].end = coordinates.length;
    }
  };
  plantBelow();
  if (coordinates.length < slots.length) throw new Error('the pendulums hang from each other in a cycle');
  return coordinates;
}

function pegsInReach(bodies: Bodies, slot: number, pegs: readonly Vector[]): readonly Vector[] {
  const mayLengthen =
    bodies.fittingOf(slot, 'winch') !== undefined || bodies.fittingOf(slot, 'fullLength') === undefined;
  const [x, y, length] = [bodies.pivotX[slot], bodies.pivotY[slot], bodies.length[slot]];
  return mayLengthen ? pegs : pegs.filter((peg) => norm({ x: peg.x - x, y: peg.y - y }) < length);
}
