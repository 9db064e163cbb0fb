import { expect } from 'chai';
import { Lookahead } from '../../src/coordinator/lockstep/lookahead.js';
import { Simulation } from '../../src/engine/simulation.js';
import { SILENT_LOGGER } from '../../src/in-memory/cluster.js';
import { InstanceNode } from '../../src/instance/core/instance-node.js';
import { PHYSICS_VERSION } from '../../src/dynamics/version.js';
import { anglesOf, bounce, BOX, expectAllClose, wall } from '../support/contact-scenes.js';
import { EngineRun, resolveScenario } from '../support/engine.js';
import { rodCounts, useRigidRods } from '../support/rigid-rods.js';
import { expectBalanced } from '../support/whole-ledger.js';

function start({ servos, pendulums, ...rest }) {
  const bare = pendulums.map((pendulum) =>
    Object.fromEntries(Object.entries(pendulum).filter(([name]) => name !== 'parent' && name !== 'cart')),
  );
  const scenario = resolveScenario({ maxTime: 0, onCollision: 'bounce', ...rest, pendulums: bare });
  const mounted = scenario.pendulums.map((pendulum, id) => ({
    ...pendulum,
    parent: pendulums[id].parent,
    cart: pendulums[id].cart,
  }));
  const run = new EngineRun(Simulation.load({ ...scenario, pendulums: mounted, servos }));
  return run.apply({ type: 'start', isManual: true, timeScale: 1 });
}

/** Bobs at 49 and 50 cm, which overlap. */
const rod = (angle, id = 0, pivotX = 0) => [
  { pivotX, pivotY: 50, length: 49, angle },
  { parent: id, length: 1, angle, radius: 3 },
];
const servo = (velocity, limits = {}) => [{ id: 'servo', position: 0, velocity, ...limits }];

const BUSY = {
  restitution: 0.5,
  servos: servo(6, { maxPosition: 9 }),
  pendulums: [
    { cart: 'servo', pivotX: -12 },
    ...rod(-0.1, 1),
    { pivotX: 5.5 },
    { pivotX: 10, vertices: BOX, torque: -0.4 },
    ...rod(0.3, 5, 200),
  ],
  events: [
    { time: 0.71, push: { pendulum: 3, angularVelocity: -0.5 } },
    { time: 1.3, set: { pendulum: 6, mass: 2 } },
  ],
};

