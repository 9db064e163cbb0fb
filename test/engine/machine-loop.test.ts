import { expect } from 'chai';
import { commandIn, messagesOf } from '../../src/cluster/coordinator/control-loop/mqtt-payloads.js';
import { readLoopTopic } from '../../src/cluster/interlock/control-loop-topics.js';
import { base64Of, bytesOf } from '../../src/core/basics/containers/packed-doubles.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { Simulation } from '../../src/library/index.js';
import { EngineRun } from '../support/engine.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const motor = { resistance: 8.4, torqueConstant: 0.042 };
const SCENE = {
  maxTime: 0,
  onCollision: 'bounce',
  carts: [
    { id: 'driven', armLength: 8.5, inertia: 0.00023, motor },
    { id: 'free', armLength: 10, inertia: 0.5, minAngle: -2, maxAngle: 2 },
    { id: 'servo', armLength: 10 },
    { id: 'rail', mass: 1 },
  ],
  pendulums: [
    { cart: 'driven', length: 12.9, mass: 0, rodMass: 0.024 },
    { pivotX: 200, motor },
    { pivotX: 400, length: 100, angle: 0.1, hoistSpeed: 0 },
    { pivotX: 600, minAngle: -0.5, maxAngle: 0.5 },
    { parent: 3, minAngle: -0.2, maxAngle: 0.2 },
  ],
};
const packed = (...numbers) => base64Of(bytesOf(Float64Array.from(numbers)));
const inputs = (torques, carts = []) => ({ type: 'set-inputs', torques, carts });

describe('commands to machines', () => {
  const torques = [
    { pendulum: 1, voltage: 3, torque: 0.1 },
    { pendulum: 2, hoistSpeed: -10, hoistAcceleration: 0.2 },
  ];
  const carts = [
    { cart: 'driven', voltage: 2 },
    { cart: 'free', torque: 1 },
    { cart: 'servo', angularVelocity: 1, angularAcceleration: 4 },
  ];

  it('give the bits that events do, in this process and on a cluster', async () => {
    const simulation = new Simulation(SCENE);
    simulation.step({ torques, carts, seconds: 0.5 });
    const state = simulation.state();
    expect(state.carts[1].angle).to.be.closeTo(0.25, 1e-12);
    expect(state.carts[2].angle).to.be.closeTo(1, 1e-12);
    expect(state.pendulums[2].length).to.be.closeTo(97.5, 1e-10);

    const events = [...torques.map((set) => ({ time: 0, set })), ...carts.map((setCart) => ({ time: 0, setCart }))];
    const byEvents = EngineRun.start({ ...SCENE, events }).to(0.5);
    expect(byEvents.state().stateHash).to.equal(state.stateHash);

    const cluster = await virtualCluster(SCENE, { instanceCount: 2 });
    await cluster.call('Start', { manual: true });
    expect((await cluster.call('StepOnce', { torques, carts, seconds: 0.5 })).state.stateHash).to.equal(
      state.stateHash,
    );
  });

  for (const [step, message] of [
    [{ torques: [{ pendulum: 1 }] }, 'torques[0] changes nothing'],
    [{ torques: [{ pendulum: 2, voltage: 0 }] }, 'pendulum 2 has no motor'],
    [{ torques: [{ pendulum: 0, hoistSpeed: 1 }] }, 'rodMass'],
    [{ torques: [{ pendulum: 0, hoistAcceleration: 0 }] }, 'rodMass'],
    [{ carts: [{ cart: 'free', voltage: 1 }] }, 'no motor'],
    [{ carts: [{ cart: 'free', force: 1 }] }, /force.* arm.*torque/],
    [{ carts: [{ cart: 'free', angularAcceleration: 1 }] }, /angularAcceleration.*inertia/],
    [{ carts: [{ cart: 'servo', torque: 1 }] }, /torque.*servo/],
    [{ carts: [{ cart: 'rail', torque: 1 }] }, /torque.* arm/],
    [{ carts: [{ cart: 'driven' }] }, 'one of torque, angularAcceleration, angularVelocity, voltage'],
  ]) {
    it(`are refused: ${JSON.stringify(step)}`, () => {
      expect(() => new Simulation(SCENE).step(step)).to.throw(message);
    });
  }

  it("take a packed step's numbers as the main inputs, and its resets in an arm's units", () => {
    const [one, other] = [EngineRun.start(SCENE), EngineRun.start(SCENE)];
    one.apply({ type: 'set-packed', torques: packed(0, 3, 0.1, 0, 0), cartInputs: packed(2, 1, 4, 5) });
    const named = [{ cart: 'servo', angularAcceleration: 4 }, { cart: 'rail', force: 5 }, ...carts.slice(0, 2)];
    other.apply(
      inputs(
        [
          { pendulum: 1, voltage: 3 },
          { pendulum: 2, torque: 0.1 },
        ],
        named,
      ),
    );
    expect(one.to(0.2).state().stateHash).to.equal(other.to(0.2).state().stateHash);
    one.apply({ type: 'set-packed', cartResets: packed(0, 1.5, 0) });
    expect(one.state().carts[0]).to.include({ angle: 1.5, angularVelocity: 0, current: 0 });
  });

  it('refuse a packed reset outside the limits, of its own joint or of one below', () => {
    const reset = (fields) => () => EngineRun.start(SCENE).apply({ type: 'set-packed', ...fields });
    expect(reset({ pendulumResets: packed(3, 0.6, 0, 4, 0.6, 0) })).to.throw(/pendulum 3 at 0.6 rad.*maxAngle, 0.5/);
    expect(reset({ pendulumResets: packed(3, 0.4, 0) })).to.throw(/pendulum 4 at -0.4 rad from its parent.*minAngle/);
    expect(reset({ cartResets: packed(1, 3, 0) })).to.throw(/angle of cart "free", is 3.* -2 to 2 rad/);
    expect(reset({ pendulumResets: packed(3, 0.4, 0, 4, 0.5, 0) })().state().pendulums[4].angle).to.equal(0.5);
  });
});

