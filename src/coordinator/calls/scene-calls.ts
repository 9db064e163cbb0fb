import { LISTED } from '../../model/limits.js';
import type { Obstacle, Pendulum } from '../../model/scenario.js';
import { present } from '../../scenario/resolver.js';
import { scenarioSchema } from '../../scenario/schema.js';
import { defineCall, defineRead, inTurn } from './call.js';
import { requestId } from './request.js';
import { RECENT_PAGE_FIELDS, takePage } from './paging.js';

const { onCollision, restitution, pauseSeconds } = scenarioSchema.shape;

export const SCENE_CALLS = {
  GetScene: defineRead({ pageToken: RECENT_PAGE_FIELDS.pageToken }, ({ pageToken }, { runner }) => {
    const { bodies } = runner.history.simulation.world;
    const from = Number(pageToken ?? 0);
    const drawn = bodies.slots.filter((slot) => bodies.isFixed(slot) || bodies.shapes[slot].length > 0);
    const { items, next } = takePage(drawn.slice(from), LISTED.page, (slot) => bodies.shapes[slot].length);
    const shapes: Pick<Pendulum, 'id' | 'vertices' | 'radius'>[] = [];
    const obstacles: Obstacle[] = [];
    for (const slot of items) {
      const id = bodies.idOf(slot);
      const { vertices, radius, pivotX, pivotY } = bodies.pendulumIn(slot);
      const placed = (vertices.length > 0 ? vertices : [{ x: 0, y: 0 }]).map(({ x, y }) => ({
        x: pivotX + x,
        y: pivotY + y,
      }));
      if (typeof id === 'number') shapes.push({ id, vertices, radius });
      else obstacles.push({ id, vertices: placed, radius });
    }
    return { shapes, obstacles, nextPageToken: next === undefined ? undefined : String(from + items.length) };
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
