import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { base64Of, bytesOf, doublesIn } from '../../src/core/basics/containers/packed-doubles.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { expectBalanced } from '../support/whole-ledger.js';

const SCENARIO = {
  maxTime: 0,
  onCollision: 'bounce',
  carts: [{ id: 'free', mass: 2, minPosition: -40, maxPosition: 40 }, { id: 'servo' }],
  pendulums: [
    { cart: 'free', angle: 0.4 },
    { parent: 0, rodMass: 0.1 },
    { cart: 'servo', pivotX: 400 },
    { pivotX: 800, angle: -0.6 },
    { pivotX: 815, angle: 0.3, actuator: { limit: 0.2, delay: 0.05 }, sensor: { noise: 0.01 } },
  ],
};

const unpacked = (bytes) => [...doublesIn(base64Of(bytes))];
const rowsOf = ({ pendulums, carts }) => ({
  pendulums: pendulums.flatMap(({ angle, angularVelocity }) => [angle, angularVelocity]),
  carts: carts.flatMap(({ position, velocity }) => [position, velocity]),
});
/** Some are 0, so that mechanisms pass between ideal and driven. */
const inputAt = (step, index) => ((step + index) % 7 < 3 ? 0 : 0.3 * Math.sin(step + 2 * index));

async function started(scenario = SCENARIO) {
  const cluster = await virtualCluster(scenario, { instanceCount: 2 });
  await cluster.call('Start', { manual: true });
  return cluster;
}

describe('a packed step', () => {
  it('gives the bits that Step does, through collisions, with the instances flying between', async () => {
    const [plain, packed] = [await started(), await started()];
    let state, answer;
    for (let step = 0; step < 60; step++) {
      const torques = SCENARIO.pendulums.map((_, index) => inputAt(step, index));
      const [force, acceleration] = [5 * inputAt(step, 5), inputAt(step, 6)];
      ({ state } = await plain.call('StepOnce', {
        torques: torques.map((torque, pendulum) => ({ pendulum, torque })),
        carts: [
          { cart: 'free', force },
          { cart: 'servo', acceleration },
        ],
        seconds: 0.02,
      }));
      const inputs = { torques: bytesOf(torques), cartInputs: bytesOf([force, acceleration]) };
      answer = await packed.call('StepPackedOnce', { ...inputs, seconds: 0.02, withHash: true });
      expect(answer).to.include({ stateHash: state.stateHash, time: state.time, endedBy: 'target' });
      if (step % 10 === 5) for (const { call } of [plain, packed]) await call('AdvanceTime', { seconds: 0.1 });
    }
    expect(answer.collisionCount).to.equal(state.collisionCount).and.be.above(0);
    expect({ pendulums: unpacked(answer.pendulums), carts: unpacked(answer.carts) }).to.eql(rowsOf(state));
    expect(unpacked(answer.measuredPendulums)[8]).to.equal(state.pendulums[4].measuredAngle);
    expect((await packed.state()).energy).to.eql(state.energy);
  });

  it('gives the bits of events that set the same inputs', async () => {
    const scenario = { ...SCENARIO, pendulums: SCENARIO.pendulums.slice(0, 3) };
    const events = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((step) => [
      ...[0, 1, 2].map((pendulum) => ({ time: step / 8, set: { pendulum, torque: 0.1 * (step - pendulum - 0.5) } })),
      { time: step / 8, setCart: { cart: 'free', force: step - 3 } },
    ]);
    const [timed, packed] = [await started({ ...scenario, events }), await started(scenario)];
    for (let step = 0; step < 8; step++) {
      const torques = bytesOf([0, 1, 2].map((pendulum) => 0.1 * (step - pendulum - 0.5)));
      await packed.call('StepPackedOnce', { torques, cartInputs: bytesOf([step - 3, 0]), seconds: 1 / 8 });
    }
    const { state } = await timed.call('AdvanceTime', { seconds: 1 });
    expect((await packed.state()).stateHash).to.equal(state.stateHash);
  });

  it('starts some bodies afresh and leaves the others, and that replays and rewinds', async () => {
    const { call, state, exported } = await started();
    const before = await call('StepPackedOnce', { torques: bytesOf([0.1, 0, 0, 0, 5]), seconds: 0.03 });
    const resets = { pendulumResets: bytesOf([4, 1, 0, 0, -0.2, 0.5]), cartResets: bytesOf([0, 10, -5]) };
    const after = await call('StepPackedOnce', { ...resets, seconds: 0 });
    expect(after.time).to.equal(0.03);
    expect(unpacked(after.pendulums)).to.eql([-0.2, 0.5, ...unpacked(before.pendulums).slice(2, 8), 1, 0]);
    expect(unpacked(after.carts)).to.eql([10, -5, ...unpacked(before.carts).slice(2)]);

    const { stateHash } = await call('StepPackedOnce', { seconds: 0.5, withHash: true });
    const { pendulums, energy } = await state();
    expect([pendulums[0].torque, pendulums[4].torque, pendulums[4].command]).to.eql([0, 0, 0]);
    expectBalanced({ energy });
    expect(replayRunFile(await exported())).to.include({ stateHash });
    await call('Rewind', { time: 0.25 });
    expect((await call('SetTime', { time: 0.53 })).state.stateHash).to.equal(stateHash);
  });

  it('takes base64, as JSON has bytes', async () => {
    const { call, state } = await started();
    await call('StepPackedOnce', { torques: base64Of(bytesOf([0.25, 0, 0, 0, 0])) });
    expect((await state()).pendulums[0].torque).to.equal(0.25);
  });

  it('is refused whole, with the cause', async () => {
    const { refuses } = await started();
    for (const [request, code, message] of [
      [{ torques: new Uint8Array(7) }, 'INVALID_ARGUMENT', /^torques is 7 bytes; .* doubles, each of 8 bytes/],
      [{ torques: 'not base64' }, 'INVALID_ARGUMENT', /^torques is "not base64"; .*base64/],
      [{ torques: [1, 2] }, 'INVALID_ARGUMENT', /^torques is a list of 2; /],
      [{ torques: bytesOf([1]) }, 'INVALID_ARGUMENT', /^torques has 1 doubles; it must have 5/],
      [{ torques: bytesOf([1, 0, NaN, 0, 0]) }, 'INVALID_ARGUMENT', /^torques\[2\], the torque of pendulum 2, is NaN/],
      [{ cartInputs: bytesOf([0, 1e5]) }, 'INVALID_ARGUMENT', /^cartInputs\[1\], the acceleration of cart "servo"/],
      [{ pendulumResets: bytesOf([0, 0]) }, 'INVALID_ARGUMENT', /^pendulumResets is 16 bytes; .* rows of 3/],
      [{ pendulumResets: bytesOf([5, 0, 0]) }, 'NOT_FOUND', /^pendulumResets\[0\] is 5; /],
      [{ pendulumResets: bytesOf([1, 0, 0, 1, 0, 0]) }, 'INVALID_ARGUMENT', /is 1 again/],
      [{ cartResets: bytesOf([0, 41, 0]) }, 'INVALID_ARGUMENT', /is 41; it must be a number from -40 to 40 cm/],
    ])
      await refuses('StepPackedOnce', { pendulumResets: bytesOf([3, 1, 1]), ...request }, code, message);
  });
});
