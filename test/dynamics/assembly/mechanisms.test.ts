import { expect } from 'chai';
import { expectAllClose, wall } from '../../support/contact-scenes.js';
import { EngineRun } from '../../support/engine.js';
import { coordinatesOf, momentumOf } from '../../support/lagrange.js';
import { SmallSteps } from '../../support/small-steps.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const start = (scenario) => EngineRun.start({ onCollision: 'bounce', ...scenario });

describe('dry friction', () => {
  it('holds a torque exactly at its limit, and lets a greater one through', () => {
    const angleUnder = (torque) =>
      start({ pendulums: [{ gravity: 0, friction: 0.3, torque }] })
        .to(2)
        .state().pendulums[0].angle;
    expect(angleUnder(0.3)).to.equal(0);
    expect(angleUnder(0.4)).to.be.closeTo((0.1 / 0.25) * 2, 1e-13);
  });

  it('stops a cart where its energy runs out, for good', () => {
    const state = start({ carts: [{ id: 'cart', mass: 2, velocity: 100, friction: 3 }], pendulums: [{}] })
      .to(2)
      .state();
    expect(state.carts[0].position).to.be.closeTo(100 / 3, 1e-12);
    expect(state.carts[0].velocity).to.equal(0);
    expect(state.energy.frictionLoss).to.be.closeTo(1, 1e-14);
  });

  it('does not creep while a bob leans on it with a force that varies below its limit', () => {
    const pendulums = [
      { torque: 0.4, driveTorque: 0.3, driveFrequency: 1 },
      { pivotX: 4, friction: 0.8 },
    ];
    const run = start({ restitution: 0, pendulums });
    for (const seconds of [0.31, 1, 2])
      expect(run.to(seconds).state().pendulums[1]).to.include({ angle: 0, angularVelocity: 0 });
    expectBalanced(run.state());
  });

  it('gives way to a servo that presses its bob against a wall', () => {
    const state = start({
      carts: [{ id: 'servo', acceleration: 0.01 }],
      pendulums: [{ cart: 'servo', friction: 2 }],
      obstacles: [wall('wall', 2)],
    })
      .to(2)
      .state();
    expect(state.pendulums[0].angle).to.be.closeTo(-Math.asin(2 / 50), 1e-9);
    expect(state.warnings).to.deep.equal([]);
    expectBalanced(state);
  });
});

describe('a servo', () => {
  it('leaves a hanging bob behind in a jolt', () => {
    const run = start({ carts: [{ id: 'servo' }], pendulums: [{ cart: 'servo' }] }).to(0.101);
    const { world } = run.simulation;
    world.changeAccessory(world.bodies.accessories.get('cart servo'), (part) => ({
      ...part,
      slide: { ...part.slide, velocity: 25 },
    }));
    const state = run.state();
    expect(state.pendulums[0].angularVelocity).to.be.closeTo(-0.5, 1e-15);
    expectBalanced(state);
  });

  it('halts at its end stop, and stays though its acceleration presses', () => {
    const run = start({
      carts: [{ id: 'servo', acceleration: 0.2, maxPosition: 10 }],
      pendulums: [{ cart: 'servo' }],
    }).to(3);
    expect(run.collisions.map(({ cart }) => cart)).to.deep.equal(['servo']);
    expectAllClose([run.collisions[0].time, run.collisions[0].closingSpeed], [1, 20], 1e-12);
    expect(run.state().carts[0]).to.include({ position: 10, velocity: 0 });
    expectBalanced(run.state());
  });

  for (const restitution of [0, 0.5]) {
    it(`says that it crushes a bob into a corner, at a restitution of ${restitution}`, () => {
      const floor = { id: 'floor', vertices: [-500, 500].map((x) => ({ x, y: -2 })) };
      const run = start({
        restitution,
        carts: [{ id: 'servo', velocity: 20 }],
        pendulums: [{ cart: 'servo', pivotY: 40, angle: 0.65 }],
        obstacles: [floor, wall('wall', 40)],
      });
      expect(() => run.to(3)).to.throw(/cart "servo" is a servo, and crushes a bob/);
    });
  }

  for (const restitution of [0, 0.5, 1]) {
    for (const [velocity, length, wallX] of [
      [20, 20, 10],
      [100, 50, 30],
    ]) {
      it(`says that it crushes a bob that it drags into a wall at ${velocity} cm/s and a restitution of ${restitution}`, () => {
        const run = start({
          restitution,
          carts: [{ id: 'servo', velocity }],
          pendulums: [{ cart: 'servo', length }],
          obstacles: [{ vertices: [-100, 200].map((y) => ({ x: wallX, y })) }],
        });
        // The bob can give way until its rod is level.
        run.to((wallX - 2 + length) / velocity - 0.02);
        expect(() => run.to(5)).to.throw(/cart "servo" is a servo, and crushes a bob/);
      });
    }
  }

  it('is named for crushing a bob, and not another that a spring joins to it', () => {
    const run = start({
      carts: [
        { id: 'bystander', velocity: -1 },
        { id: 'servo', velocity: 100 },
      ],
      pendulums: [{ cart: 'bystander', pivotX: -200 }, { cart: 'servo' }],
      springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 0.01 }],
      obstacles: [{ vertices: [-100, 200].map((y) => ({ x: 30, y })) }],
    });
    expect(() => run.to(5)).to.throw(/cart "servo" is a servo, and crushes a bob/);
  });
});

