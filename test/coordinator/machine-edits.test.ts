// Events and edits of arms, hoists, strings, pegs, limits, forces and parameters, through the master's calls.
import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { readScenario } from '../../src/cluster/client/read-master-pages.js';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { resolveScenario } from '../support/engine.js';
import { serveMaster } from '../support/rpc-server.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { expectBalanced } from '../support/whole-ledger.js';

async function advancedBy(seconds, scenario) {
  const cluster = await virtualCluster({ onCollision: 'bounce', ...scenario }, { instanceCount: 2 });
  const { call } = cluster;
  const advance = async (more) => (await call('AdvanceTime', { seconds: more })).state;
  await call('Start', { manual: true });
  if (seconds > 0) await advance(seconds);
  return {
    ...cluster,
    advance,
    update: async (request) => (await call('UpdateScenario', request)).state,
    scenario: async () => (await call('GetScenario')).scenario,
    /** Why it failed, or that it was executed. */
    async live(action) {
      const [{ status, reason }] = (await call('AddEvents', { events: [action] })).events;
      return reason ?? status;
    },
    async expectReplay() {
      const { stateHash, energy } = await cluster.state();
      expectBalanced({ energy });
      expect(replayRunFile(await cluster.exported())).to.include({ stateHash });
    },
  };
}

/** With no gravity, its inertia is 1 kg·m². */
const WHEEL = { length: 100, gravity: 0 };
const DRIVEN = { parameters: { push: 2 }, pendulums: [WHEEL], forces: [{ id: 'f', pendulum: 0, torque: 'push' }] };
const GALILEO = { pendulums: [{ string: true, length: 100, angle: -0.6 }], pegs: [{ id: 'p', y: 45 }] };
const ELBOW = { pendulums: [WHEEL, { ...WHEEL, parent: 0, minAngle: -0.5, maxAngle: 0.5 }] };

describe('forces and parameters in a run', () => {
  it('follow events, which Reset undoes', async () => {
    const events = [
      { time: 1, setParameter: { parameter: 'push', value: -1 } },
      { time: 1.5, addForce: { id: 'g', pendulum: 0, torque: '8 * push^2' } },
      { time: 1.75, removeForce: { force: 'f' } },
    ];
    const { state, call, expectReplay } = await advancedBy(2, { ...DRIVEN, events });
    expect((await state()).pendulums[0].angularVelocity).to.be.closeTo(2 - 0.75 + 4, 1e-12);
    expect((await state()).parameters).to.eql({ push: -1 });
    expect((await call('GetScene')).forces).to.eql([events[1].addForce]);
    await expectReplay();
    expect((await call('Reset')).state.parameters).to.eql({ push: 2 });
    expect((await call('GetScene')).forces).to.eql(DRIVEN.forces);
  });

  it('follow an update, which replaces a force whole', async () => {
    const { update, advance, scenario, expectReplay } = await advancedBy(1, DRIVEN);
    const force = { id: 'f', cart: 'c', force: 'Push * angularVelocity[0]' };
    await update({
      carts: [{ id: 'c', mass: 4 }],
      forces: [force],
      parameters: { Push: 3 },
      removeParameters: ['push'],
    });
    const { pendulums, carts, parameters } = await advance(1);
    expect(pendulums[0].angularVelocity).to.be.closeTo(2, 1e-12);
    expect(carts[0].velocity).to.be.closeTo(150, 1e-9);
    expect(parameters).to.eql({ Push: 3 });
    expect(await scenario()).to.deep.include({ forces: [force], parameters });
    const bare = await update({ removeForces: ['f'], removeParameters: ['Push'], removeCarts: ['c'] });
    expect(bare.parameters).to.equal(undefined);
    expect(await scenario()).to.not.have.any.keys('forces', 'parameters');
    await expectReplay();
  });

  it('keep what they name from being taken away', async () => {
    const { refuses, live, update } = await advancedBy(0.1, { ...DRIVEN, carts: [{ id: 'c' }] });
    await refuses(
      'UpdateScenario',
      { removeParameters: ['push'] },
      'INVALID_ARGUMENT',
      /force "f"'s torque .* push is an unknown/,
    );
    await refuses('RemovePendulum', { id: 0 }, 'FAILED_PRECONDITION', /while force "f" names it/);
    await refuses(
      'AddEvents',
      { events: [{ time: 9, setParameter: { parameter: 'psuh', value: 1 } }] },
      'INVALID_ARGUMENT',
      /did you mean push/,
    );
    await update({ parameters: { lift: 1 } });
    expect(await live({ addForce: { id: 'g', pendulum: 0, hoistAcceleration: 'lift * velocity[c]' } })).to.equal(
      'executed',
    );
    expect(await live({ removeCart: { cart: 'c' } })).to.include('while force "g" names it');
    await refuses(
      'UpdateScenario',
      { removeParameters: ['lift'] },
      'FAILED_PRECONDITION',
      /force "g" names the parameter lift/,
    );
    await refuses(
      'ConfigurePendulum',
      { pendulum: { id: 0, rodMass: 1 } },
      'INVALID_ARGUMENT',
      /force "g" would be left wrong/,
    );
  });
});

