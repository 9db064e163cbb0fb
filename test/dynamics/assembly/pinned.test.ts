// A scene that has been run keeps its bits. These pass through the generated code, the loops, and each kind of contact.
import { expect } from 'chai';
import { PHYSICS_VERSION } from '../../../src/core/dynamics/physics-version.js';
import { BOX, wall } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';

const PINNED = {
  'a double pendulum': {
    hash: 'e91035b55916f0f4',
    pendulums: [
      { angle: 2, length: 100 },
      { parent: 0, angle: 2.5, length: 80, mass: 0.7 },
    ],
  },
  'a rod under a drive, drag and dry friction': {
    hash: '831d6b1bf1fc5447',
    pendulums: [
      { mass: 0, rodMass: 1, driveTorque: 0.6, driveFrequency: 0.7, drivePhase: 1, drag: 0.2, friction: 0.3 },
    ],
  },
  'a crane that bounces off its end stop and rests there': {
    hash: '40922f21c8b8c2ac',
    restitution: 0.3,
    carts: [{ id: 'cart', mass: 1, force: 6, damping: 0.1, friction: 1, maxPosition: 10 }],
    pendulums: [{ cart: 'cart', angle: 0.3, massOffset: 5, inertia: 0.002, damping: 0.3 }],
  },
  'bobs that a spring draws together on a free cart': {
    hash: '635c009cdd577c16',
    restitution: 0.5,
    carts: [{ id: 'cart', mass: 2, velocity: 5 }],
    pendulums: [
      { cart: 'cart', angle: -0.3 },
      { cart: 'cart', pivotX: 6, mass: 2 },
    ],
    springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 40, damping: 0.5, restLength: 1, offset: 3 }],
    events: [{ time: 2.345, push: { pendulum: 1, angularVelocity: 0.2 } }],
  },
  'a box on links that a shaken servo takes into a wall, with a jolt and a halt': {
    hash: 'c421e0239b8bc5fb',
    restitution: 0.2,
    carts: [{ id: 'servo', acceleration: 0.1, shakeX: 0.3, shakeY: 0.5, shakeFrequency: 3, maxPosition: 20 }],
    pendulums: [
      { cart: 'servo', length: 30 },
      { parent: 0, length: 20, vertices: BOX },
    ],
    obstacles: [wall('wall', 10)],
    events: [{ time: 0.51, setCart: { cart: 'servo', velocity: 12 } }],
  },
};

describe('a pinned hash, which changes only with the physics version,', () => {
  for (const [name, { hash, ...scene }] of Object.entries(PINNED)) {
    it(`holds for ${name}`, () => {
      const { stateHash } = EngineRun.start({ onCollision: 'bounce', ...scene })
        .to(3)
        .state();
      expect([PHYSICS_VERSION, stateHash]).to.deep.equal([2, hash]);
    });
  }
});
