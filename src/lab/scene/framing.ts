// What a live view keeps in sight. It widens for whatever goes further than was foreseen, but follows a cart that drifts.
import type { Cart } from '../../core/model/scenario.js';
import type { Scenery } from '../runs/scenery.js';
import { type Pose, type PosedCart, type PosedPendulum, reachCmOf } from './pose.js';
import { type Extent, extentOfAll, widenToHold } from './scene-extent.js';

/** So much of a rail is shown about a cart that carries nothing. */
const LEAST_REACH_CM = 50;
/** In reaches of the cart's pendulums: the view is at least this wide before it follows. */
const ROOM_IN_REACHES = 2.6;

const mayDrift = ({ minPosition, maxPosition }: PosedCart) => minPosition === undefined || maxPosition === undefined;

function topOf(pendulum: PosedPendulum, pose: Pose): PosedPendulum {
  const parent = pose.pendulums.get(pendulum.parent ?? NaN);
  return parent ? topOf(parent, pose) : pendulum;
}

export class Framing {
  readonly #extent: Extent;
  /** As it would be, had no cart moved. */
  readonly #startWidthCm: number;

  constructor(
    pose: Pose,
    private readonly scenery: Scenery,
    starts: readonly Cart[],
  ) {
    this.#extent = extentOfAll(pose, scenery);
    const carts = new Map(pose.carts);
    for (const { id, position } of starts) {
      const cart = carts.get(id);
      if (cart) carts.set(id, { ...cart, position });
    }
    const { left, right } = extentOfAll({ ...pose, carts }, scenery);
    this.#startWidthCm = right - left;
    const laden = new Set([...pose.pendulums.values()].map(({ cart }) => cart));
    for (const { id, position } of pose.carts.values())
      if (!laden.has(id)) this.#extent.include({ x: position, y: 0 }, LEAST_REACH_CM / 2);
  }

  /** `aspect` is the picture's width over its height. Of several carts it follows that of the selected pendulum. */
  extentHolding(pose: Pose, aspect: number, selectedId: number | undefined): Extent {
    const extent = this.#extent;
    const before = { left: extent.left, right: extent.right };
    widenToHold(extent, pose, this.scenery);
    const drifting = [...pose.carts.values()].filter(mayDrift);
    if (drifting.length === 0) return extent;

    const selected = pose.pendulums.get(selectedId ?? NaN);
    const { id, body, position } =
      drifting.find((cart) => selected && topOf(selected, pose).cart === cart.id) ?? drifting[0];
    const reachCm = this.#reachCmFrom(id, pose);
    const widthCm = Math.max(
      this.#startWidthCm,
      body.right - body.left + ROOM_IN_REACHES * reachCm,
      aspect * (extent.top - extent.bottom),
    );
    if (extent.right - extent.left <= widthCm * (1 + 1e-9)) return extent;
    const unmovedCm = extent.left < before.left ? extent.left : extent.right - widthCm;
    extent.left = Math.min(
      body.left + position - reachCm,
      Math.max(body.right + position + reachCm - widthCm, unmovedCm),
    );
    extent.right = extent.left + widthCm;
    return extent;
  }

  /** How far from their pivots the cart's bobs can be. */
  #reachCmFrom(cart: string, pose: Pose): number {
    const chainCmOf = (link: PosedPendulum | undefined): number =>
      link ? link.spanCm + chainCmOf(pose.pendulums.get(link.parent ?? NaN)) : 0;
    const riders = [...pose.pendulums.values()].filter((link) => topOf(link, pose).cart === cart);
    const reachesCm = riders.map((link) => chainCmOf(link) + reachCmOf(link, this.scenery.shapes));
    return reachesCm.reduce((p, q) => Math.max(p, q), 0) || LEAST_REACH_CM;
  }
}
