import { springOfAccessory } from '../../../core/dynamics/bodies/cart-and-spring-records.js';
import { cartIn, forcesAmong } from '../../../core/engine/find-in-world.js';
import { outlinedSlotsOf, outlinesIn } from '../../../lab/runs/scenery.js';
import { nested } from '../../../core/model/part-fields.js';
import { present } from '../../../core/basics/without-undefined.js';
import { scenarioSchema } from '../../../core/scenario/schema.js';
import { defineCall, defineRead, inTurn } from './define-call.js';
import { requestId } from './shared-request-fields.js';
import { pageOfLists, partsOfBody, partsOfForce, partsOfText, RECENT_PAGE_FIELDS } from './list-paging.js';

const { onCollision, restitution, pauseSeconds } = scenarioSchema.shape;

export const SCENE_CALLS = {
  GetScene: defineRead({ pageToken: RECENT_PAGE_FIELDS.pageToken }, ({ pageToken }, { runner }) => {
    const { world } = runner.history.simulation;
    const { bodies } = world;
    const drawn = outlinedSlotsOf(bodies);
    const parts = [...bodies.accessories.values()].filter(({ kind }) => kind !== 'force');
    const forces = forcesAmong(bodies.accessories.values());
    const { pegs } = bodies;
    const { cut, nextPageToken } = pageOfLists(pageToken, [
      drawn.map((slot) => bodies.shapes[slot].length),
      parts.map(({ id, fields }) => partsOfText(id) + partsOfBody(nested(fields))),
      pegs.map(({ id }) => partsOfText(id)),
      forces.map(partsOfForce),
    ]);
    const { shapes, obstacles } = outlinesIn(bodies, cut(drawn, 0));
    const listed = cut(parts, 1);
    const carts = listed.flatMap(({ kind, id }) => (kind === 'cart' ? (cartIn(world, id) ?? []) : []));
    const springs = listed.filter(({ kind }) => kind === 'spring').map(springOfAccessory);
    return { shapes, obstacles, carts, springs, pegs: cut(pegs, 2), forces: cut(forces, 3), nextPageToken };
  }),

  SetRules: defineCall(
    'control',
    { requestId, onCollision, restitution, pauseSeconds },
    ({ onCollision, restitution, pauseSeconds }, context) =>
      inTurn(context, ({ executor }) => {
        executor.apply({ type: 'set-rules', rules: present({ onCollision, restitution, pauseSeconds }) });
        return {};
      }),
  ),
};
