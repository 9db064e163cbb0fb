import { expect } from 'chai';
import { cartIn } from '../../src/core/engine/find-in-world.js';
import { EngineRun } from '../support/engine.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const shaken = (cart = {}, events = []) => ({
  maxTime: 0,
  carts: [{ id: 'shaker', shakeX: 2, shakeY: 1, shakeFrequency: 1, ...cart }],
  pendulums: [{ cart: 'shaker', angle: 0.1 }],
  events,
});
const setAt = (time, fields) => ({ time, setCart: { cart: 'shaker', ...fields } });
const pivotXOf = ({ pendulums: [{ x, length, angle }] }) => x - length * Math.sin(angle);
const phaseOf = (run) => cartIn(run.simulation.world, 'shaker').shakePhase;

describe('a shake whose frequency changes', () => {
  const pivotAfter = (cycles, phase = 0) => 2 * Math.sin(2 * Math.PI * cycles + phase);

  it('goes on from its phase, through any number of changes', () => {
    const frequencies = [1.5, 0, 30, 0.7];
    const events = frequencies.map((shakeFrequency, index) => setAt(1.3 + 0.307 * index, { shakeFrequency }));
    const run = EngineRun.start(shaken({ shakePhase: 0.4 }, events));
    let cycles = 1.3;
    frequencies.forEach((frequency, index) => {
      for (const seconds of [0, 0.2]) {
        const state = run.to(events[index].time + seconds).state();
        expect(pivotXOf(state)).to.be.closeTo(pivotAfter(cycles + frequency * seconds, 0.4), 1e-9);
      }
      cycles += frequency * 0.307;
    });
  });

  it('begins from rest with no jump', () => {
    const still = { shakeX: 0, shakeY: 0, shakeFrequency: 0 };
    const run = EngineRun.start(shaken(still, [setAt(1.3, { shakeX: 2, shakeFrequency: 1 })]));
    expect(pivotXOf(run.to(1.5).state())).to.be.closeTo(pivotAfter(0.2), 1e-9);
  });

  it('takes a phase that is given with it', () => {
    const run = EngineRun.start(shaken({}, [setAt(1.3, { shakeFrequency: 1.5, shakePhase: 0 })]));
    expect(pivotXOf(run.to(1.4).state())).to.be.closeTo(pivotAfter(1.5 * 1.4), 1e-9);
  });

  it('keeps the very same phase where whole cycles are gained, or nothing shakes', () => {
    for (const [cart, time, shakeFrequency] of [
      [{}, 2, 1.5],
      [{ shakeFrequency: 1.1 }, 0.2, 6.1],
      [{ shakeX: 0, shakeY: 0 }, 1.3, 1.5],
    ]) {
      const run = EngineRun.start(shaken({ ...cart, shakePhase: 0.4 }, [setAt(time, { shakeFrequency })]));
      expect(phaseOf(run.to(2.1))).to.equal(0.4);
    }
  });

  const ways = {
    AddEvents: { events: [{ setCart: { cart: 'shaker', shakeFrequency: 1.5 } }] },
    UpdateScenario: { carts: [{ id: 'shaker', shakeFrequency: 1.5 }] },
  };
  for (const [method, request] of Object.entries(ways)) {
    it(`does not jump at ${method}, and begins with its own phase after a Reset`, async () => {
      const { call } = await virtualCluster(shaken());
      await call('Start', { manual: true });
      await call('SetTime', { time: 1.3 });
      await call(method, request);
      expect(pivotXOf((await call('SetTime', { time: 1.5 })).state)).to.be.closeTo(pivotAfter(1.3 + 0.3), 1e-9);
      expect(pivotXOf((await call('Reset')).state)).to.be.closeTo(0, 1e-9);
    });
  }
});
