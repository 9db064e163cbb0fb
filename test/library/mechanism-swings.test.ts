import { expect } from 'chai';
import { runScenario } from '../../src/library/index.js';

const swingsOf = async (scenario) => (await runScenario({ onCollision: 'bounce', maxTime: 5, ...scenario })).pendulums;

describe("a mechanism's measured swing", () => {
  // Such a rod swings as a point mass does at two thirds of its length.
  const rod = { length: 75, mass: 0, rodMass: 1 };

  for (const start of [{ angle: 1e-3 }, { angle: 2 }, { angularVelocity: 12 }]) {
    for (const maxTime of [2.001, 5]) {
      it(`is that of the equivalent simple pendulum, from ${JSON.stringify(start)} for ${maxTime} s`, async () => {
        const pendulums = [start, { ...rod, ...start, pivotX: 500 }];
        const [simple, heavy] = await swingsOf({ pendulums, maxTime });
        expect(heavy.motion).to.equal(simple.motion);
        for (const field of ['period', 'amplitude'])
          expect(heavy[field] ?? 0).to.be.closeTo(simple[field] ?? 0, 1e-11 * (simple[field] ?? 0));
      });
    }
  }

  it('has the free period of a linear swing under dry friction, which loses a fixed angle each time', async () => {
    const [{ period, amplitude }] = await swingsOf({ maxTime: 1.5, pendulums: [{ angle: 1e-5, friction: 4.905e-7 }] });
    expect(period).to.be.closeTo(2 * Math.PI * Math.sqrt(0.5 / 9.81), 1e-10);
    expect(amplitude).to.be.closeTo(1e-5 - 3e-7, 1e-15);
  });

  it('follows a drive, which depends on the time', async () => {
    const driven = { damping: 4, driveTorque: 0.2, driveFrequency: 0.7 };
    const [{ period }] = await swingsOf({ maxTime: 20, pendulums: [driven] });
    expect(period).to.be.closeTo(1 / 0.7, 1e-11);
  });

  it("turns round at its cart's impact on an end stop", async () => {
    const carts = [{ id: 'c', mass: 1, velocity: 70, minPosition: -10, maxPosition: 10 }];
    const pendulums = [{ cart: 'c', mass: 1e-6, gravity: 0, length: 1e4, angularVelocity: -0.007 }];
    const [{ period }] = await swingsOf({ carts, pendulums, maxTime: 1.1 });
    expect(period).to.be.closeTo(40 / 70, 1e-5);
  });
});
