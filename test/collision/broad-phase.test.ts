import { expect } from 'chai';
import { runScenario } from '../../src/lab/runs/run-scenario.js';
import { BroadPhase } from '../../src/core/collision/detect/broad-phase.js';
import { Manifold } from '../../src/core/collision/geometry/manifold.js';
import { planLeg } from '../../src/core/dynamics/lone/legs.js';
import { LOCAL_FLIGHTS } from '../../src/core/dynamics/begin-and-finish-tick.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { TICK_SECONDS } from '../../src/core/basics/time.js';
import { BOX, points, row } from '../support/contact-scenes.js';
import { resolveScenario } from '../support/engine.js';
import { seededRandom } from '../support/random.js';

function swept(scenario) {
  const { bodies } = Simulation.load(resolveScenario(scenario)).world;
  LOCAL_FLIGHTS.planTick(bodies, 0);
  const broadPhase = new BroadPhase(bodies);
  broadPhase.refresh();
  return { bodies, broadPhase };
}

function pairsOf(broadPhase) {
  const pairs = [];
  broadPhase.forEachPair((a, b) => pairs.push(`${Math.min(a, b)} ${Math.max(a, b)}`));
  return pairs;
}

/** Returns how many pairs touch. */
function expectToFindAll({ bodies, broadPhase }, label) {
  const pairs = pairsOf(broadPhase);
  const neighbours = bodies.slots.flatMap((a) =>
    broadPhase.neighboursOf(a).map((b) => `${Math.min(a, b)} ${Math.max(a, b)}`),
  );
  expect(neighbours.sort(), label).to.deep.equal([...new Set(pairs), ...pairs].sort());
  const manifold = new Manifold(bodies);
  const moments = Array.from({ length: 9 }, (_, index) => (index * TICK_SECONDS) / 8);
  const touching = bodies.pendulumSlots.flatMap((a) =>
    bodies.slots
      .filter((b) => b > a && moments.some((at) => manifold.measure(a, b, at).points[0].gap <= 0))
      .map((b) => `${a} ${b}`),
  );
  expect(pairs, label).to.include.members(touching);
  return touching.length;
}

describe('the broad phase', () => {
  it('finds every pair that touches within a tick, also after paths change', () => {
    let touchingCount = 0;
    for (let seed = 0; seed < 20; seed++) {
      const random = seededRandom(seed);
      const [width, height] = seed % 2 === 0 ? [200, 10] : [10, 200];
      const scene = swept({
        pendulums: Array.from({ length: 30 }, () => ({
          pivotX: random.between(0, width),
          pivotY: random.between(0, height),
          length: random.between(5, 20),
          angle: random.between(-3, 3),
          angularVelocity: random.pick([1, 1, 10, 10, 200]) * random.between(-1, 1),
          vertices: random() < 0.2 ? BOX : [],
        })),
        obstacles: [{ vertices: points([-100, -100], [width + 100, height + 100]), radius: 1 }],
      });
      const { bodies, broadPhase } = scene;
      touchingCount += expectToFindAll(scene, `seed ${seed}`);
      for (const slot of bodies.pendulumSlots.filter(() => random() < 0.3)) {
        bodies.velocity[slot] = random.between(-100, 100);
        planLeg(bodies, slot, 0, TICK_SECONDS);
        broadPhase.update(slot);
      }
      expectToFindAll(scene, `seed ${seed}, updated`);
    }
    expect(touchingCount).to.be.above(100);
  });

  it('finds what is added in mid-tick, in the way of a body that was alone', async () => {
    const { collisions } = await runScenario({
      maxTime: 0.52,
      onCollision: 'bounce',
      carts: [{ id: 'c', mass: 1, velocity: 1000 }],
      pendulums: [{ cart: 'c', length: 50, radius: 1 }],
      events: [{ time: 0.501, addPendulum: { id: 1, pivotX: 510, length: 50, radius: 1 } }],
    });
    expect(collisions.at(0)?.time).to.be.closeTo(0.508, 1e-6);
  });

  it('reports only neighbours in a long row', () => {
    const { broadPhase } = swept({ pendulums: row(1000, 4) });
    expect(pairsOf(broadPhase)).to.deep.equal(Array.from({ length: 999 }, (_, id) => `${id} ${id + 1}`));
  });
});
