import { expect } from 'chai';
import { inPlane, pictured } from '../../src/lab/scene/arm-view.js';
import { momentBetween } from '../../src/dashboard/scene/interpolate-states.js';
import { distance, sagBetween } from '../../src/lab/scene/link-geometry.js';
import { poseOf } from '../../src/lab/scene/pose.js';
import { EngineRun, resolveScenario } from '../support/engine.js';

const GAP_SECONDS = 1 / 30;
const CHILD = { parent: 0, length: 20, mass: 0.1, angle: 0.2 };

/** Each with how far a straight line between two states may miss its curve, or the corner of a snap, in cm. */
const SCENES = {
  'a hoist with a pump, and its child': [
    { pendulums: [{ length: 100, angle: 0.3, hoistSpeed: -20, pump: 2, pumpFrequency: 1.5 }, CHILD] },
    0.5,
  ],
  'an elastic link on a cart, and its child': [
    { carts: [{ id: 'c', mass: 2 }], pendulums: [{ cart: 'c', stiffness: 40, stretch: 10, angle: 0.3 }, CHILD] },
    0.5,
  ],
  'a string that meets a peg and leaves it': [
    { pendulums: [{ string: true, length: 100, angle: -0.6 }], pegs: [{ x: 0, y: 45 }] },
    1,
  ],
  'a slack bob that falls close by its pivot': [
    { pendulums: [{ string: true, length: 3000, angle: 3.14, stretch: -2900 }] },
    0.2,
  ],
  'an arm': [
    {
      carts: [{ id: 'a', armLength: 30, angularVelocity: 3 }],
      pendulums: [{ cart: 'a', pivotX: 4, angle: 0.3 }, CHILD],
    },
    0.5,
  ],
};

describe("the dashboard's picture", () => {
  for (const [name, [scene, toleranceCm]] of Object.entries(SCENES)) {
    it(`has the true bobs of ${name}, at states and between them`, () => {
      const { carts } = resolveScenario(scene);
      const scenery = { carts: new Map(carts.map((cart) => [cart.id, cart])), obstacles: [], pegs: scene.pegs ?? [] };
      const run = EngineRun.start({ ...scene, onCollision: 'pass-through' });
      let before = run.state();
      for (let count = 1; count <= 60; count++) {
        const [truth, after] = [count - 0.5, count].map((gaps) => run.to(gaps * GAP_SECONDS).state());
        const exact = poseOf(truth, scenery).pendulums;
        const between = poseOf(momentBetween(before, after, truth.time), scenery).pendulums;
        for (const bob of truth.pendulums) {
          expect(distance(exact.get(bob.id), bob)).to.be.below(1e-9);
          const [drawn, wanted] = [between, exact].map((pose) => pictured(pose.get(bob.id), pose.get(bob.id).arm));
          expect(distance(drawn, wanted)).to.be.below(toleranceCm);
        }
        before = after;
      }
    });
  }

  it('sags a slack string to its own length, from end to end', () => {
    for (const to of [
      { x: 60, y: -20 },
      { x: -5, y: 70 },
      { x: 99.9, y: 0 },
      { x: 0, y: -50 },
    ]) {
      const points = sagBetween({ x: 0, y: 0 }, to, 100);
      expect(distance(points.at(-1), to)).to.be.below(1e-9);
      expect(points.slice(1).reduce((sum, point, index) => sum + distance(point, points[index]), 0)).to.be.within(
        99.9,
        100,
      );
      expect(points[24].y).to.be.below(to.y / 2);
    }
  });

  it("finds the point of an arm's plane under the pointer, from the front and from behind", () => {
    for (const angle of [0, 3]) {
      const [arm, point] = [
        { axisX: 7, armLength: 30, angle },
        { x: 12, y: -5 },
      ];
      expect(distance(inPlane(pictured(point, arm), arm), point)).to.be.below(1e-12);
    }
  });
});
