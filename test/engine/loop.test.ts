import { expect } from 'chai';
import { gaussianAt, logarithmOf, noiseKeyOf } from '../../src/core/basics/keyed-random.js';
import { commandOfAnswer } from '../../src/core/engine/commands.js';
import { Simulation } from '../../src/library/index.js';
import { instantOfSample, latestSampleAt } from '../../src/core/model/control-loop-types.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { EngineRun } from '../support/engine.js';
import { seededRandom } from '../support/random.js';

const torque = (value, pendulum = 0) => ({ torques: [{ pendulum, torque: value }] });
const simulationOf = (pendulum, more = {}) =>
  new Simulation({ maxTime: 0, pendulums: [{ angle: 0.3, ...pendulum }], ...more });
const first = (simulation) => simulation.state().pendulums[0];
const setAt = (time, value) => ({ time, set: { pendulum: 0, torque: value } });

function hashAt(seconds, events) {
  const simulation = simulationOf({}, { events });
  simulation.advance(seconds);
  return simulation.state().stateHash;
}

describe('an actuator', () => {
  it('clips a command, and lets it act after the delay, as an event at that instant would', () => {
    const simulation = simulationOf({ actuator: { limit: 2, delay: 0.025 } });
    simulation.step({ ...torque(5), seconds: 0.02 });
    expect(first(simulation)).to.include({ torque: 0, command: 5, isClipped: true });
    simulation.step({ ...torque(-1), seconds: 0.98 });
    expect(first(simulation)).to.include({ torque: -1, command: -1, isClipped: false });
    expect(simulation.state().stateHash).to.equal(hashAt(1, [setAt(0.025, 2), setAt(0.045, -1)]));
  });

  it('lets a command that is not renewed fall to 0, with a warning', () => {
    const simulation = simulationOf({ actuator: { timeout: 0.1 } });
    simulation.step({ ...torque(1), seconds: 1 });
    expect(first(simulation)).to.include({ torque: 0, command: 0 });
    expect(simulation.state().warnings).to.deep.equal([
      "pendulum 0 had no new command within its actuator's timeout, first at 0.1 s, and its command fell to 0",
    ]);
    expect(simulation.state().stateHash).to.equal(hashAt(1, [setAt(0, 1), setAt(0.1, 0)]));
  });

  it('takes a renewal at the very timeout as in time', () => {
    const simulation = simulationOf({ actuator: { timeout: 0.01 } });
    for (let step = 0; step < 10; step++) simulation.step({ ...torque(1), seconds: 0.01 });
    simulation.step({ ...torque(1), seconds: 0.005 });
    expect([first(simulation).torque, simulation.state().warnings]).to.deep.equal([1, []]);
  });

  it('is passed by by events', () => {
    const simulation = simulationOf({ actuator: { limit: 1, timeout: 0.1 } }, { events: [setAt(0, 3)] });
    simulation.advance(1);
    expect(first(simulation)).to.include({ torque: 3, command: 0 });
  });

  it("drives a cart's force, and a servo's velocity", () => {
    const actuator = { limit: 2, delay: 0.5, timeout: 1 };
    const simulation = new Simulation({ carts: [{ mass: 4, actuator }, { actuator }] });
    const carts = [
      { cart: 'cart-0', force: 9 },
      { cart: 'cart-1', velocity: -9 },
    ];
    simulation.step({ carts, seconds: 2 });
    const [pushed, servo] = simulation.state().carts;
    expect(pushed.velocity).to.be.closeTo(50, 1e-10);
    expect(pushed.position).to.be.closeTo(50, 1e-10);
    expect(servo.velocity).to.equal(0);
    expect(servo.position).to.be.closeTo(-2, 1e-10);
  });

  it('goes with its body, and comes with one that is added', () => {
    const events = [
      { time: 0.01, removePendulum: { pendulum: 0 } },
      { time: 0.02, addPendulum: { id: 0, sensor: { resolution: 1 }, angle: 0.6 } },
    ];
    const simulation = simulationOf({ actuator: { delay: 0.05 }, sensor: {} }, { events });
    simulation.step({ ...torque(1), seconds: 0.1 });
    expect(first(simulation)).to.include({ torque: 0, measuredAngle: 1 }).and.not.have.property('command');
  });
});

