import { expect } from 'chai';
import { Island } from '../../src/core/collision/solve/island.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { anglesOf, BOX, energyOf, expectAllClose, points, row, velocitiesOf, wall } from '../support/contact-scenes.js';
import { resolveScenario } from '../support/engine.js';

/** Runs the corrector alone, on the island of pendulum 0. */
function corrected(scenario) {
  const simulation = Simulation.load(resolveScenario(scenario));
  const { around, corrector } = simulation.world.pipeline.resolver;
  around.broadPhase.refresh();
  const island = new Island(around, 0);
  island.join(around.bodies.slotOf(0));
  island.grow();
  const isApart = corrector.correct(island);
  const state = simulation.state();
  return { isApart, state, xs: state.pendulums.map(({ x }) => x) };
}

describe('the position corrector', () => {
  it('leaves velocities alone, and books the change of height', () => {
    const pendulums = [{ angularVelocity: 1.25 }, { pivotX: 3, angularVelocity: -0.5 }];
    const { isApart, state, xs } = corrected({ pendulums });
    expect(isApart).to.equal(true);
    expectAllClose(xs, [-0.5, 3.5], 1e-9);
    expect(velocitiesOf(state)).to.deep.equal([1.25, -0.5]);
    expect(state.energy.correction).to.be.closeTo(energyOf(state) - state.energy.initial, 1e-12);
  });

  it('splits the move in inverse proportion to inertia', () => {
    expectAllClose(corrected({ pendulums: [{ mass: 3 }, { pivotX: 3.8 }] }).xs, [-0.05, 3.95], 1e-6);
  });

  it('moves the bob all the way out of an obstacle', () => {
    expectAllClose(corrected({ pendulums: [{}], obstacles: [wall('wall', 1.5)] }).xs, [-0.5], 1e-9);
  });

  it('takes in a bob that it runs into', () => {
    const { xs } = corrected({ pendulums: [{}, { pivotX: 3 }, { pivotX: 7.2 }] });
    expectAllClose([xs[1] - xs[0], xs[2] - xs[1]], [4, 4], 1e-4);
  });

  it('sends the lower id toward −x in a tie, wherever it is listed', () => {
    expectAllClose(corrected({ pendulums: [{ id: 1 }, { id: 0 }] }).xs, [-2, 2], 1e-9);
    expect(corrected({ defaults: { vertices: BOX }, pendulums: [{}, {}] }).xs.map(Math.sign)).to.deep.equal([-1, 1]);
  });

  it('goes along the swing when the shortest way out is along the rod', () => {
    const { isApart, state } = corrected({ pendulums: [{}], obstacles: [{ vertices: points([0, -1]) }] });
    expect(isApart).to.equal(true);
    // The triangle of pivot, bob and point has sides of 50, 2 and 51 cm.
    expectAllClose(anglesOf(state), [-Math.acos((50 ** 2 + 51 ** 2 - 2 ** 2) / (2 * 50 * 51))], 1e-3);
  });

  it('leaves raised bobs touching, with no gap to rattle in', () => {
    const [first, second] = corrected({ defaults: { angle: 0.3 }, pendulums: row(2, 3.8) }).state.pendulums;
    expect(Math.hypot(second.x - first.x, second.y - first.y)).to.be.closeTo(4, 1e-9);
  });

  it('moves nothing if the overlap cannot be removed', () => {
    const { isApart, state } = corrected({ pendulums: [{}], obstacles: [wall('left', -1.5), wall('right', 1)] });
    expect(isApart).to.equal(false);
    expect(anglesOf(state)).to.deep.equal([0]);
    expect(state.energy.correction).to.equal(0);
  });

  it('moves nothing that only touches', () => {
    expect(anglesOf(corrected({ pendulums: row(3, 4) }).state)).to.deep.equal([0, 0, 0]);
  });
});
