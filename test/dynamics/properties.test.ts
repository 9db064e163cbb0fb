// SEEDS=FIRST-LAST runs other mechanisms, or just one again.
import { expect } from 'chai';
import { EngineRun, resolveScenario } from '../support/engine.js';
import { coordinatesOf, energyOf, leastGapCm, momentumOf, plus } from '../support/lagrange.js';
import { flyOnInstances } from '../support/on-instances.js';
import { amongObstacles, onFreeCart, randomMechanism, withMotors } from '../support/random-mechanisms.js';
import { seededRandom } from '../support/random.js';
import { SmallSteps } from '../support/small-steps.js';
import { ENERGY_CHANGES, unaccountedJoulesOf } from '../../src/core/model/energy-terms.js';

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.SEEDS ?? '0-7').split('-').map(Number);
const SEEDS = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);
const SECONDS = 3;
const SLICED_SECONDS = 2;
const FLIGHT_LOSSES = ENERGY_CHANGES.flatMap(({ name, sign }) =>
  sign < 0 && !/impact|resting/.test(name) ? name : [],
);

/** Runs every seed whose bobs start apart, and fails with all that have a fault, or if nothing ever collided. */
function forEveryMechanism(sceneOf, faultOf) {
  let collisionCount = 0;
  const faults = SEEDS.flatMap((seed) => {
    const scene = sceneOf(seed);
    const scenario = resolveScenario(scene);
    if (leastGapCm(scenario, coordinatesOf(scenario)) < 0.1) return [];
    const run = EngineRun.start(scene);
    try {
      const fault = faultOf(run, scenario, seed);
      collisionCount += run.collisions.length;
      return fault ? `seed ${seed}: ${fault}` : [];
    } catch (error) {
      return `seed ${seed}: ${error.message}`;
    }
  });
  expect(faults).to.deep.equal([]);
  expect(collisionCount).to.be.above(0);
}

/** The first fault in states that are looked at about once a tick, at ever other moments of it. */
function firstFault(run, faultIn) {
  for (let look = 0; look <= 47 * SECONDS; look++) {
    const fault = faultIn(run.to(look / 47).state());
    if (fault) return `${fault} at ${look / 47} s`;
  }
  return undefined;
}

const ideal = (seed) => randomMechanism(seed, { isIdeal: true });
const rough = (seed) => randomMechanism(seed, { isIdeal: false });
const crowded = (seed) => amongObstacles(rough(seed), seed);
const motorised = (seed) => withMotors(crowded(seed), seed);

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

  for (const [kind, sceneOf] of Object.entries({ rough, crowded, motorised })) {
    it(`balance the ledger, lose nothing backwards, and never jam or overlap: ${kind}`, () => {
      forEveryMechanism(sceneOf, (run, scenario) => {
        let before = run.state().energy;
        return firstFault(run, (state) => {
          const { energy } = state;
          const imbalance = unaccountedJoulesOf(energy);
          const jam = state.warnings.find((warning) => warning.includes('jammed'));
          if (jam) return jam;
          if (!(Math.abs(imbalance) < 1e-8)) return `the ledger is off by ${imbalance} J`;
          const fallen = FLIGHT_LOSSES.find((term) => energy[term] < before[term] - 1e-9);
          if (fallen) return `${fallen} has fallen`;
          before = energy;
          const gapCm = leastGapCm(scenario, coordinatesOf(state));
          return gapCm < -0.002 && `there is an overlap of ${-gapCm} cm`;
        });
      });
    });
  }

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

  for (const [kind, sceneOf] of Object.entries({ ideal, rough })) {
    it(`meet every contact, and end up, where a brute-force search does: ${kind}`, () => {
      forEveryMechanism(sceneOf, (run, scenario) => {
        const { state, impactSeconds } = new SmallSteps(scenario, coordinatesOf(run.state())).to(0.6);
        const { q, v } = coordinatesOf(run.to(state.t).state());
        const times = run.collisions.map(({ time }) => time);
        if (times.length !== impactSeconds.length) return `there are impacts at [${times}] s, not [${impactSeconds}] s`;
        const errors = plus([...times, ...q, ...v], [...impactSeconds, ...state.q, ...state.v], -1).map(Math.abs);
        return !(Math.max(...errors) < 1e-6) && `it is off by ${Math.max(...errors)}`;
      });
    });
  }

  for (const [kind, sceneOf] of Object.entries({ crowded, motorised })) {
    it(`give one result however they are sliced, restored, listed and placed: ${kind}`, () => {
      forEveryMechanism(sceneOf, (whole, _, seed) => {
        const [random, scene] = [seededRandom(seed), sceneOf(seed)];
        const expected = whole.to(SLICED_SECONDS).state();
        let sliced = EngineRun.start(scene);
        for (let seconds = 0; seconds < SLICED_SECONDS; seconds += random() * 0.2)
          sliced = sliced.to(seconds).restored();
        if (JSON.stringify(sliced.to(SLICED_SECONDS).state()) !== JSON.stringify(expected))
          return 'slices change the state';
        const placed = EngineRun.start({ ...scene, pendulums: scene.pendulums.toReversed() });
        if (flyOnInstances(placed, 60 * SLICED_SECONDS).usedCount === 0) return "no instance's flight was used";
        return placed.state().stateHash !== expected.stateHash && 'instances change the hash';
      });
    });
  }
});