describe('a sensor', () => {
  it('rounds, delays and differences the true angle, and leaves the motion alone', () => {
    const control = { rate: 90 };
    const measured = simulationOf({ sensor: { resolution: 0.0015, delay: 2 / 90 } }, { control });
    const exact = simulationOf({}, { control });
    const readings = [];
    for (let sample = 0; sample < 90; sample++) {
      readings.push(Math.round(first(exact).angle / 0.0015) * 0.0015 + 0);
      const [now, before] = [2, 3].map((lag) => readings[Math.max(0, sample - lag)]);
      expect(measured.sample()).to.deep.include({
        sample,
        pendulums: [{ id: 0, angle: now, angularVelocity: (now - before) * 90 }],
      });
      for (const simulation of [measured, exact]) simulation.step();
    }
    expect(measured.state()).to.include({ time: 1, sample: 90, stateHash: hashAt(1, []) });
  });

  it('has noise that depends on the seed, the body and the sample alone', () => {
    const noiseOf = (seed, ids, steps) => {
      const pendulums = ids.map((id) => ({ id, pivotX: 100 * id }));
      const simulation = new Simulation({ seed, defaults: { sensor: { noise: 0.1 } }, pendulums });
      for (let step = 0; step < steps; step++) simulation.advance(0.5 / steps);
      return simulation.sample().pendulums.at(-1).angle;
    };
    expect(noiseOf(1, [3], 1)).to.equal(noiseOf(1, [0, 3], 4));
    expect(new Set([noiseOf(1, [3], 1), noiseOf(2, [3], 1), noiseOf(1, [2], 1)]).size).to.equal(3);
  });

  it('has noise that is Gaussian, white, and independent between bodies and seeds', () => {
    const count = 200_000;
    const seriesOf = (seed, id) =>
      Array.from({ length: count }, (_, sample) => gaussianAt(noiseKeyOf(seed, id), sample));
    const noise = seriesOf(0, 0);
    const meanOf = (term) => noise.reduce((sum, value, index) => sum + term(value, index), 0) / count;
    // Four standard errors.
    const bound = 4 / Math.sqrt(count);
    expect(meanOf((x) => x)).to.be.closeTo(0, bound);
    expect(meanOf((x) => x ** 2)).to.be.closeTo(1, Math.SQRT2 * bound);
    expect(meanOf((x) => x ** 4)).to.be.closeTo(3, Math.sqrt(96) * bound);
    for (const other of [noise.toSpliced(0, 1).concat(0), seriesOf(0, 1), seriesOf(1, 0), seriesOf(0, 'cart')])
      expect(meanOf((x, index) => x * other[index])).to.be.closeTo(0, bound);
    for (const fraction of [1e-19, 1e-3, 0.5, 0.7, 0.71, 0.999])
      expect(logarithmOf(fraction) / Math.log(fraction)).to.be.closeTo(1, 1e-15);
  });
});

