// SEEDS=FIRST-LAST runs other scenes, or just one again.
import { expect } from 'chai';
import { Manifold } from '../../src/core/collision/geometry/manifold.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { firstContact, gapsAt } from '../support/brute-force.js';
import { EngineRun, resolveScenario } from '../support/engine.js';
import { mirrored, randomScene } from '../support/random-scenes.js';

const [FIRST_SEED, LAST_SEED = FIRST_SEED] = (process.env.SEEDS ?? '0-99').split('-').map(Number);
const SEEDS = Array.from({ length: LAST_SEED - FIRST_SEED + 1 }, (_, index) => FIRST_SEED + index);
const TICKS = 240;

/** Runs every seed, and fails with all that have a fault. */
function forEveryScene(faultOf) {
  const faults = SEEDS.flatMap((seed) => {
    const fault = faultOf(randomScene(seed));
    return fault ? `seed ${seed}: ${fault}` : [];
  });
  expect(faults).to.deep.equal([]);
}

const anglesOf = (state) => state.pendulums.map(({ angle }) => angle);

function faultInTicks(scene) {
  const run = EngineRun.start(scene);
  const { scenario } = run.simulation;
  const scale = scenario.pendulums.reduce((sum, { mass, gravity, length }) => sum + (mass * gravity * length) / 100, 0);
  const hasInput = scenario.pendulums.some(({ torque }) => torque !== 0);
  let before = Infinity;
  for (let tick = 0; tick <= TICKS; tick++) {
    const state = run.to({ tick, thirds: 0 }).state();
    const { kinetic, potential, initial, torqueWork, eventWork, dampingLoss, impactLoss, restingLoss, correction } =
      state.energy;
    if (JSON.stringify([state, run.collisions.at(-1) ?? 0]).includes('null')) return `NaN in tick ${tick}`;

    const imbalance =
      kinetic + potential - (initial + torqueWork + eventWork - dampingLoss - impactLoss - restingLoss + correction);
    if (Math.abs(imbalance) > 1e-9 * scale) return `the ledger is off by ${imbalance / scale} in tick ${tick}`;
    const energy = kinetic + potential - correction;
    if (!hasInput && energy - before > 1e-9 * scale)
      return `energy rose by ${(energy - before) / scale} in tick ${tick}`;
    before = energy;

    const isExcused = ({ a, b }) => {
      const pair = typeof b === 'string' ? `pendulum ${a} and obstacle "${b}" ` : `pendulums ${a} and ${b} `;
      return state.warnings.some((warning) => warning.startsWith(pair) && warning.includes('cannot be moved apart'));
    };
    const overlap = gapsAt(scenario, anglesOf(state)).find((pair) => pair.gap < -0.001 && !isExcused(pair));
    if (overlap) return `${JSON.stringify(overlap)} after tick ${tick}`;
  }
  const { energy, warnings } = run.state();
  const recordedLoss = run.collisions.reduce((sum, { energyLost }) => sum + energyLost, 0);
  if (Math.abs(recordedLoss - energy.impactLoss) > 1e-9 * scale)
    return `collisions lost ${recordedLoss} J, not ${energy.impactLoss} J`;
  // Only bobs that were placed in each other may be beyond parting, and none may need the last resort.
  // A lossy impact may collapse, which uses up its rounds; the checks above hold it to its ledger.
  return warnings
    .filter((warning) => !warning.includes('back and forth more than 64 times'))
    .find((warning) => warning.includes('jammed') || !warning.includes(' at 0 s'));
}

/** An overlap whose shortest way out is straight along a rod parts toward −x, in the mirror image too. */
function startsInATie(scene) {
  const { world } = Simulation.load(resolveScenario(scene));
  const manifold = new Manifold(world.bodies);
  return world.pipeline.unsettledOverlaps(0).some(({ a, b }) => {
    const { leverA, leverB } = manifold.measure(a, b, 0).points[0];
    return Math.min(Math.abs(leverA), world.bodies.isFixed(b) ? Infinity : Math.abs(leverB)) < 1e-9;
  });
}

describe('random scenes', function () {
  this.timeout(this.timeout() + 1000 * SEEDS.length);

  it('end, stay finite, balance the ledger, gain no energy and keep no overlap', () => {
    forEveryScene(faultInTicks);
  });

  it('agree with their mirror images over the first 20 collisions', () => {
    let comparedCount = 0;
    forEveryScene((scene) => {
      if (startsInATie(scene)) return undefined;
      const runs = [scene, mirrored(scene)].map((one) => EngineRun.start(one));
      for (const run of runs)
        for (let tick = 1; tick <= TICKS && run.collisions.length < 60; tick++) run.to({ tick, thirds: 0 });
      // The order of one instant's collisions is a tie.
      const twinOf = ({ pendulum, otherPendulum, obstacle, time, impulse }) =>
        runs[1].collisions.find(
          (other) =>
            other.pendulum === pendulum &&
            other.otherPendulum === otherPendulum &&
            other.obstacle === obstacle &&
            Math.abs(other.time - time) <= 1e-7 &&
            Math.abs(other.impulse - impulse) <= 1e-7 * Math.max(1, impulse),
        );
      const first = runs[0].collisions.slice(0, 20);
      comparedCount += first.length;
      const lone = first.find((collision) => !twinOf(collision));
      return (
        lone && `no twin of ${JSON.stringify(lone)}; there: ${JSON.stringify(runs[1].collisions[lone.number - 1])}`
      );
    });
    expect(comparedCount).to.be.at.least(SEEDS.length);
  });

  it('have their first contact where a brute-force search has it', () => {
    const SECONDS = 0.6;
    let contactCount = 0;
    forEveryScene((scene) => {
      const scenario = resolveScenario(scene);
      const states = scenario.pendulums.map(({ angle, angularVelocity }) => [angle, angularVelocity]);
      if (gapsAt(scenario, anglesOf(scenario)).some(({ gap }) => gap < 1e-6)) return undefined;
      const wanted = firstContact(scenario, states, SECONDS);
      const [found] = EngineRun.start(scene).to(SECONDS).collisions;
      if (!wanted && !found) return undefined;
      contactCount++;
      const isSamePair = found?.pendulum === wanted?.a && (found.otherPendulum ?? found.obstacle) === wanted.b;
      return isSamePair && Math.abs(found.time - wanted.time) < 1e-9
        ? undefined
        : `${JSON.stringify(found)}, not ${JSON.stringify(wanted)}`;
    });
    expect(contactCount).to.be.at.least(Math.floor(SEEDS.length / 10));
  });
});
