import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { GRAVITY, placed, RADIUS, swingOf, TICK_SECONDS } from './scene.js';

const require = createRequire(import.meta.url);
// Left to itself it would fetch the file, which Node cannot do for a path.
const wasmBinary = readFileSync(new URL('node_modules/box2d-wasm/dist/umd/Box2D.simd.wasm', import.meta.url));
const box2d = await require('box2d-wasm')({ wasmBinary });

export function create(pendulums) {
  const { b2Vec2, b2World, b2BodyDef, b2CircleShape, b2FixtureDef, b2DistanceJointDef, b2_dynamicBody } = box2d;
  const vector = ({ x, y }) => new b2Vec2(x, y);
  const world = new b2World(vector({ x: 0, y: -GRAVITY }));
  world.SetAllowSleeping(false);
  const ground = world.CreateBody(new b2BodyDef());
  const shape = Object.assign(new b2CircleShape(), { m_radius: RADIUS });
  const fixture = Object.assign(new b2FixtureDef(), {
    shape,
    density: 1,
    friction: 0,
    restitution: 1,
    restitutionThreshold: 0,
  });
  const bobs = pendulums.map(placed).map(({ rod, pivot, position, velocity }) => {
    const bob = world.CreateBody(
      Object.assign(new b2BodyDef(), {
        type: b2_dynamicBody,
        fixedRotation: true,
        position: vector(position),
        linearVelocity: vector(velocity),
      }),
    );
    bob.CreateFixture(fixture);
    const joint = new b2DistanceJointDef();
    joint.Initialize(ground, bob, vector(pivot), vector(position));
    world.CreateJoint(Object.assign(joint, { length: rod, minLength: rod, maxLength: rod }));
    return bob;
  });
  return {
    advance(ticks) {
      for (let tick = 0; tick < ticks; tick++) world.Step(TICK_SECONDS, 8, 3);
    },
    swings: () => bobs.map((bob, index) => swingOf(pendulums[index], bob.GetPosition(), bob.GetLinearVelocity())),
  };
}