describe('the loop', () => {
  it('finds each sample at its own instant, at any rate and however late', () => {
    const random = seededRandom(1);
    for (let trial = 0; trial < 10_000; trial++) {
      const rate = random.pick([60, 90, 1024, 10_000, random.between(0.01, 10_000)]);
      const sample = 1 + random.below(Math.ceil(rate * 1e6));
      const { tick, thirds } = instantOfSample(sample, rate);
      expect(latestSampleAt({ tick, thirds }, rate)).to.equal(sample);
      expect(latestSampleAt({ tick, thirds: thirds - 0.5 }, rate)).to.equal(sample - 1);
    }
  });

  it('in lockstep, waits at each sample for a command that names it, which acts at once', () => {
    const simulation = simulationOf({}, { control: { rate: 100, lockstep: true } });
    expect(() => simulation.advance(1)).to.throw('time waits for a command that names sample 0');
    simulation.command({ sample: 0, ...torque(1) });
    expect(first(simulation).torque).to.equal(1);
    expect(() => simulation.command({ sample: 0, ...torque(2) })).to.throw('has been answered already');
    simulation.advance(1);
    expect(simulation.state()).to.include({ time: 0.01, sample: 1 });
    expect(() => simulation.command({ sample: 2 })).to.throw('sample is 2, which has not been taken yet');
  });

  it('otherwise lets a command act at the first sample after it arrives, late or not', () => {
    const simulation = simulationOf({}, { control: { rate: 100 } });
    simulation.advance(0.035);
    simulation.command({ sample: 1, ...torque(7) });
    simulation.command({ sample: 2, ...torque(1) });
    expect(() => simulation.command({ sample: 1, ...torque(9) })).to.throw('sample 2 has been answered already');
    simulation.advance(1.965);
    expect(() => simulation.command({ sample: 3, ...torque(9) })).to.throw('more than 1 s old');
    expect(simulation.state().stateHash).to.equal(hashAt(2, [setAt(0.04, 1)]));
  });

  for (const [command, message] of [
    [torque(NaN), /torques\[0\].torque is NaN/],
    [torque('1'), /torques\[0\].torque is "1"/],
    [{ torques: [{ pendulum: 0, torque: 1 }, ...torque(1, 9).torques] }, /torques\[1\].pendulum is 9/],
    [{ ...torque(1), carts: [{ cart: 'none', force: 1 }] }, /carts\[0\].cart is "none"/],
  ]) {
    it(`changes nothing for a command of which it says ${message}`, () => {
      const simulation = simulationOf({ actuator: { limit: 1 } }, { control: { lockstep: true } });
      const before = simulation.state();
      expect(() => simulation.command({ sample: 0, ...command })).to.throw(message);
      expect(simulation.state()).to.deep.equal(before);
      simulation.command({ sample: 0 });
    });
  }

  it('refuses a delay that is not a whole number of samples, or too many', () => {
    expect(() => simulationOf({ sensor: { delay: 0.01 } })).to.throw(
      'the sensor.delay of pendulum 0 is 0.01 s, which is 0.6 samples at a control.rate of 60; it must be a whole number',
    );
    expect(() => simulationOf({ actuator: { delay: 20 } })).to.throw('it must be at most 1000');
  });

  it('is read from a file with units', () => {
    const { scenario } = parseScenario(`
control: { rate: 1 kHz, lockstep: true }
carts: [{ mass: 1, actuator: { limit: 20 N, delay: 20 ms }, sensor: { resolution: 1 mm } }]
pendulums: [{ cart: cart-0, sensor: { noise: 180 deg } }]`);
    expect(scenario.control).to.deep.equal({ rate: 1000, lockstep: true });
    expect(scenario.carts[0]).to.deep.include({ actuator: { limit: 20, delay: 0.02 }, sensor: { resolution: 0.1 } });
    expect(scenario.pendulums[0].sensor).to.deep.equal({ noise: Math.PI });
  });

  for (const lockstep of [true, false]) {
    it(`gives one state however it is sliced and restored${lockstep ? ', in lockstep' : ''}`, () => {
      const scenario = {
        seed: 5,
        onCollision: 'stop-and-reset',
        control: { rate: 70, lockstep },
        defaults: { actuator: { limit: 1, delay: 0.02, timeout: 1 / 70 }, sensor: { noise: 0.01, delay: 3 / 70 } },
        carts: [{ mass: 1, sensor: { noise: 0.1 } }],
        pendulums: [{ angle: -0.6 }, { pivotX: 12, cart: 'cart-0' }],
      };
      const stateOf = (random?) => {
        let run = EngineRun.start(scenario);
        for (let sample = 0; sample < 140; sample++) {
          const { pendulums, carts } = run.simulation.loop.sample();
          const torques = pendulums.map(({ id, angularVelocity }) => ({ pendulum: id, torque: 0.1 * angularVelocity }));
          if (random?.() < 0.2) run = run.restored();
          const inputs = {
            torques: sample % 9 < 6 ? torques : [],
            carts: [{ cart: 'cart-0', force: -carts[0].position }],
          };
          run.apply(commandOfAnswer(sample, inputs));
          if (random) run = run.to((sample + random()) / 70).restored();
          run.to((sample + 1) / 70);
        }
        return run.state();
      };
      const whole = stateOf();
      expect(whole.collisionCount).to.be.above(0);
      expect(whole.warnings.join()).to.include('timeout');
      expect(stateOf(seededRandom(1))).to.deep.equal(whole);
    });
  }
});
