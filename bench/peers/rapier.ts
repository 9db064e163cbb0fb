import rapier from '@dimforge/rapier2d-compat';
import { GRAVITY, placed, RADIUS, swingOf, TICK_SECONDS } from './scene.js';

await rapier.init();

export function create(pendulums) {
  const { World, RigidBodyDesc, ColliderDesc, JointData } = rapier;
  const world = new World({ x: 0, y: -GRAVITY });
  world.timestep = TICK_SECONDS;
  const ground = world.createRigidBody(RigidBodyDesc.fixed());
  const bobs = pendulums.map((pendulum) => {
    const { rod, pivot, position, velocity } = placed(pendulum);
    const bob = world.createRigidBody(
      RigidBodyDesc.dynamic()
        .setTranslation(position.x, position.y)
        .setRotation(pendulum.angle)
        .setLinvel(velocity.x, velocity.y)
        .setAngvel(pendulum.angularVelocity)
        .setCanSleep(false),
    );
    // It has no rigid distance joint, so the bob turns with its rod, and is given next to no inertia of its own.
    const collider = ColliderDesc.ball(RADIUS).setMassProperties(1, { x: 0, y: 0 }, 1e-3);
    world.createCollider(collider.setFriction(0).setRestitution(1), bob);
    world.createImpulseJoint(JointData.revolute(pivot, { x: 0, y: rod }), ground, bob, true);
    return bob;
  });
  return {
    advance(ticks) {
      for (let tick = 0; tick < ticks; tick++) world.step();
    },
    swings: () => bobs.map((bob, index) => swingOf(pendulums[index], bob.translation(), bob.linvel())),
  };
}
