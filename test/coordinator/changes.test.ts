import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { Simulation } from '../../src/library/index.js';
import { EngineRun } from '../support/engine.js';
import { virtualCluster } from '../support/virtual-cluster.js';
import { expectBalanced } from '../support/whole-ledger.js';

const SCENE = {
  maxTime: 2,
  onCollision: 'bounce',
  carts: [{ id: 'c', mass: 2, maxPosition: 90 }],
  pendulums: [
    { cart: 'c', angle: 0.4 },
    { parent: 0, angle: -0.3 },
    { pivotX: 300, angle: 0.2, angularVelocity: 1 },
  ],
  springs: [{ id: 's', pendulum: 2, anchor: { x: 350, y: 0 }, stiffness: 5, restLength: 40 }],
};

function stateAfter(seconds, scenario) {
  const simulation = new Simulation(scenario);
  simulation.advance(seconds);
  return simulation.state();
}

const withEvents = (...actions) => ({
  ...SCENE,
  events: actions.map((action, index) => ({ time: 0.21 + index / 10, ...action })),
});

describe('events that change a join or take a field away', () => {
  it('books the energy that a stiffer spring holds', () => {
    const { x, y } = stateAfter(0.21, SCENE).pendulums[2];
    const stretchMetres = (Math.hypot(x - 350, y) - 40) / 100;
    const { energy } = stateAfter(1, withEvents({ setSpring: { spring: 's', stiffness: 9 } }));
    expect(energy.eventWork).to.be.closeTo(((9 - 5) * stretchMetres ** 2) / 2, 1e-12);
    expectBalanced({ energy });
  });

  it('gives the motion of a scene that began that way', () => {
    const [first, , third] = SCENE.pendulums;
    const second = { angle: -0.3, pivotX: -200 };
    const { anchor, ...loose } = SCENE.springs[0];
    for (const [action, changed] of [
      [{ set: { pendulum: 1, pivotX: -200, unset: ['parent'] } }, { pendulums: [first, second, third] }],
      [{ set: { pendulum: 1, pivotX: -200, cart: 'c' } }, { pendulums: [first, { ...second, cart: 'c' }, third] }],
      [{ set: { pendulum: 0, unset: ['cart'] } }, { pendulums: SCENE.pendulums.with(0, { angle: 0.4 }) }],
      [{ set: { pendulum: 0, parent: 2 } }, { pendulums: SCENE.pendulums.with(0, { angle: 0.4, parent: 2 }) }],
      [{ setCart: { cart: 'c', unset: ['mass'] } }, { carts: [{ id: 'c' }] }],
      [{ setSpring: { spring: 's', otherPendulum: 1 } }, { springs: [{ ...loose, otherPendulum: 1 }] }],
      [{ setSpring: { spring: 's', unset: ['restLength'] } }, { springs: [{ ...loose, anchor, restLength: 50 }] }],
    ]) {
      const placesOf = (scenario) => stateAfter(0.5, scenario).pendulums.flatMap(({ x, y }) => [x, y]);
      const wanted = placesOf({ ...SCENE, ...changed });
      placesOf({ ...SCENE, events: [{ time: 0, ...action }] }).forEach((cm, index) =>
        expect(cm, JSON.stringify(action)).to.be.closeTo(wanted[index], 1e-9),
      );
    }
  });

  it('lets a cart that presses on an end stop go on', () => {
    for (const push of [{ mass: 1, force: 1 }, { acceleration: 1 }]) {
      const { carts, energy } = stateAfter(2, {
        onCollision: 'bounce',
        restitution: 0,
        carts: [{ id: 'c', maxPosition: 5, ...push }],
        events: [{ time: 1, setCart: { cart: 'c', unset: ['maxPosition'] } }],
      });
      expect(carts[0].position).to.be.closeTo(5 + 50, 1e-6);
      expectBalanced({ energy });
    }
  });

  it('changes no bit where it changes nothing', () => {
    const idle = withEvents(
      { setSpring: { spring: 's', stiffness: 5 } },
      { set: { pendulum: 2, unset: ['parent', 'vertices'] } },
      { setCart: { cart: 'c', unset: ['minPosition'] } },
    );
    expect(stateAfter(1, idle).stateHash).to.equal(stateAfter(1, SCENE).stateHash);
  });

  it('balances, replays and rewinds on a cluster', async () => {
    const { events } = withEvents(
      { setSpring: { spring: 's', otherPendulum: 1, damping: 1 } },
      { set: { pendulum: 1, pivotX: 150, cart: 'c' } },
      { setCart: { cart: 'c', unset: ['mass', 'maxPosition'] } },
      { set: { pendulum: 1, unset: ['cart'] } },
    );
    const { call, state, exported } = await virtualCluster(SCENE, { instanceCount: 2 });
    await call('Start', { manual: true });
    expect((await call('AddEvents', { events })).warnings).to.eql([]);
    await call('AdvanceTime', { seconds: 1 });
    const { stateHash, energy } = await state();
    expect((await call('ListEvents', { status: 'executed' })).events).to.have.length(4);
    expect(stateHash).to.equal(stateAfter(1, { ...SCENE, events }).stateHash);
    expectBalanced({ energy });
    expect(replayRunFile(await exported()))
      .to.include({ stateHash })
      .and.not.have.property('mismatch');
    await call('Rewind', { time: 0.35 });
    await call('AdvanceTime', { seconds: 0.65 });
    expect((await state()).stateHash).to.equal(stateHash);
  });

  it('outlasts an edit of other fields of the spring, unless that was stored when edits replaced it whole', async () => {
    const { call, exported } = await virtualCluster(withEvents({ setSpring: { spring: 's', otherPendulum: 1 } }));
    await call('Start', { manual: true });
    await call('AdvanceTime', { seconds: 0.5 });
    await call('UpdateScenario', { springs: [{ id: 's', stiffness: 7 }] });
    expect((await call('GetScene')).springs[0]).to.include({ otherPendulum: 1, stiffness: 7 });
    await call('AdvanceTime', { seconds: 0.5 });
    const file = JSON.parse(await exported());
    expect(replayRunFile(JSON.stringify(file))).not.to.have.property('mismatch');

    const whole = { ...SCENE.springs[0], stiffness: 7 };
    const events = withEvents({ setSpring: { spring: 's', otherPendulum: 1 } }).events;
    events.push({ time: 0.5, removeSpring: { spring: 's' } }, { time: 0.5, addSpring: whole });
    const journal = file.journal.map(({ at, command }) => ({ at, command }));
    const older = replayRunFile(JSON.stringify({ ...file, formatVersion: 2, commandVersion: undefined, journal }));
    expect(older.stateHash).to.equal(stateAfter(1, { ...SCENE, events }).stateHash);
    expect(() => replayRunFile(JSON.stringify({ ...file, commandVersion: 99 }))).to.throw(/newer release/);
  });

  it('forecasts just the failures that a run has', () => {
    const removal = (pendulum) => ({ removePendulum: { pendulum } });
    for (const [actions, cause] of [
      [[{ set: { pendulum: 1, unset: ['parent'] } }, removal(0), { removeCart: { cart: 'c' } }]],
      [[{ set: { pendulum: 1, cart: 'c' } }, removal(0), { removeCart: { cart: 'c' } }], 'pendulum 1 hangs from it'],
      [[{ setSpring: { spring: 's', pendulum: 1 } }, removal(2), removal(1)], 'spring "s" is tied to it'],
      [[{ setSpring: { spring: 's', otherPendulum: 2 } }], 'both its ends are on pendulum 2'],
      [[{ setSpring: { spring: 's', otherPendulum: 7 } }], 'there is no pendulum 7'],
      [[{ setSpring: { spring: 't', damping: 1 } }], 'spring "t"'],
      [[{ setCart: { cart: 'c', force: 1, unset: ['mass'] } }], 'a servo, which takes no force'],
      [[{ setCart: { cart: 'c', unset: ['maxPosition'] } }, { setCart: { cart: 'c', position: 200 } }]],
    ]) {
      const scenario = withEvents(...actions);
      const { events } = EngineRun.start(scenario).to(1).simulation;
      const reasons = actions.flatMap((_, index) => events.get(index + 1).record.reason ?? []);
      const forecast = new Simulation(scenario).state().warnings.filter((warning) => warning.includes('will fail'));
      for (const messages of [reasons, forecast]) {
        expect(messages, JSON.stringify(actions)).to.have.length(cause ? 1 : 0);
        if (cause) expect(messages[0]).to.include(cause);
      }
    }
  });

  it('refuses bad input with its cause', () => {
    for (const [action, cause] of [
      [{ set: { pendulum: 1, unset: ['mass'] } }, /unset\[0\] is "mass"; it must be one of "parent"/],
      [{ set: { pendulum: 1, parent: 2, unset: ['parent'] } }, /set\.parent is both given and unset/],
      [{ setCart: { cart: 'c', unset: [] } }, /setCart changes nothing/],
      [{ setSpring: { spring: 's' } }, /setSpring changes nothing/],
      [{ setSpring: { spring: 's', otherPendulum: 0, anchor: {} } }, /both otherPendulum and anchor/],
      [{ setSpring: { spring: 's', restLength: 0 } }, /restLength is 0/],
    ])
      expect(() => new Simulation(withEvents(action))).to.throw(cause);
  });
});