describe("a machine's instruments", () => {
  const actuator = { limit: 5, delay: 0.02, timeout: 0.1 };

  it("limit, delay and time out a motor's voltage, and take nothing else", () => {
    const run = EngineRun.start({ pendulums: [{ motor, actuator }] }).apply(inputs([{ pendulum: 0, voltage: 12 }]));
    const voltageAt = (seconds) => run.to(seconds).state().pendulums[0].voltage ?? 0;
    expect([0.019, 0.02, 0.119, 0.12].map(voltageAt)).to.eql([0, 5, 5, 0]);
    expect(() => run.apply(inputs([{ pendulum: 0, torque: 1 }]))).to.throw('takes only voltage');
  });

  it("take one of a hoist's quantities at a time, and time each out, through a snapshot too", () => {
    const run = EngineRun.start({ pendulums: [{ length: 100, hoistSpeed: 0, actuator }] });
    expect(() => run.apply(inputs([{ pendulum: 0, torque: 1, hoistSpeed: 1 }]))).to.throw('one of them at a time');
    run.apply(inputs([{ pendulum: 0, hoistSpeed: -20 }])).to(0.05);
    run.apply(inputs([{ pendulum: 0, torque: 1 }])).to(0.08);
    const restored = run.restored().to(0.5).state();
    expect(restored.pendulums[0]).to.include({ torque: 0, hoistSpeed: 0 });
    expect(restored.pendulums[0].length).to.be.closeTo(99.5, 1e-10);
    expect(restored.stateHash).to.equal(run.to(0.5).state().stateHash);
  });

  it('read an arm in rad', () => {
    const carts = [{ id: 'arm', armLength: 10, angularVelocity: 1.2, sensor: { resolution: 0.25 } }];
    const simulation = new Simulation({ control: { rate: 2 }, carts });
    simulation.step();
    expect(simulation.sample().carts).to.eql([
      { id: 'arm', angle: 0.5, angularVelocity: 1, position: 5, velocity: 10 },
    ]);
    const [state] = simulation.state().carts;
    expect(state)
      .to.include({ measuredAngle: 0.5, measuredAngularVelocity: 1 })
      .and.not.have.property('measuredPosition');
  });

  it("are written in their body's units, and in no other's", () => {
    const read = (cart) => parseScenario(JSON.stringify({ carts: [cart] })).scenario.carts[0];
    const arm = read({ ...SCENE.carts[0], actuator: { limit: '500 mV' }, sensor: { resolution: '90 deg' } });
    expect([arm.actuator.limit, arm.sensor.resolution]).to.eql([0.5, Math.PI / 2]);
    expect(() => read({ ...SCENE.carts[0], actuator: { limit: '1 N·m' } })).to.throw('it must be in V');
    expect(() => read({ mass: 1, sensor: { noise: '1 deg' } })).to.throw('it must be in cm');
    expect(() => parseScenario('pendulums: [{ actuator: { limit: 5 V } }]')).to.throw('has no motor');
  });
});

describe("a machine's samples", () => {
  it('have lengths and currents, which go out over MQTT as bare numbers too', () => {
    const pendulums = [
      { length: 80, hoistAcceleration: 0 },
      { pivotX: 200, stiffness: 25, stretch: 3 },
      { pivotX: 400 },
    ];
    const sample = new Simulation({ carts: [{ ...SCENE.carts[0], angle: 2, voltage: 8.4 }], pendulums }).sample();
    expect(sample.pendulums[0]).to.include({ length: 80, hoistSpeed: 0 });
    expect(sample.pendulums[1]).to.include({ length: 50, stretch: 3, stretchVelocity: 0 });
    expect(sample.pendulums[2]).to.have.all.keys('id', 'angle', 'angularVelocity');
    const messages = Object.fromEntries(messagesOf(sample));
    expect(messages).to.include({
      'pendulum/0/length': '80',
      'pendulum/1/stretch': '3',
      'cart/driven/angle': '2',
      'cart/driven/current': '1',
    });
    for (const channel of Object.keys(messages))
      expect(readLoopTopic('c', `c/${channel}`)).to.include({ isCommand: false });
  });

  it('are answered by a bare number on the topic of any input', () => {
    for (const [channel, command] of [
      ['pendulum/2/hoistSpeed/set', { torques: [{ pendulum: 2, hoistSpeed: 1.5 }] }],
      ['cart/arm/voltage/set', { carts: [{ cart: 'arm', voltage: 1.5 }] }],
    ]) {
      expect(readLoopTopic('c', `c/${channel}`)).to.include({ isCommand: true });
      expect(commandIn([channel, '1.5'], 7)).to.eql({ sample: 7, ...command });
    }
  });
});
