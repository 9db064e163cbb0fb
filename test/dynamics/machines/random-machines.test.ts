import { expect } from 'chai';
import { heldJoulesOf } from '../../../src/core/model/energy-terms.js';
import { EngineRun } from '../../support/engine.js';
import { flyOnInstances } from '../../support/on-instances.js';
import { randomMachine } from '../../support/random-machines.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const SEEDS = Array.from({ length: Number(process.env.MACHINE_SEEDS ?? 16) }, (_, seed) => seed);
/** In these, damping keeps a string hovering at its length, and strings of unlike restitutions snap each other. */
const HARD_SEEDS = [12, 66, 77];
const END_TICK = 130;
/** Between ticks. */
const LOOKS = Array.from({ length: 40 }, (_, look) => 0.0537 * (look + 1));

function expectWithinBounds({ pendulums }) {
  for (const { angle, parent, minAngle = -Infinity, maxAngle = Infinity, ...rod } of pendulums) {
    expect(angle - (pendulums[parent]?.angle ?? 0)).to.be.within(minAngle - 1e-10, maxAngle + 1e-10);
    if (rod.string) expect(rod.tension).to.be.at.least(-1e-10);
    if (rod.string && !rod.stiffness) expect(rod.stretch).to.be.at.most(1e-10);
  }
}

/** kg·cm²/s about the axis, from the reported state alone. */
function angularMomentumOf({ carts: [arm], pendulums }, { armLength, inertia }) {
  const speedsX = [];
  let momentum = 1e4 * inertia * arm.angularVelocity;
  for (const { id, parent, x, angle, angularVelocity, length, mass, ...rest } of pendulums) {
    const { stretch = 0, stretchVelocity = 0, massOffset = 0, rodMass = 0, inertia: own = 0 } = rest;
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    speedsX[id] = (speedsX[parent] ?? 0) + stretchVelocity * sin + (length + stretch) * angularVelocity * cos;
    const ofPoint = (backCm) =>
      armLength * (armLength * arm.angularVelocity + speedsX[id] - backCm * angularVelocity * cos) +
      (x - backCm * sin) ** 2 * arm.angularVelocity;
    // Simpson's rule is exact for the rod.
    momentum += mass * ofPoint(massOffset) + (rodMass * (ofPoint(0) + 4 * ofPoint(length / 2) + ofPoint(length))) / 6;
    momentum += 1e4 * own * sin * sin * arm.angularVelocity;
  }
  return momentum;
}

describe('seeded random machines', () => {
  it('keep their energy when they are ideal', () => {
    for (const seed of SEEDS) {
      const run = EngineRun.start(randomMachine(seed, { isIdeal: true }));
      for (const seconds of LOOKS) {
        const state = run.to(seconds).state();
        const { initial, correction } = state.energy;
        expect(heldJoulesOf(state.energy), `seed ${seed}`).to.be.closeTo(initial + correction, 1e-9);
        expectWithinBounds(state);
      }
    }
  });

  it("keep a free arm's angular momentum, through snaps and impacts", () => {
    for (const seed of SEEDS) {
      const arm = { id: 'carrier', armLength: 20, inertia: 0.05, angularVelocity: 1 };
      const pendulums = randomMachine(seed, { isIdeal: true }).pendulums.map((pendulum) => ({
        ...pendulum,
        ...(pendulum.parent === undefined && { cart: 'carrier' }),
        ...(pendulum.snapRestitution && { snapRestitution: 0.5 }),
      }));
      const run = EngineRun.start({ onCollision: 'bounce', restitution: 0.8, carts: [arm], pendulums });
      const momentum = angularMomentumOf(run.state(), arm);
      expect(angularMomentumOf(run.to(1.5).state(), arm), `seed ${seed}`).to.be.closeTo(momentum, 1e-7);
    }
  });

  it('balance their ledger, keep within their bounds, and have one hash however they are sliced, restored or placed', () => {
    for (const seed of [...SEEDS, ...HARD_SEEDS]) {
      const scenario = randomMachine(seed, { isIdeal: false });
      let sliced = EngineRun.start(scenario);
      LOOKS.forEach((seconds, look) => {
        const state = sliced.to(seconds).state();
        expectBalanced(state);
        expectWithinBounds(state);
        if (look % 8 === 0) sliced = sliced.restored();
      });
      const [whole, placed] = [EngineRun.start(scenario), EngineRun.start(scenario)];
      const end = { tick: END_TICK, thirds: 0 };
      expect(flyOnInstances(placed, END_TICK).usedCount, `seed ${seed}`).to.be.above(0);
      expect(sliced.to(end).state(), `seed ${seed}`).to.deep.equal(whole.to(end).state());
      expect(placed.state(), `seed ${seed}`).to.deep.equal(whole.state());
    }
  });
});