describe('a mechanism of another kind', () => {
  useRigidRods();

  it('takes an impulse through its whole inertia, and its bob never touches its parent', () => {
    const run = start({ pendulums: [...rod(-0.3), { pivotX: 5 }] }).to(0.5);
    const [own, other] = [49 ** 2 + 50 ** 2, 50 ** 2];
    const speed = Math.sqrt((2 * 981 * 99 * (1 - Math.cos(0.3))) / own);
    expect(run.collisions).to.have.length(1);
    expect(run.collisions[0]).to.include({ pendulum: 1, otherPendulum: 2 });
    expect(run.collisions[0].closingSpeed).to.be.closeTo(50 * speed, 1e-8);
    expect(run.collisions[0].impulse).to.be.closeTo((2 * speed * own * other) / (own + other) / 50 / 100, 1e-9);
    expectBalanced(run.state());
  });

  it('collides from a steady pivot as a still one does with a wall that the bob meets as fast', () => {
    const run = start({ servos: servo(20), pendulums: [{ cart: 'servo' }], obstacles: [wall('wall', 7)] }).to(0.3);
    expect(run.collisions).to.have.length(1);
    expectAllClose([run.collisions[0].time, run.collisions[0].closingSpeed], [0.25, 20], 1e-9);
    expectAllClose(
      anglesOf(run.state()),
      anglesOf(
        bounce({ pendulums: [{ angularVelocity: -0.8 }] })
          .to(0.05)
          .state(),
      ),
      1e-9,
    );
    expectBalanced(run.state());
  });

  it('rests, with the force that statics gives', () => {
    const angle = Math.asin(0.2);
    const run = start({ pendulums: rod(angle), obstacles: [wall('wall', 7)] }).to(2);
    const { restingContacts } = run.state();
    expect([run.collisions.length, restingContacts.length]).to.deep.equal([0, 1]);
    expect(restingContacts[0].force).to.be.closeTo((9.81 * 99 * Math.tan(angle)) / 50, 1e-6);
    expectAllClose(anglesOf(run.state()), [angle, angle], 1e-10);
  });

  it('drags a bob along a wall, and books the work to the drive', () => {
    const state = start({
      restitution: 0,
      servos: servo(5),
      pendulums: [{ cart: 'servo' }],
      obstacles: [wall('wall', 3)],
    })
      .to(3)
      .state();
    expect(state.pendulums[0].x).to.be.closeTo(1, 1e-6);
    expect(Math.abs(state.energy.restingLoss)).to.be.below(1e-3 * state.energy.servoWork);
    expectBalanced(state);
  });

  it('meets an end stop at its own instant', () => {
    const run = start({ servos: servo(-8, { minPosition: -3.1 }), pendulums: [{ cart: 'servo' }] }).to(1);
    expect(run.collisions).to.have.length(1);
    expectAllClose([run.collisions[0].time, run.collisions[0].closingSpeed], [3.1 / 8, 8], 1e-9);
    const swung = bounce({ pendulums: [{ pivotX: -3.1, angularVelocity: -8 / 50 }] })
      .to(1 - 3.1 / 8)
      .state();
    expect(run.state().pendulums[0].x).to.be.closeTo(swung.pendulums[0].x, 1e-8);
    expectBalanced(run.state());
  });

  it('is moved out of an overlap as a whole', () => {
    const state = start({ pendulums: rod(0), obstacles: [wall('wall', 2.5)] }).state();
    expectAllClose(anglesOf(state), [-Math.asin(0.01), -Math.asin(0.01)], 1e-9);
    expectBalanced(state);
  });

  it('returns home whole', () => {
    const run = start({
      onCollision: 'stop-and-reset',
      servos: servo(20),
      pendulums: [{ cart: 'servo' }],
      obstacles: [wall('wall', 7)],
    }).to(0.6);
    expectAllClose(
      run.collisions.map(({ time }) => time),
      [0.25, 0.5],
      1e-9,
    );
    expectBalanced(run.state());
  });

  for (const onCollision of ['bounce', 'pass-through']) {
    const straight = () => start({ ...BUSY, onCollision }).to(3);

    it(`goes on to the same bits from snapshots in mid-tick, under ${onCollision}`, () => {
      let run = start({ ...BUSY, onCollision });
      for (let time = 0.0137; time < 3; time += 0.0731) run = run.to(time).restored();
      const { collisionCount } = straight().state();
      expect(run.to(3).state()).to.deep.equal(straight().state());
      expect(collisionCount > 5).to.equal(onCollision === 'bounce');
      expectBalanced(run.state());
    });

    it(`is flown whole by one instance, to the same bits, under ${onCollision}`, () => {
      const { simulation } = start({ ...BUSY, onCollision });
      let generation = 0;
      const orders = [];
      const nodes = [0, 1].map(
        (instanceId) =>
          new InstanceNode({ cluster: 'lab', instanceId, pid: 1, bus: { open() {} }, logger: SILENT_LOGGER }),
      );
      const streams = nodes.map((node) => node.connect());
      streams.forEach((send, instanceId) =>
        send({
          hello: { cluster: 'lab', epoch: 1, physicsVersion: PHYSICS_VERSION, instanceId },
          orders: [],
          forget: [],
        }),
      );
      const peers = nodes.map((_, id) => ({ isReady: true, send: (order) => orders.push([id, order]) }));
      const pool = { peers, placement: 0, ownerOf: (id) => id % 2, nextGeneration: () => ++generation };
      const lookahead = new Lookahead('default', pool, { monotonicMs: () => 0 });
      rodCounts.adoptedFlights = 0;
      while (simulation.now.tick < 180) {
        if (simulation.tick({ tick: 180, thirds: 0 }, lookahead)) continue;
        lookahead.request(simulation.world, 4, { stopId: '', isStopped: false });
        for (const [id, order] of orders.splice(0))
          expect(lookahead.accept(id, streams[id]({ orders: [order], forget: [] }).answers[0])).to.equal(true);
      }
      expect(simulation.state()).to.deep.equal(straight().state());
      expect(rodCounts.adoptedFlights).to.be.within(180, 3 * 180 - 1);
      expect(nodes.map((node) => node.state('').pendulums.map(({ id }) => id))).to.deep.equal([
        [0, 4],
        [1, 2, 3, 5, 6],
      ]);
    });
  }
});