describe('pegs in a run', () => {
  it('stay while a string is caught on them, and go once it is free', async () => {
    const { state, live, refuses, advance, call, expectReplay } = await advancedBy(0.8, GALILEO);
    expect((await state()).pendulums[0].wraps).to.eql([{ x: 0, y: 45 }]);
    expect(await live({ removePeg: { peg: 'p' } })).to.match(/caught/);
    await refuses('UpdateScenario', { pegs: [{ id: 'p', y: 40 }] }, 'FAILED_PRECONDITION', /caught/);
    await advance(0.8);
    expect(await live({ removePeg: { peg: 'p' } })).to.equal('executed');
    expect(await live({ addPeg: { id: 'q', y: 30 } })).to.equal('executed');
    expect((await call('GetScene')).pegs).to.eql([{ id: 'q', x: 0, y: 30 }]);
    expect((await advance(0.9)).pendulums[0].wraps).to.eql([{ x: 0, y: 30 }]);
    await expectReplay();
  });

  it('are never left with no string to catch', async () => {
    const { refuses, update, scenario } = await advancedBy(0.1, GALILEO);
    await refuses(
      'AddEvents',
      { events: [{ addPeg: { id: 'q', x: 300 } }] },
      'INVALID_ARGUMENT',
      /no string .* reaches/,
    );
    await refuses('ConfigurePendulum', { pendulum: { id: 0, length: 100 } }, 'INVALID_ARGUMENT', /can catch nothing/);
    await refuses('RemovePendulum', { id: 0 }, 'FAILED_PRECONDITION', /can catch nothing/);
    await refuses('UpdateScenario', { unset: ['0.string'] }, 'INVALID_ARGUMENT', /^peg "p": it can catch nothing/);
    expect((await update({ unset: ['0.string'], removePegs: ['p'] })).pendulums[0]).to.not.have.any.keys(
      'string',
      'stretch',
    );
    expect(await scenario()).to.not.have.property('pegs');
  });
});