describe('a spring', () => {
  for (const fields of [{ stiffness: 1e9 }, { stiffness: 1, damping: 1e6 }]) {
    it(`is named when ${JSON.stringify(fields)} makes it too stiff to follow`, () => {
      const run = () =>
        start({
          defaults: { mass: 0.001 },
          pendulums: [{ angle: 0.1 }, { pivotX: 30 }, { pivotX: 60 }],
          springs: [
            { id: 'soft', pendulum: 1, otherPendulum: 2, stiffness: 1 },
            { id: 'hard', pendulum: 0, otherPendulum: 1, ...fields },
          ],
        }).to(1);
      expect(run).to.throw(/spring "hard", with stiffness .* is too stiff to follow/);
    });
  }

  it('is not blamed for a pendulum that its torque runs away with', () => {
    const run = start({
      pendulums: [{ torque: 1e7 }],
      springs: [{ pendulum: 0, anchor: { x: 200, y: 0 }, stiffness: 1 }],
    });
    expect(() => run.to(1)).to.throw(/pendulum 0 moves faster than/);
  });

  it('keeps its energy as its ends pass through each other', () => {
    const state = start({
      onCollision: 'pass-through',
      pendulums: [{ angle: -0.8 }, { pivotX: 10, angle: 0.8 }],
      springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 5 }],
    })
      .to(5)
      .state();
    expect(state.pendulums[0].angle).to.be.closeTo(-state.pendulums[1].angle, 1e-6);
    expectBalanced(state);
  });
});

describe('a large mechanism', () => {
  const listOf = (length, itemOf) => Array.from({ length }, (_, id) => itemOf(id));

  it('of 16 links moves as small steps say', () => {
    const link = (id) => ({ length: 10, angle: 1 + id / 50, drag: 0.1, ...(id > 0 && { parent: id - 1 }) });
    const run = start({ onCollision: 'pass-through', pendulums: listOf(16, link) });
    const { state } = new SmallSteps(run.simulation.scenario, coordinatesOf(run.state())).to(0.1);
    expectAllClose(coordinatesOf(run.to(0.1).state()).q, state.q, 1e-8);
  });

  it('of 100 on a cart keeps its momentum as they collide', () => {
    const pendulums = listOf(100, (id) => ({ cart: 'cart', pivotX: 6 * id, angularVelocity: Math.sin(id * id) / 2 }));
    const run = start({ restitution: 0.9, carts: [{ id: 'cart', mass: 20 }], pendulums });
    const momentum = () => momentumOf(run.simulation.scenario, coordinatesOf(run.state()));
    const initial = momentum();
    expect(run.to(0.5).collisions).to.have.length.above(50);
    expect(momentum()).to.be.closeTo(initial, 1e-12);
    expectBalanced(run.state());
  });

  it('of 1,000 on springs swings in its normal mode', () => {
    const waveNumber = (300 * Math.PI) / 1000;
    const shape = listOf(1000, (id) => 1e-7 * Math.cos(waveNumber * (id + 0.5)));
    const { pendulums } = start({
      pendulums: shape.map((angle, id) => ({ pivotX: 40 * id, angle })),
      springs: listOf(999, (id) => ({ pendulum: id, otherPendulum: id + 1, stiffness: 6 })),
    })
      .to(0.25)
      .state();
    const frequency = Math.sqrt(9.81 / 0.5 + 2 * 6 * (1 - Math.cos(waveNumber)));
    expectAllClose(
      pendulums.map(({ angle }) => angle),
      shape.map((angle) => angle * Math.cos(frequency * 0.25)),
      1e-14,
    );
  });
});
