import { expect } from 'chai';
import { fit } from '../../src/library/fit.js';
import { runScenario } from '../../src/lab/runs/run-scenario.js';
import { exactPeriodSeconds } from '../support/elliptic.js';

const swingOf = async (scenario) =>
  (await runScenario({ maxTime: 12, onCollision: 'bounce', ...scenario })).pendulums[0];
/** `exactPeriodSeconds` is that of 50 cm. */
const periodOf = (amplitude, lengthCm) => exactPeriodSeconds(amplitude) * Math.sqrt(lengthCm / 50);
const GALILEO = { pendulums: [{ length: 100, angle: -0.5, string: true }], pegs: [{ id: 'nail', x: 0, y: 40 }] };
const CLOCK = {
  parameters: { gain: 0.3 },
  pendulums: [{ angle: 0.05 }],
  forces: [{ pendulum: 0, torque: 'gain * (1 - (angle / 0.1)^2) * angularVelocity' }],
};

describe("a machine's swing", () => {
  it('is half of each pendulum about a peg', async () => {
    const far = Math.acos(1 - (100 * (1 - Math.cos(0.5))) / 40);
    const { period, amplitude } = await swingOf(GALILEO);
    expect(period).to.be.closeTo((periodOf(0.5, 100) + periodOf(far, 40)) / 2, 1e-9);
    expect(amplitude).to.be.closeTo((0.5 + far) / 2, 1e-9);
  });

  it('is halved by a limit at the bottom', async () => {
    const { period, amplitude } = await swingOf({ pendulums: [{ angle: 0.8, minAngle: 0 }] });
    expect(period).to.be.closeTo(exactPeriodSeconds(0.8) / 2, 1e-8);
    expect(amplitude).to.be.closeTo(0.4, 1e-8);
  });

  it('is that which a snap leaves', async () => {
    // It falls straight down from the pivot's height, and keeps only its speed across the string.
    const { period, amplitude } = await swingOf({ pendulums: [{ angle: Math.PI / 2, string: true, stretch: -20 }] });
    const expected = Math.acos(0.8 - 0.8 * 0.6 ** 2);
    expect(amplitude).to.be.closeTo(expected, 1e-9);
    expect(period).to.be.closeTo(exactPeriodSeconds(expected), 1e-9);
  });

  it("is a clock's limit cycle, after a first swing that was smaller", async () => {
    const { motion, amplitude, firstSwing } = await swingOf({ ...CLOCK, maxTime: 20 });
    expect(motion).to.equal('swinging');
    expect(amplitude).to.be.closeTo(0.2, 1e-3);
    expect(firstSwing.amplitude).to.be.below(0.1);
  });

  it('beats under a formula of the time', async () => {
    const forces = [{ pendulum: 0, torque: '0.1 * sin(4 * t)' }];
    expect((await swingOf({ maxTime: 40, pendulums: [{ angle: 0.1 }], forces })).motion).to.equal('irregular');
  });

  it('grows as a crane hoists, by the power −3/4 of the length', async () => {
    const { motion, amplitude } = await swingOf({
      maxTime: 60,
      pendulums: [{ length: 400, angle: 0.05, hoistSpeed: -5 }],
    });
    expect(motion).to.equal('swinging');
    expect(amplitude).to.be.within(0.05 * (400 / 115) ** 0.75, 0.05 * 4 ** 0.75);
  });

  it("repeats after two of a pump's cycles", async () => {
    const pendulums = [{ angle: 0.5, damping: 0.5, pump: 5, pumpFrequency: 1.4 }];
    expect(await swingOf({ maxTime: 80, pendulums })).to.include({ motion: 'swinging', repeatCycles: 2 });
  });

  it('is not at rest while its bob bounces', async () => {
    expect((await swingOf({ maxTime: 2, pendulums: [{ stiffness: 25 }] })).motion).to.equal('no-whole-swing');
    expect((await swingOf({ maxTime: 2, pendulums: [{ string: true }] })).motion).to.equal('at-rest');
  });
});

describe('the fit of a machine', () => {
  async function recordingOf(scenario, column = 'angle', unit = 'rad') {
    const lines = [`t (s),${column} (${unit})`];
    const onSample = ({ time, pendulums }) => lines.push(`${time},${pendulums[0][column]}`);
    await runScenario({ ...scenario, maxTime: 5 }, { samplers: [{ rate: 30, onSample }] });
    return lines.join('\n');
  }

  it('finds a parameter, from the start of a swing that grows', async () => {
    const scenario = { ...CLOCK, parameters: { gain: 0.1 } };
    const { parameters, startTime, ...found } = await fit(await recordingOf(CLOCK), { scenario, free: ['gain'] });
    expect(parameters.gain.value).to.be.closeTo(0.3, 1e-6);
    expect([startTime, found.scenario.parameters.gain]).to.eql([0, parameters.gain.value]);
  });

  it("finds a motor's constant from an arm's encoder, with the pendulum's or alone", async () => {
    const rig = (torqueConstant) => ({
      maxTime: 2,
      carts: [{ id: 'arm', armLength: 8.5, inertia: 0.00023, voltage: 1, motor: { resistance: 8.4, torqueConstant } }],
      pendulums: [{ cart: 'arm', length: 12.9, mass: 0, rodMass: 0.024, angle: 0.3 }],
    });
    const lines = ['t (s),pole (rad),base (rad)'];
    const onSample = ({ time, pendulums, carts }) => lines.push(`${time},${pendulums[0].angle},${carts[0].angle + 1}`);
    await runScenario(rig(0.042), { samplers: [{ rate: 50, onSample }] });
    const options = { scenario: rig(0.03), free: ['cart.motor.torqueConstant'], arms: ['arm'] };
    for (const angle of [['pole', 'base'], 'base']) {
      const { parameters, columns } = await fit(lines.join('\n'), { ...options, angle });
      expect(parameters['cart.motor.torqueConstant'].value).to.be.closeTo(0.042, 1e-7);
      expect(columns.at(-1)).to.include({ arm: 'arm' });
    }
  });

  it("finds a peg's place", async () => {
    const scenario = { ...GALILEO, pegs: [{ id: 'nail', x: 0, y: 50 }] };
    const { parameters } = await fit(await recordingOf(GALILEO), { scenario, free: ['peg.nail.y'] });
    expect(parameters['peg.nail.y'].value).to.be.closeTo(40, 1e-4);
  });

  it("finds a spring's stiffness, and how far it is stretched at the start", async () => {
    const recording = await recordingOf({ pendulums: [{ angle: 0.3, stiffness: 80, stretch: 15 }] }, 'x', 'cm');
    const scenario = { pendulums: [{ stiffness: 75, stretch: 14 }] };
    const { parameters } = await fit(recording, { scenario, free: ['stiffness'] });
    expect(parameters.stiffness.value).to.be.closeTo(80, 1e-3);
    expect(parameters.stretch.value).to.be.closeTo(15, 1e-3);
  });
});
