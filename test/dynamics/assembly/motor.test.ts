import { expect } from 'chai';
import { parseTarget, withValues } from '../../../src/core/scenario/parse-field-path.js';
import { parseScenario } from '../../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../../src/core/scenario/file/write-scenario.js';
import { resolveUpdate } from '../../../src/core/scenario/partial-update.js';
import { EngineRun, resolveScenario } from '../../support/engine.js';
import { expectBalanced } from '../../support/whole-ledger.js';

const quick = { resistance: 2, torqueConstant: 0.1 };
const motor = { ...quick, inductance: 0.2 };
const onRail = { ...motor, radius: 1 };
const first = (run) => run.state().pendulums[0];
const reasonOf = (run) => run.to(1).simulation.events.get(1).record.reason;

describe('a motor', () => {
  for (const inductance of [2e-5, 2e-4, 0.02]) {
    it(`spins a weightless wheel up as the closed form has it, with ${inductance} H`, () => {
      const wheel = {
        gravity: 0,
        length: 10,
        voltage: 6,
        motor: { ...quick, inductance, gearRatio: 3, inertia: 1e-3 },
      };
      const run = EngineRun.start({ pendulums: [wheel] });
      const [inertia, coupling] = [0.01 + 9e-3, 0.3];
      // The roots of L·s² + R·s + coupling² / inertia.
      const fast = -(2 + Math.sqrt(4 - (4 * inductance * coupling ** 2) / inertia)) / (2 * inductance);
      const slow = coupling ** 2 / (inertia * inductance * fast);
      for (const time of [3e-5, 0.004, 0.31, 1]) {
        const [ofSlow, ofFast] = [Math.exp(slow * time), Math.exp(fast * time)];
        const { current, angularVelocity } = first(run.to(time));
        expect(current).to.be.closeTo((6 * (ofSlow - ofFast)) / (inductance * (slow - fast)), 1e-11);
        expect(angularVelocity).to.be.closeTo(20 * (1 - (slow * ofFast - fast * ofSlow) / (slow - fast)), 1e-11);
        expectBalanced(run.state());
      }
    });
  }

  it('breaks dry friction loose at the instant at which its rising current can', () => {
    const run = EngineRun.start({ pendulums: [{ friction: 0.15, voltage: 6, motor }] });
    expect(first(run.to(0.1 * Math.LN2 - 1e-6)).angularVelocity).to.equal(0);
    expect(first(run).current).to.be.closeTo(1.5, 2e-5);
    expect(first(run.to(0.1 * Math.LN2 + 1e-6)).angularVelocity).to.be.above(0);
  });

  it('has its current in the hash only where that is a state, and shows nothing where it is absent', () => {
    const stateOf = (fields) => EngineRun.start({ pendulums: [fields] }).state();
    expect(stateOf({ motor, current: 1 }).stateHash).not.to.equal(stateOf({ motor }).stateHash);
    expect(stateOf({ motor: quick, voltage: 1 }).stateHash).to.equal(stateOf({}).stateHash);
    expect(stateOf({ motor: quick }).energy).to.include({ supplyWork: 0, coilLoss: 0, coil: 0 });
    expect(JSON.stringify(stateOf({ rodMass: 1 }))).not.to.match(/current|voltage|motor|coil|supply/);
  });

  it('returns to its starting current at a stop-and-reset, also after a restore', () => {
    const obstacles = [{ vertices: [{ x: 10, y: 1 }] }];
    const scene = { onCollision: 'stop-and-reset', obstacles, pendulums: [{ motor, voltage: 30, current: 0.5 }] };
    const probe = EngineRun.start(scene).to(1);
    const run = EngineRun.start(scene).to(0.05).restored();
    const { time } = probe.collisions[0];
    expect(first(run.to(time + 0.05)).current).to.be.closeTo(first(EngineRun.start(scene).to(0.05)).current, 1e-6);
    expectBalanced(run.state());
  });

  it('is added, changed member by member and taken away by events, with the ledger balanced', () => {
    const events = [
      { time: 0.105, setCart: { cart: 'c', voltage: 3, motor: onRail } },
      { time: 0.205, setCart: { cart: 'c', motor: { resistance: 4 } } },
      { time: 0.305, setCart: { cart: 'c', current: -1 } },
      { time: 0.405, setCart: { cart: 'c', unset: ['motor', 'voltage'] } },
    ];
    const run = EngineRun.start({ carts: [{ id: 'c', mass: 50 }], pendulums: [{ cart: 'c' }], events });
    const currentAt = (time) => run.to(time).state().carts[0].current;
    expect(currentAt(0.1)).to.equal(undefined);
    const before = currentAt(0.205 - 1e-7);
    expect(before).to.be.above(0.5);
    expect(currentAt(0.205)).to.be.closeTo(before, 1e-5);
    expect(currentAt(0.305)).to.equal(-1);
    expect(currentAt(0.5)).to.equal(undefined);
    expect(run.state().energy.coilLoss).to.be.above(0);
    expectBalanced(run.state());
  });

  it('keeps its bits through an event that changes nothing', () => {
    const hashWith = (events) =>
      EngineRun.start({ pendulums: [{ motor, voltage: 3 }], events })
        .to(0.5)
        .state().stateHash;
    expect(hashWith([{ time: 0.105, set: { pendulum: 0, voltage: 3, motor: { resistance: 2 } } }])).to.equal(
      hashWith([]),
    );
  });

  for (const [list, body, message] of [
    ['pendulums', { voltage: 1 }, 'voltage is 1, but there is no motor'],
    ['pendulums', { current: 1 }, 'current is 1, but there is no motor'],
    ['pendulums', { motor: { resistance: 1 } }, 'motor.torqueConstant is missing'],
    ['pendulums', { motor: onRail }, 'only a motor on a cart has a pinion'],
    ['pendulums', { motor: quick, current: 1 }, 'with no motor.inductance'],
    ['pendulums', { motor: { ...quick, inductance: 1e-6 } }, 'too fast to follow'],
    ['pendulums', { motor: { ...quick, gearRatio: 0 } }, 'turns nothing'],
    ['carts', { motor: onRail }, 'is a servo'],
    ['carts', { mass: 1, motor }, 'motor.radius is missing'],
  ]) {
    it(`is refused in a scenario and in an event: ${message}`, () => {
      expect(() => resolveScenario({ [list]: [body] })).to.throw(message);
      const change = list === 'carts' ? { setCart: { cart: 'cart-0', ...body } } : { set: { pendulum: 0, ...body } };
      expect(reasonOf(EngineRun.start({ [list]: [{}], events: [{ time: 0.1, ...change }] }))).to.include(message);
    });
  }

  it('is read with units and defaults, saved, updated and swept', () => {
    const text = `
      defaults: { motor: { resistance: 2 ohm, torqueConstant: 30 mNm/A, gearRatio: 5 } }
      pendulums: [{ voltage: 6 V, current: 20 mA, motor: { inductance: 3 mH } }]
      carts: [{ id: motor, mass: 1, motor: { resistance: 1 Ω, torqueConstant: 0.1, radius: 5 mm } }]`;
    const input = parseScenario(text, 'a.yaml').scenario;
    const scenario = resolveScenario(input);
    const read = { resistance: 2, torqueConstant: 0.03, inductance: 0.003, gearRatio: 5, inertia: 0 };
    expect(scenario.pendulums[0]).to.deep.include({ voltage: 6, current: 0.02, motor: read });
    expect(resolveScenario(parseScenario(scenarioText(scenario), 'b.yaml').scenario)).to.deep.equal(scenario);

    const { edit } = resolveUpdate(scenario, { pendulums: [{ id: 0, motor: { resistance: 7 } }] });
    expect(edit.pendulums[0].item.motor).to.deep.equal({ ...read, resistance: 7 });

    const names = ['0.motor.resistance', 'cart.motor.radius', 'cart.motor.motor.resistance', 'cart.motor.force'];
    const swept = resolveScenario(withValues(input, names.map(parseTarget), [3, 4, 5, 6]));
    expect(swept.pendulums[0].motor).to.deep.equal({ ...read, resistance: 3 });
    expect(swept.carts[0].motor).to.include({ radius: 4, resistance: 5, torqueConstant: 0.1 });
    expect(swept.carts[0].force).to.equal(6);
  });
});
