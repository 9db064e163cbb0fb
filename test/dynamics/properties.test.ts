// SEEDS=FIRST-LAST runs other mechanisms, or just one again.
import { expect } from 'chai';
import { EngineRun } from '../support/engine.js';
import { coordinatesOf, energyOf, firstContactSeconds, leastGapCm, momentumOf } from '../support/lagrange.js';
import { onFreeCart, randomMechanism } from '../support/random-mechanisms.js';
import { seededRandom } from '../support/random.js';

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.SEEDS ?? '0-29').split('-').map(Number);
const SEEDS = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);
const SECONDS = 3;
const GAINS = ['initial', 'torqueWork', 'driveWork', 'forceWork', 'servoWork', 'eventWork', 'correction'];
const LOSSES = ['dampingLoss', 'dragLoss', 'frictionLoss', 'impactLoss', 'restingLoss'];

const sumOf = (energy, terms) => terms.reduce((sum, term) => sum + energy[term], 0);

/** Runs every seed whose bobs start apart, and fails with all that have a fault, or if nothing ever collided. */
function forEveryMechanism(sceneOf, faultOf) {
  let collisionCount = 0;
  const faults = SEEDS.flatMap((seed) => {
    const scene = sceneOf(seed);
    const { scenario } = EngineRun.start({ ...scene, onCollision: 'pass-through' }).simulation;
    if (leastGapCm(scenario, coordinatesOf(scenario)) < 0.1) return [];
    const run = EngineRun.start(scene);
    try {
      const fault = faultOf(run, scenario, scene);
      collisionCount += run.collisions.length;
      return fault ? `seed ${seed}: ${fault}` : [];
    } catch (error) {
      return `seed ${seed}: ${error.message}`;
    }
  });
  expect(faults).to.deep.equal([]);
  expect(collisionCount).to.be.above(0);
}

/** The first fault in states that are looked at three times a tick. */
function firstFault(run, faultIn) {
  for (let look = 0; look <= 180 * SECONDS; look++) {
    const fault = faultIn(run.to(look / 180).state());
    if (fault) return `${fault} at ${look / 180} s`;
  }
  return undefined;
}

const ideal = (seed) => randomMechanism(seed, { isIdeal: true });
const rough = (seed) => randomMechanism(seed, { isIdeal: false });

describe('seeded random mechanisms', () => {
  it('keep their energy when ideal, through impacts and end stops', () => {
    forEveryMechanism(ideal, (run, scenario) => {
      const initial = energyOf(scenario, coordinatesOf(run.state()));
      return firstFault(run, (state) => {
        const change = energyOf(scenario, coordinatesOf(state)) - initial;
        return !(Math.abs(change) < 1e-8) && `the energy has changed by ${change} J`;
      });
    });
  });

  it('balance the ledger when they are not, lose nothing backwards, and never overlap', () => {
    forEveryMechanism(rough, (run, scenario) => {
      let before = run.state().energy;
      return firstFault(run, (state) => {
        const { energy } = state;
        const imbalance = sumOf(energy, ['kinetic', 'potential', 'spring', ...LOSSES]) - sumOf(energy, GAINS);
        if (!(Math.abs(imbalance) < 1e-8)) return `the ledger is off by ${imbalance} J`;
        const fallen = ['dampingLoss', 'dragLoss', 'frictionLoss'].find((term) => energy[term] < before[term] - 1e-9);
        if (fallen) return `${fallen} has fallen`;
        before = energy;
        const gapCm = leastGapCm(scenario, coordinatesOf(state), state.pendulums);
        return gapCm < -0.002 && `there is an overlap of ${-gapCm} cm`;
      });
    });
  });

  it("keep a free cart's momentum, whatever its joints and bobs do to each other", () => {
    forEveryMechanism(
      (seed) => onFreeCart(rough(seed)),
      (run, scenario) => {
        const initial = momentumOf(scenario, coordinatesOf(run.state()));
        return firstFault(run, (state) => {
          const change = momentumOf(scenario, coordinatesOf(state)) - initial;
          return !(Math.abs(change) < 1e-8) && `the momentum has changed by ${change} N·s`;
        });
      },
    );
  });

  it('meet their first contact when a brute-force search does', () => {
    forEveryMechanism(ideal, (run, scenario) => {
      const expected = firstContactSeconds(scenario, coordinatesOf(run.state()), 0.75);
      const found = run.to(0.75).collisions[0]?.time;
      return expected !== found && !(Math.abs(expected - found) < 1e-6) && `it is at ${found} s, not ${expected} s`;
    });
  });

  it('give one result however they are listed, sliced, looked at and restored', () => {
    const random = seededRandom(1);
    forEveryMechanism(rough, (whole, _, scene) => {
      let run = EngineRun.start({ ...scene, pendulums: scene.pendulums.toReversed() });
      for (let seconds = 0; seconds < SECONDS; seconds += random() * 0.2) run = run.to(seconds).restored();
      const [expected, found] = [whole, run].map((each) => JSON.stringify(each.to(SECONDS).state()));
      return expected !== found && 'the states differ';
    });
  });
});
