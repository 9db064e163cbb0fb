import { expect } from 'chai';
import { runScenario } from '../../src/library/index.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../src/core/scenario/file/write-scenario.js';
import { many } from '../support/limits.js';
import { serveMaster } from '../support/rpc-server.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const wallAt = (x) => ({
  vertices: [
    { x, y: -10 },
    { x, y: 10 },
  ],
});

/** Galperin's billiard: with masses as 1 to 100ⁿ, the count of impacts is π to n decimals. */
const BILLIARD = {
  maxTime: 3,
  onCollision: 'bounce',
  defaults: { gravity: 0, length: 1e6 },
  pendulums: [{ pivotX: 5 }, { pivotX: 12, mass: 1e8, angularVelocity: -1e-5 }],
  obstacles: [wallAt(0)],
};

describe('the budgets of a tick', () => {
  it('take the bounce out of elastic impacts only if the scenario sets one, and then warn', async () => {
    const { collisionCount, warnings } = await runScenario({ ...BILLIARD, maxImpactsPerTick: 5000 });
    expect(collisionCount).to.be.below(31_415);
    expect(warnings[0]).to.match(/more than 5000 impacts in one tick, first at 0\.\d+ s.*raise maxImpactsPerTick$/);
  });

  it('grow as the restitution nears 1', async () => {
    const { collisionCount, warnings } = await runScenario({ ...BILLIARD, restitution: 0.99997 });
    expect(warnings).to.eql([]);
    expect(collisionCount).to.be.above(31_000);
  });

  it('pause an elastic scene that could go on only by losing energy', async () => {
    const wedged = { pendulums: [{ angularVelocity: 1 }], obstacles: [wallAt(-2), wallAt(2)], onCollision: 'bounce' };
    const error = await runScenario(wedged).catch((reason) => reason);
    expect(error.message).to.match(/pendulum 0 and those touching it cannot go on without losing energy/);
  });

  it('let the billiard count 31,415 and lose nothing, on a cluster and in its past too', async () => {
    const scenario = BILLIARD;
    const { collisionCount, warnings, energy, stateHash } = await runScenario(scenario);
    expect([collisionCount, warnings, energy.impactLoss]).to.eql([31_415, [], 0]);
    expect(energy.kinetic / energy.initial).to.be.closeTo(1, 1e-9);

    const { master, store, clock } = await virtualCluster();
    const served = await serveMaster({ call: (...call) => clock.resultOf(master.call(...call)) });
    try {
      await served.client.call('LoadScenario', { scenario });
      await served.client.call('Start', { manual: true });
      const reply = await served.client.call('AdvanceTime', { seconds: 3 });
      expect([reply.state.stateHash, reply.collisionsLeftOut]).to.eql([stateHash, 26_415]);
      await served.client.call('CreateSimulation', { simulation: 'own' });
      await served.client.call('LoadScenario', {
        scenario: { ...scenario, maxImpactsPerTick: 40_000 },
        simulation: 'own',
      });
      const saved = scenarioText((await served.client.call('GetScenario', { simulation: 'own' })).scenario);
      expect(parseScenario(saved).scenario.maxImpactsPerTick).to.equal(40_000);
    } finally {
      await served.close();
    }
    expect(await (await virtualCluster(undefined, { store })).state()).to.include({ stateHash, collisionCount });
  });

  it('warn when one impact runs out of rounds, which by default an elastic one does not', async () => {
    const pendulums = [{ pivotX: 2 }, { pivotX: 6, mass: 1e8, angularVelocity: -1e-5 }];
    const { warnings } = await runScenario({ ...BILLIARD, pendulums, maxImpactsPerTick: 5000 });
    expect(warnings.join()).to.match(/back and forth more than 20000 times.*raise maxImpactsPerTick/);
    const raised = await runScenario({ ...BILLIARD, pendulums });
    expect([raised.warnings, raised.energy.impactLoss]).to.eql([[], 0]);
  });

  it('warn when stop-and-reset has no resets left', async () => {
    const pendulums = [{ angularVelocity: 1 }, { pivotX: 4.001 }];
    const { warnings } = await runScenario({ maxTime: 0.1, onCollision: 'stop-and-reset', pendulums });
    expect(warnings).to.have.length(1);
    expect(warnings[0]).to.match(/16 resets in one tick.*start the bobs farther apart/);
  });

  it('are not hidden by a hundred earlier warnings', async () => {
    const overlapped = many(240, (index) => ({ pivotX: 1000 + 100 * (index >> 1) + 3 * (index % 2) }));
    const pendulums = [...BILLIARD.pendulums, ...overlapped];
    const { call } = await virtualCluster({ ...BILLIARD, pendulums, maxImpactsPerTick: 5000 });
    await call('Start', { manual: true });
    const { warnings } = (await call('AdvanceTime', { seconds: 1 })).state;
    expect(warnings).to.have.length(102);
    expect(warnings.slice(100).join()).to.match(/5000 impacts in one tick.*back and forth/);
    expect((await call('Validate')).warnings).to.include.members(warnings.slice(100));
  });
});
