import { expect } from 'chai';
import { wall } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const start = (scenario) => EngineRun.start({ onCollision: 'bounce', ...scenario });

describe('a joint limit', () => {
  it('makes a collision and a stop that name it', () => {
    const run = start({ onCollision: 'stop-and-resume', pendulums: [{ angle: 0.5, minAngle: 0 }] }).to(0.5);
    expect(run.stops).to.have.lengthOf(1);
    expect(run.collisions[0]).to.include({ pendulum: 0, limit: 'minAngle' });
    expect(run.collisions[0].closingSpeed).to.be.closeTo(Math.sqrt(2 * 981 * 50 * (1 - Math.cos(0.5))), 1e-9);
  });

  it('brings a bouncing joint to exact rest, until a torque lifts it off', () => {
    const events = [{ time: 5, set: { pendulum: 0, torque: 2 } }];
    const run = start({ restitution: 0.7, pendulums: [{ angle: 0.6, minAngle: 0.3 }], events });
    expect(run.to(5).state().pendulums[0].angularVelocity).to.equal(0);
    expect(run.state().pendulums[0].angle).to.be.closeTo(0.3, 1e-12);
    expect(run.to(5.3).state().pendulums[0].angle).to.be.above(0.35);
    expectBalanced(run.state());
  });

  it('is only touched by a swing that just reaches it', () => {
    const state = start({ pendulums: [{ angle: 0.5, minAngle: -0.5, maxAngle: 0.5 }] })
      .to(20)
      .state();
    expect(state.collisionCount).to.equal(0);
    expect(state.pendulums[0].angle).to.be.closeTo(
      start({ pendulums: [{ angle: 0.5 }] })
        .to(20)
        .state().pendulums[0].angle,
      1e-6,
    );
  });

  it('is passed under pass-through, and holds again after that', () => {
    const run = start({ onCollision: 'pass-through', pendulums: [{ angle: 0.3, minAngle: 0.3, damping: 0 }] });
    expect(run.to(0.7).state().pendulums[0].angle).to.be.below(0);
    const held = start({ onCollision: 'pass-through', pendulums: [{ angle: 0.3, minAngle: 0.3 }] });
    held.apply({ type: 'set-rules', rules: { onCollision: 'bounce' } });
    expect(held.to(0.7).state().pendulums[0]).to.include({ angle: 0.3, angularVelocity: 0 });
  });

  it('holds a joint that another bob leans on', () => {
    const pendulums = [{ torque: 1 }, { pivotX: 4, maxAngle: 0 }];
    const state = start({ restitution: 0, pendulums }).to(1).state();
    expect(state.pendulums[1]).to.include({ angle: 0, angularVelocity: 0 });
    expect(state.restingContacts[0].force).to.be.closeTo(2, 1e-6);
    expect(state.warnings).to.deep.equal([]);
  });
});

describe('an arm', () => {
  it('holds a bob out at the angle of a conical pendulum', () => {
    const angle = Math.acos(981 / (50 * 36));
    const carts = [{ id: 'arm', armLength: 20, angularVelocity: 6 }];
    const state = start({ carts, pendulums: [{ cart: 'arm', angle }] })
      .to(3)
      .state();
    expect(state.pendulums[0].angle).to.be.closeTo(angle, 1e-13);
    expect(state.carts[0].angle).to.be.closeTo(18, 1e-12);
  });

  it('has bobs that touch only each other', () => {
    const carts = ['a', 'b'].map((id) => ({ id, armLength: 20, inertia: 1 }));
    const pendulums = [{ cart: 'a', angle: -0.4 }, { cart: 'a', pivotX: 5 }, { cart: 'b' }, {}];
    const run = start({ carts, pendulums, obstacles: [wall('wall', -10)] }).to(0.6);
    expect(run.collisions.map(({ pendulum, otherPendulum }) => [pendulum, otherPendulum])).to.deep.equal([[0, 1]]);
  });

  it('bounces off its end stop, or as a servo halts there, with its work booked', () => {
    for (const inertia of [0.1, undefined]) {
      const carts = [{ id: 'arm', armLength: 20, inertia, angularVelocity: 2, maxAngle: 1 }];
      const run = start({ carts, pendulums: [{ cart: 'arm', pivotX: 3, angle: 0.3 }] }).to(0.8);
      expect(run.collisions[0]).to.include({ cart: 'arm' });
      if (inertia) expect(run.state().carts[0].angularVelocity).to.be.below(0);
      else expect(run.state().carts[0]).to.include({ angle: 1, angularVelocity: 0 });
      expectBalanced(run.state());
    }
  });

  it('is not turned by a spring whose anchor rides with it', () => {
    const springs = [{ pendulum: 0, anchor: { x: 40, y: 0 }, stiffness: 20, restLength: 30 }];
    const carts = [{ id: 'arm', armLength: 20, inertia: 0.1 }];
    const state = start({ carts, pendulums: [{ cart: 'arm', damping: 6 }], springs })
      .to(15)
      .state();
    expect(state.carts[0].angularVelocity).to.be.closeTo(0, 1e-9);
    expectBalanced(state);
  });
});