describe('joint limits in a run', () => {
  it('refuse a change that puts a joint outside, also by way of its parent', async () => {
    const { live, refuses, update } = await advancedBy(0.1, ELBOW);
    expect(await live({ set: { pendulum: 1, angle: 0.6 } })).to.match(/^pendulum 1's angle is 0.6 .* maxAngle/);
    expect(await live({ push: { pendulum: 0, angle: 0.6 } })).to.match(/^pendulum 1's .* minAngle/);
    expect(await live({ set: { pendulum: 1, minAngle: 0.1 } })).to.match(/outside/);
    expect(await live({ addPendulum: { id: 2, parent: 1, angle: 1, maxAngle: 0.5 } })).to.match(/outside/);
    expect(await live({ set: { pendulum: 1, angle: 0.5 } })).to.equal('executed');
    await refuses('Reset', { pendulums: [{ id: 0, angle: 1 }] }, 'INVALID_ARGUMENT', /^pendulum 1's .* outside/);
    await refuses('ConfigurePendulum', { pendulum: { id: 0, angle: 1 } }, 'INVALID_ARGUMENT', /outside/);
    await refuses('UpdateScenario', { pendulums: [{ id: 0, angle: -0.2 }] }, 'FAILED_PRECONDITION', /outside/);
    const moved = await update({
      pendulums: [
        { id: 0, angle: 2 },
        { id: 1, angle: 2.1 },
      ],
    });
    expect(moved.pendulums.map(({ angle }) => angle)).to.eql([2, 2.1]);
  });

  for (const onCollision of ['bounce', 'pass-through']) {
    it(`let a joint that is pressed to one take other changes, under ${onCollision}`, async () => {
      const pendulums = [{ ...WHEEL, torque: 2, maxAngle: 0.5 }];
      const { live, update, call } = await advancedBy(1.5, { onCollision, restitution: 0, pendulums });
      expect(await live({ set: { pendulum: 0, mass: 2, minAngle: -1 } })).to.equal('executed');
      expect(await live({ push: { pendulum: 0, angularVelocity: -1 } })).to.equal('executed');
      expect((await update({ pendulums: [{ id: 0, damping: 1 }] })).pendulums[0].damping).to.equal(1);
      expect(await call('Validate')).to.deep.include({ errors: [] });
    });
  }

  it('are named in collisions, in the past and in the stop', async () => {
    const pendulums = [{ ...WHEEL, angularVelocity: 1, minAngle: -0.5, maxAngle: 0.5 }];
    const { call, messages } = await advancedBy(2, { onCollision: 'stop-and-resume', pendulums });
    const { collisions } = await call('ListCollisions');
    expect(collisions.map(({ pendulum, limit, obstacle }) => [pendulum, limit, obstacle])).to.eql([
      [0, 'maxAngle', undefined],
      [0, 'minAngle', undefined],
    ]);
    expect(messages.find((message) => message.collisions).collisions[0]).to.include({ pendulum: 0, limit: 'maxAngle' });
  });
});

describe('an edit of a machine', () => {
  it('starts a spring, a hoist and an arm afresh', async () => {
    const { update, refuses, expectReplay } = await advancedBy(0.3, {
      carts: [{ id: 'arm', armLength: 10, inertia: 1, torque: 1 }, { id: 'rail' }],
      pendulums: [
        { stiffness: 50, angle: 0.3 },
        { pivotX: 300, hoistSpeed: -10, angle: 0.2 },
      ],
    });
    const { pendulums, carts } = await update({
      pendulums: [
        { id: 0, stretch: 7 },
        { id: 1, angle: 0.1 },
      ],
      carts: [{ id: 'arm', angle: 1 }],
    });
    expect(pendulums[0]).to.include({ angle: 0.3, angularVelocity: 0, stretch: 7, stretchVelocity: 0 });
    expect(pendulums[1]).to.include({ angle: 0.1, angularVelocity: 0, length: 50, hoistSpeed: -10 });
    expect(carts[0]).to.include({ angle: 1, angularVelocity: 0 });
    await refuses(
      'UpdateScenario',
      { carts: [{ id: 'rail', armLength: 5 }] },
      'FAILED_PRECONDITION',
      /cannot become an arm/,
    );
    await expectReplay();
  });

  it('leaves their motion alone if it names no starting value', async () => {
    const { update, state } = await advancedBy(0.3, {
      carts: [{ id: 'arm', armLength: 10, inertia: 1, torque: 1 }],
      pendulums: [{ stiffness: 50, angle: 0.3, hoistSpeed: -10 }],
    });
    const before = await state();
    const { pendulums, carts } = await update({
      pendulums: [{ id: 0, damping: 1 }],
      carts: [{ id: 'arm', torque: 0 }],
    });
    const { angle, length, stretch, stretchVelocity } = before.pendulums[0];
    expect(pendulums[0]).to.include({ angle, length, stretch, stretchVelocity });
    expect(carts).to.eql(before.carts);
    expect((await update({ pendulums: [{ id: 0, length: 60 }] })).pendulums[0]).to.include({
      angle,
      length: 60,
      stretch,
    });
  });

  it('hangs two pendulums that a spring ties from an arm, together or not at all', async () => {
    const springs = [{ pendulum: 0, otherPendulum: 1, stiffness: 2 }];
    const { update, refuses, call } = await advancedBy(0.1, {
      carts: [{ id: 'arm', armLength: 10 }],
      pendulums: [{}, { pivotX: 30 }],
      springs,
    });
    const [before, rehung] = [await call('GetScene'), [0, 1].map((id) => ({ id, cart: 'arm' }))];
    await refuses('UpdateScenario', { pendulums: rehung.slice(1) }, 'INVALID_ARGUMENT', /turns with arm "arm"/);
    expect((await update({ pendulums: rehung })).pendulums.map(({ cart }) => cart)).to.eql(['arm', 'arm']);
    expect((await call('GetScene')).springs).to.eql(before.springs);
  });

  const WAYS_TO_SET_A_LENGTH = {
    AddEvents: ({ length }) => ({ events: [{ set: { pendulum: 0, length } }] }),
    ConfigurePendulum: ({ angle, angularVelocity, length }) => ({
      pendulum: { id: 0, angle, angularVelocity, length },
    }),
    UpdateScenario: ({ length }) => ({ pendulums: [{ id: 0, length }] }),
  };
  for (const [method, requestOf] of Object.entries(WAYS_TO_SET_A_LENGTH)) {
    it(`tells once of a hoist that is imitated by ${method}`, async () => {
      const { call, advance, state } = await advancedBy(0, { pendulums: [{ angle: 0.1 }] });
      const counts = [];
      for (const length of [49, 48, 47, 46]) {
        const { warnings } = await call(method, requestOf({ ...(await advance(0.1)).pendulums[0], length }));
        counts.push(warnings.length);
      }
      expect(counts).to.eql([0, 0, 1, 0]);
      expect((await state()).warnings.join()).to.include('use hoistSpeed or hoistAcceleration, or pump');
    });
  }
});

describe('machines over gRPC', () => {
  let coordinator, served;
  before(async () => {
    coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    served = await serveMaster(coordinator);
  });
  after(async () => {
    await served.close();
    coordinator.close();
  });

  it('come back as they were given, with no empty list that was absent', async () => {
    const { client } = served;
    const torque = `Gain * gain${' + 0'.repeat(240)}`;
    const forces = Array.from({ length: 3 }, () => ({ pendulum: 1, torque }));
    const pendulums = [...GALILEO.pendulums, { pivotX: 300, string: false }];
    const scenario = { ...GALILEO, pendulums, forces, parameters: { gain: 0, Gain: -2.5 } };
    await client.call('LoadScenario', { scenario });
    const { pegs, forces: read, parameters } = await readScenario(client, undefined);
    expect(resolveScenario(scenario)).to.deep.include({ pegs, forces: read, parameters });
    await client.call('Start', { manual: true });
    const { state } = await client.call('AdvanceTime', { seconds: 0.8 });
    expect(state.parameters).to.eql(scenario.parameters);
    expect(state.pendulums.map(({ wraps }) => wraps)).to.eql([[{ x: 0, y: 45 }], undefined]);

    await client.call('LoadScenario', { scenario: { pendulums: [{}] } });
    expect((await client.call('GetScenario', {})).scenario).to.not.have.any.keys('pegs', 'forces', 'parameters');
    const { errors } = await client.call('Validate', { scenario: { ...scenario, parameters: { gain: 1 } } });
    expect(errors[0]).to.equal('forces[0].torque is wrong at column 1: Gain is an unknown name; did you mean gain?');
  });
});
