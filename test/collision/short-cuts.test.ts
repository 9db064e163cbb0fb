import { expect } from 'chai';
import { LoneImpact } from '../../src/core/collision/solve/lone-impact.js';
import { LOCAL_FLIGHTS } from '../../src/core/dynamics/begin-and-finish-tick.js';
import { ImpactSearch } from '../../src/core/collision/detect/time-of-impact.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { RESULT, results } from '../../src/core/kernel/kernel.js';
import { EngineRun, resolveScenario } from '../support/engine.js';
import { randomScene } from '../support/random-scenes.js';
import { seededRandom } from '../support/random.js';

function withMethod(prototype, name, replacement, work) {
  const original = prototype[name];
  prototype[name] = replacement(original);
  try {
    return work();
  } finally {
    prototype[name] = original;
  }
}

describe('a lone impact', () => {
  it('gives what its island would, bit for bit', () => {
    const row = Array.from({ length: 60 }, (_, id) => ({ pivotX: 7 * id, angularVelocity: 1.3 * Math.sin(id * id) }));
    const scenes = [{ pendulums: row }, { pendulums: row, restitution: 0.7 }];
    for (let seed = 0; seed < 30; seed++) scenes.push(randomScene(seed));
    const outcomes = () =>
      scenes.map((scene) => {
        const run = EngineRun.start({ ...scene, onCollision: 'bounce' }).to(1.5);
        return JSON.stringify([run.state(), run.collisions, run.simulation.world.pipeline.cache.snapshot()]);
      });
    let loneCount = 0;
    const counting = (bounce) =>
      function (...parameters) {
        const encounter = bounce.apply(this, parameters);
        if (encounter) loneCount++;
        return encounter;
      };
    const withShortCut = withMethod(LoneImpact.prototype, 'bounce', counting, outcomes);
    expect(withShortCut).to.deep.equal(withMethod(LoneImpact.prototype, 'bounce', () => () => undefined, outcomes));
    expect(loneCount).to.be.above(500);
  });
});

describe('the sweep of two discs', () => {
  it('agrees with conservative advancement wherever it decides', () => {
    const random = seededRandom(5);
    const counts = { hits: 0, misses: 0, undecided: 0 };
    for (let trial = 0; trial < 4_000; trial++) {
      const bob = (x, y, radius) => {
        const [length, angle] = [random.pick([3, 50, 400]), random.pick([0.3, 3]) * random.between(-1, 1)];
        const angularVelocity = (random.pick([1, 60, 600]) * random.between(-1, 1)) / length;
        const [pivotX, pivotY] = [x - length * Math.sin(angle), y + length * Math.cos(angle)];
        return { pivotX, pivotY, length, angle, angularVelocity, radius, damping: random.pick([0, 0, 5]) };
      };
      const radius = random.pick([0.05, 2]);
      const [distance, way] = [2 * radius + 10 ** random.between(-5, 0.5), random.between(0, 7)];
      const pendulums = [bob(0, 0, radius), bob(distance * Math.cos(way), distance * Math.sin(way), radius)];
      const { bodies } = Simulation.load(resolveScenario({ pendulums })).world;
      LOCAL_FLIGHTS.planTick(bodies, 0);
      bodies.kernel.sweepDiscs(0, 1);
      const sweptSeconds = results[RESULT.contactSeconds];
      if (Number.isNaN(sweptSeconds)) {
        counts.undecided++;
        continue;
      }
      const wantedSeconds = new ImpactSearch(bodies).advanceConservatively(0, 1);
      counts[wantedSeconds === Infinity ? 'misses' : 'hits']++;
      if (wantedSeconds === Infinity) expect(sweptSeconds, `trial ${trial}`).to.equal(Infinity);
      else expect(sweptSeconds, `trial ${trial}`).to.be.closeTo(wantedSeconds, 1e-10);
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).to.be.above(200);
  });
});
