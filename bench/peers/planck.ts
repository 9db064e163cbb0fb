import { Circle, DistanceJoint, Settings, World } from 'planck';
import { GRAVITY, placed, RADIUS, swingOf, TICK_SECONDS } from './scene.js';

// By default, slow bobs do not bounce.
Settings.velocityThreshold = 0;

export function create(pendulums) {
  const world = new World({ gravity: { x: 0, y: -GRAVITY }, allowSleep: false });
  const ground = world.createBody();
  const bobs = pendulums.map(placed).map(({ pivot, position, velocity }) => {
    const bob = world.createDynamicBody({ position, linearVelocity: velocity, fixedRotation: true });
    bob.createFixture(new Circle(RADIUS), { density: 1, friction: 0, restitution: 1 });
    world.createJoint(new DistanceJoint({}, ground, bob, pivot, position));
    return bob;
  });
  return {
    advance(ticks) {
      for (let tick = 0; tick < ticks; tick++) world.step(TICK_SECONDS, 8, 3);
    },
    swings: () => bobs.map((bob, index) => swingOf(pendulums[index], bob.getPosition(), bob.getLinearVelocity())),
  };
}
