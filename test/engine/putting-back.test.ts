import { expect } from 'chai';
import { virtualCluster } from '../support/virtual-cluster.js';
import { EngineRun } from '../support/engine.js';

const sensor = { delay: 0.05 };
const control = { rate: 100 };
const torque = (value) => ({ type: 'set-inputs', carts: [], torques: [{ pendulum: 0, torque: value }] });

/** It meets a wall at the bottom of its swing, and a cart goes back with it. */
function againstAWall(pendulum) {
  const run = EngineRun.start({
    control,
    onCollision: 'stop-and-reset',
    pendulums: [{ angle: 0.5, ...pendulum }],
    carts: [{ id: 'c', mass: 1, velocity: 10, sensor }],
    obstacles: [{ vertices: [-1000, 1000].map((y) => ({ x: -5, y })) }],
  });
  const untilReset = (eachSample = () => undefined) => {
    let sample = 0;
    while (run.stops.length === 0 && sample < 100) {
      eachSample();
      run.to(++sample / 100);
    }
    expect(run.stops).to.have.length(1);
    return sample;
  };
  return { run, untilReset };
}

describe('under stop-and-reset', () => {
  it('a sensor with a delay starts afresh', () => {
    const { run, untilReset } = againstAWall({ sensor });
    const first = untilReset();
    for (let sample = first; sample < first + 5; sample++) {
      const { pendulums, carts } = run
        .to(sample / 100)
        .restored()
        .state();
      expect(pendulums[0]).to.include({ measuredAngle: 0.5, measuredAngularVelocity: 0 });
      expect(carts[0]).to.include({ measuredPosition: 0, measuredVelocity: 0 });
    }
    for (let sample = first + 5; sample < first + 10; sample++)
      expect(run.to(sample / 100).state().pendulums[0].measuredAngularVelocity).to.be.within(-0.6, 0);
  });

  it('an actuator drops the commands that are in its delay, and lets go', () => {
    const { run, untilReset } = againstAWall({ actuator: { delay: 0.05 } });
    const first = untilReset(() => void run.apply(torque(-0.1)));
    for (let sample = first; sample < first + 7; sample++)
      expect(run.to(sample / 100).state().pendulums[0]).to.include({ torque: 0, command: 0 });
  });

  for (const actuator of [undefined, { delay: 0.05 }]) {
    it(`an input that has arrived is held, ${actuator ? 'with' : 'without'} an actuator`, () => {
      const { run, untilReset } = againstAWall({ actuator });
      run.apply(torque(-0.1));
      untilReset();
      expect(run.state().pendulums[0].torque).to.equal(-0.1);
    });
  }
});

describe('instruments start afresh', () => {
  const instruments = { sensor, actuator: { delay: 0.05 } };
  const pendulum = { id: 0, angle: 0.5, ...instruments };
  const cart = { id: 'c', mass: 1, velocity: 10, ...instruments };
  const edits = { pendulums: [{ id: 0, angle: 0.25 }], carts: [{ id: 'c', position: 7 }] };
  const again = [
    { removePendulum: { pendulum: 0 } },
    { addPendulum: { ...pendulum, angle: 0.25 } },
    { removeCart: { cart: 'c' } },
    { addCart: { ...cart, position: 7 } },
  ];
  const ways = {
    UpdateScenario: edits,
    AddEvents: { events: again },
    ConfigurePendulum: { pendulum: { ...pendulum, angle: 0.25 } },
  };
  for (const [method, request] of Object.entries(ways)) {
    it(`when ${method} puts their body back`, async () => {
      const { call } = await virtualCluster({ maxTime: 0, control, pendulums: [pendulum], carts: [cart] });
      await call('Start', { manual: true });
      await call('SetTime', { time: 0.4 });
      await call('StepOnce', { torques: [{ pendulum: 0, torque: 1 }], carts: [{ cart: 'c', force: 1 }] });
      await call(method, request);
      const { pendulums, carts } = (await call('SetTime', { time: 0.46 })).state;
      expect(pendulums[0]).to.include({ torque: 0, measuredAngularVelocity: 0 });
      expect(pendulums[0].measuredAngle).to.be.closeTo(0.25, 1e-3);
      if (method === 'ConfigurePendulum') return;
      expect(carts[0]).to.include({ command: 0, measuredVelocity: 0 });
      expect(carts[0].measuredPosition).to.be.closeTo(7, 0.11);
    });
  }
});
