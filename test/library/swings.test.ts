import { expect } from 'chai';
import { runScenario } from '../../src/library/index.js';
import { ellipticK, exactPeriodSeconds } from '../support/elliptic.js';

const OMEGA_RAD_PER_SECOND = Math.sqrt(9.81 / 0.5);

const swingsOf = async (scenario) => (await runScenario({ maxTime: 10, ...scenario })).pendulums;
const swingOf = async (pendulum, scenario = {}) => (await swingsOf({ pendulums: [pendulum], ...scenario }))[0];

function expectSwing(swing, periodSeconds, amplitudeRad, tolerance = 1e-11) {
  expect(swing.motion).to.equal('swinging');
  expect(swing.period / periodSeconds, 'period').to.be.closeTo(1, tolerance);
  expect(swing.amplitude, 'amplitude').to.be.closeTo(amplitudeRad, tolerance);
}

describe("a run's measured swings", () => {
  for (const angle of [1e-4, 0.1, -1, 2, 3.1]) {
    it(`have the elliptic integral's period at ${angle} rad`, async () => {
      expectSwing(await swingOf({ angle }), exactPeriodSeconds(angle), Math.abs(angle));
    });
  }

  for (const length of [0.001, 0.0276, 0.3, 5000]) {
    it(`have it for a rod of ${length} cm, however many swings fit in a tick`, async () => {
      const swing = await swingOf({ angle: 1, length }, { maxTime: length > 50 ? 30 : 1 });
      expectSwing(swing, exactPeriodSeconds(1, length), 1);
    });
  }

  it('have it for a heavy rod, as nearly as the manual says, though that is interpolated', async () => {
    for (const angle of [0.01, 1, 2, 3]) {
      const { period } = await swingOf({ angle, mass: 0, rodMass: 1 });
      expect(period).to.be.closeTo(exactPeriodSeconds(angle, (50 * 2) / 3), 1e-5);
    }
  });

  it('need only one period from a release, which may end between ticks', async () => {
    const period = exactPeriodSeconds(1);
    expectSwing(await swingOf({ angle: 1 }, { maxTime: period + 0.001 }), period, 1);
    expect(await swingOf({ angle: 1 }, { maxTime: period - 0.001 })).to.include({ motion: 'no-whole-swing' });
  });

  it('do not take a blow to a resting bob for the end of a swing', async () => {
    const events = [{ time: 0.005, push: { pendulum: 0, angularVelocity: 1 } }];
    expect(await swingOf({}, { maxTime: 1.5, events })).to.include({ motion: 'no-whole-swing' });
    const amplitude = 2 * Math.asin(1 / (2 * OMEGA_RAD_PER_SECOND));
    expectSwing(await swingOf({}, { maxTime: 2, events }), exactPeriodSeconds(amplitude), amplitude);
  });

  it('are exact for bobs that rest between blows, wherever the run ends', async () => {
    for (let maxTime = 4; maxTime <= 12; maxTime++) {
      const swings = await swingsOf({ maxTime, pendulums: [{ angle: -Math.PI / 6 }, { pivotX: 4 }] });
      for (const swing of swings) expectSwing(swing, exactPeriodSeconds(Math.PI / 6), Math.PI / 12, 1e-9);
    }
  });

  it('are those of the latest cycle, after a change', async () => {
    const events = [{ time: 3.21, set: { pendulum: 0, length: 20, angle: 0.5, angularVelocity: 0 } }];
    expectSwing(await swingOf({ angle: 1 }, { events }), exactPeriodSeconds(0.5, 20), 0.5);
  });

  it('miss no reversal in the first tick after an event has made a pendulum quick', async () => {
    const events = [{ time: 0.5, set: { pendulum: 0, length: 0.01 } }];
    const { pendulums } = await runScenario(
      { maxTime: 0.6, pendulums: [{ angle: 0.5 }], events },
      { everySwing: true },
    );
    const [first, ...later] = pendulums[0].swings;
    // The first swing ends at the second reversal after the event.
    expect(first.period).to.be.within(0.5, 0.5 + later[0].period);
    for (const { period, amplitude } of later) expect(period).to.be.closeTo(exactPeriodSeconds(amplitude, 0.01), 1e-11);
  });

  it('turn at the instant of an impact', async () => {
    const obstacles = [{ vertices: [-10, 40].map((y) => ({ x: -2, y })) }];
    for (const maxTime of [9.7, 10]) {
      expectSwing(await swingOf({ angle: 0.8 }, { obstacles, maxTime }), exactPeriodSeconds(0.8) / 2, 0.4, 1e-9);
    }
  });

  it("include the wait of a ball in Newton's cradle", async () => {
    const pendulums = [{ angle: -0.5 }, { pivotX: 4 }, { pivotX: 8 }];
    for (const maxTime of [9, 9.4, 9.8, 10.2]) {
      const [first, middle, last] = await swingsOf({ maxTime, onCollision: 'bounce', pendulums });
      for (const swing of [first, last]) expectSwing(swing, exactPeriodSeconds(0.5), 0.25, 1e-8);
      expect(middle.motion).to.equal('at-rest');
    }
  });

  it('follow bobs that lean on each other', async () => {
    const pendulums = [0.3, -0.3].map((torque, id) => ({ pivotX: 4 * id, angle: 0.4, torque }));
    for (const swing of await swingsOf({ onCollision: 'bounce', pendulums })) {
      expectSwing(swing, exactPeriodSeconds(0.4), 0.4, 1e-6);
    }
  });

  it("do not span a stop-and-reset's return", async () => {
    const pendulums = [{ angle: -0.5 }, { pivotX: 20 }, { pivotX: 500, length: 2, angle: 1 }];
    const [striker, , short] = await swingsOf({ maxTime: 1.6, onCollision: 'stop-and-reset', pendulums });
    expect(striker.motion).to.equal('no-whole-swing');
    expectSwing(short, exactPeriodSeconds(1, 2), 1);
  });

  for (const angularVelocity of [10, -10, 2000]) {
    it(`give the time of a turn, and no amplitude, at ${angularVelocity} rad/s`, async () => {
      const modulus = (2 * OMEGA_RAD_PER_SECOND) / Math.abs(angularVelocity);
      const swing = await swingOf({ angularVelocity }, { maxTime: 3 });
      expect(swing).to.include({ motion: 'rotating' }).and.not.have.property('amplitude');
      expect(swing.period).to.be.closeTo((2 * modulus * ellipticK(modulus)) / OMEGA_RAD_PER_SECOND, 1e-11);
    });
  }

  const withoutPeriod = {
    'a hanging bob': [{}, 10, 'at-rest'],
    'a swing that has died away': [{ angle: 1, damping: 2 }, 60, 'at-rest'],
    'an overdamped bob': [{ angle: 1, damping: 100 }, 10, 'no-whole-swing'],
    'a run that ends as the bob turns': [{ angle: 1 }, exactPeriodSeconds(1) / 2, 'no-whole-swing'],
    'less than a turn': [{ angularVelocity: 10 }, 0.3, 'no-whole-swing'],
  };
  for (const [name, [pendulum, maxTime, motion]] of Object.entries(withoutPeriod)) {
    it(`say "${motion}" of ${name}`, async () => {
      expect(await swingOf(pendulum, { maxTime }))
        .to.include({ motion })
        .and.not.have.any.keys('period', 'amplitude');
    });
  }
});
