import { expect } from 'chai';
import { runScenario, Simulation } from '../../src/library/index.js';
import { LIMITS } from '../../src/core/basics/limits.js';
import { loweredLimits, many } from '../support/limits.js';
import { rejectionOf } from '../support/rpc-server.js';
import { PAIR, virtualCluster } from '../support/virtual-cluster.js';

const TOO_MUCH = /one tick of this scene takes more work than is allowed/;
const TOO_FAST = /speeds add up to \d+ rad\/s; at most \d+ rad\/s is allowed/;
const apart = (count, fields = {}) => many(count, (index) => ({ pivotX: 200 * index, ...fields }));
const box = [-2, 2, 2, -2].map((x, index) => ({ x, y: index < 2 ? -2 : 2 }));

describe('the limits on work', () => {
  const lower = loweredLimits();

  describe('of one tick', () => {
    beforeEach(() => lower({ workPerTick: LIMITS.workPerTick / 100 }));

    /** Each leans on another of the loops that count their work. */
    const scenes = {
      'a pile on one spot': many(60, () => ({})),
      'a long cradle': many(3000, (index) => ({ pivotX: 4 * index, angularVelocity: index === 0 ? 1 : 0 })),
      'discs that graze at speed': many(2, (index) => ({
        pivotY: 0,
        length: 1e5 + 4.001 * index,
        angularVelocity: 1e4,
      })),
      'boxes that graze at speed': many(2, (index) => ({
        pivotY: 0,
        length: 1e3 + 6 * index,
        angularVelocity: 1e3,
        vertices: box,
      })),
      'rings that all sweep the same box': many(2000, (index) => ({
        pivotY: 0,
        length: 10 + 5 * index,
        angularVelocity: 400,
      })),
    };
    for (const [name, pendulums] of Object.entries(scenes)) {
      it(`stop ${name} at time 0, and no other simulation`, async () => {
        const { call, state } = await virtualCluster({ onCollision: 'bounce', pendulums });
        await call('CreateSimulation', { simulation: 'other', scenario: { pendulums: PAIR } });
        await call('Start', { simulation: 'other', manual: true });
        const { stateHash } = await state();
        const error = await rejectionOf(
          call('Start', { manual: true }).then(() => call('AdvanceTime', { seconds: 1 })),
        );
        expect(error).to.include({ code: 'RESOURCE_EXHAUSTED' }).and.have.property('message').that.matches(TOO_MUCH);
        expect(await state()).to.include({ time: 0, stateHash });
        expect((await call('AdvanceTime', { simulation: 'other', seconds: 1 })).state.time).to.equal(1);
      });

      it(`stop ${name} in this process too`, async () => {
        expect((await rejectionOf(runScenario({ onCollision: 'bounce', pendulums }))).message).to.match(TOO_MUCH);
      });
    }

    it("end the library's simulation, whose half-done tick must not be read", () => {
      const simulation = new Simulation({ onCollision: 'bounce', pendulums: scenes['discs that graze at speed'] });
      expect(() => simulation.advance(1)).to.throw(TOO_MUCH);
      expect(() => simulation.state()).to.throw(TOO_MUCH);
    });

    it('refuse a scenario whose overlaps cannot be listed in time', async () => {
      const { refuses } = await virtualCluster();
      await refuses(
        'LoadScenario',
        { scenario: { obstacles: many(2000, () => ({ vertices: box })) } },
        'RESOURCE_EXHAUSTED',
        TOO_MUCH,
      );
    });

    it('pause a run with the reason, and let it go on once the scene is lighter', async () => {
      const pendulums = many(2, (index) => ({ pivotY: 0, length: 1e5 + 4.001 * index }));
      const events = many(2, (pendulum) => ({ time: 0.5, push: { pendulum, angularVelocity: 1e4 } }));
      const { call, state, clock } = await virtualCluster({ pendulums, events });
      await call('Start');
      await clock.pass(1000);
      expect(await state()).to.include({ time: 0.5, isPaused: true });
      expect((await state()).pauseReason).to.match(TOO_MUCH);
      await call('SetRules', { onCollision: 'pass-through' });
      expect((await call('AdvanceTime', { seconds: 0.1 })).state.time).to.equal(0.6);
    });

    it('never hold up a replay of what was let through', async () => {
      const { call } = await virtualCluster({ onCollision: 'bounce', pendulums: PAIR });
      await call('Start', { manual: true });
      const { state } = await call('AdvanceTime', { seconds: 1 });
      await call('AdvanceTime', { seconds: 1 });
      lower({ workPerTick: 0 });
      expect((await call('Rewind', { time: 1 })).state.stateHash).to.equal(state.stateHash);
    });
  });

  describe("of all a simulation's speeds", () => {
    it('refuse thousands at the highest speed, however they are given', async () => {
      const { call, refuses } = await virtualCluster({ onCollision: 'pass-through', pendulums: apart(2000) });
      const refusesAsTooFast = (method, request) => refuses(method, request, 'RESOURCE_EXHAUSTED', TOO_FAST);
      await refusesAsTooFast('LoadScenario', { scenario: { pendulums: apart(2000, { angularVelocity: 1e4 }) } });
      await refusesAsTooFast('LoadScenario', { scenario: { pendulums: apart(2000, { damping: 1e4 }) } });
      await refusesAsTooFast('Reset', { pendulums: many(2000, (id) => ({ id, angularVelocity: 1e4 })) });
      await call('Start', { manual: true });
      await refusesAsTooFast('StepOnce', { torques: many(2000, (pendulum) => ({ pendulum, torque: 1e6 })) });
      await refusesAsTooFast('AddEvents', {
        events: many(2000, (pendulum) => ({ push: { pendulum, angularVelocity: 1e4 } })),
      });
    });

    it('pause a run that torque drives past them, and let it be slowed', async () => {
      lower({ totalPace: 5000 });
      const { call, state } = await virtualCluster({
        onCollision: 'pass-through',
        pendulums: apart(10, { torque: 100 }),
      });
      await call('Start', { manual: true });
      expect((await rejectionOf(call('AdvanceTime', { seconds: 30 }))).message).to.match(TOO_FAST);
      // Each gains 400 rad/s a second, and no window may fly on far past the limit.
      expect((await state()).time).to.be.within(1.2, 1.3);
      lower({ totalPace: 1000 });
      for (let id = 0; id < 10; id++) await call('ConfigurePendulum', { pendulum: { id } });
      expect((await call('AdvanceTime', { seconds: 1 })).endedBy).to.equal('target');
    });

    it('pause a run whose events pass them within one tick', async () => {
      lower({ totalPace: 1e5 });
      const events = many(500, (pendulum) => ({
        time: 1e-6 * (1 + pendulum),
        push: { pendulum, angularVelocity: 1e4 },
      }));
      const { call, state } = await virtualCluster({ onCollision: 'pass-through', pendulums: apart(500), events });
      await call('Start', { manual: true });
      expect((await rejectionOf(call('AdvanceTime', { seconds: 0.01 }))).message).to.match(TOO_FAST);
      expect((await state()).pendingEventCount).to.be.above(300);
    });
  });
});
