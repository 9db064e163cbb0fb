import { expect } from 'chai';
import { runChecked } from '../../src/lab/runs/run-scenario.js';
import { LIMITS } from '../../src/core/basics/limits.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { inspectScenario, parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../src/core/scenario/file/write-scenario.js';
import { Resolver } from '../../src/core/scenario/fill-defaults.js';
import { many } from '../support/limits.js';

const inspect = (file) => inspectScenario(typeof file === 'string' ? file : JSON.stringify(file), 'f');
const resolved = (text) => {
  const resolver = new Resolver();
  return resolver.accept(resolver.scenario(parseScenario(text).scenario));
};
const chain = (count) => many(count, (id) => (id === 0 ? {} : { parent: id - 1 }));
const onCart = (count) => ({ carts: [{ id: 'c' }], pendulums: many(count, (id) => ({ cart: 'c', pivotX: 10 * id })) });
const row = (count) => ({
  pendulums: many(count, (id) => ({ pivotX: 10 * id })),
  springs: many(count - 1, (id) => ({ pendulum: id, otherPendulum: id + 1, stiffness: 1 })),
});

describe('mechanisms in a file', () => {
  const WITH_UNITS = `
    defaults: { friction: 2 N·cm }
    carts:
      - { id: c, mass: 500 g, force: 0.2 kN, velocity: 0.3 m/s, friction: 1 N, min_position: -2 m }
      - { shakeY: 5 mm, shakeFrequency: 0.03 kHz, shakePhase: 180 deg, acceleration: 50 cm/s^2 }
    pendulums:
      - { cart: c, inertia: 30 kg·cm², drag: 0.1 1/rad, driveTorque: 1 Nm, driveFrequency: 2 Hz, friction: 0 }
      - { parent: 0, rodMass: 100 g, inertia: 0.5 kg m^2, massOffset: 0.1 m }
    springs:
      - { pendulum: 1, anchor: { x: 0.3 m, y: -10 }, stiffness: 2 N/cm, damping: 3 Ns/m }
    events:
      - { time: 1, setCart: { cart: c, velocity: 20 mm/s } }
      - { time: 1, addSpring: { id: s, pendulum: 0, otherPendulum: 1, stiffness: 4 N/m, restLength: 0.2 m } }`;

  for (const [text, advice] of [
    ['{ cart: [{ id: a }], pendulums: [{}] }', 'did you mean carts?'],
    ['carts: { x: 1 }', 'did you mean position?'],
    ['driveAmplitude: 1', 'did you mean driveTorque?'],
    ['driveFrequency: 2 rad/s', 'write 0.318309886183791 Hz'],
    ['driveFrequency: 90 rpm', 'write 1.5 Hz'],
    ['springs: { pendulums: [0, 1] }', 'pendulum and otherPendulum'],
    ['springs: { cart: c }', 'tied only to pendulums'],
    ['events: { time: 1, push: { cart: c } }', 'setCart'],
    ['events: { time: 1, set: { cart: c, force: 1 } }', 'setCart'],
  ]) {
    it(`get advice on ${text}`, () => expect(() => parseScenario(text)).to.throw(advice));
  }

  it('take units, and default their ids and rest lengths', () => {
    const { carts, pendulums, springs, events } = resolved(WITH_UNITS);
    expect(carts[0]).to.include({ mass: 0.5, force: 200, velocity: 30, friction: 1, minPosition: -200 });
    expect(carts[1]).to.include({ id: 'cart-1', shakeY: 0.5, shakeFrequency: 30, shakePhase: Math.PI });
    expect(carts[1]).to.include({ acceleration: 0.5 }).and.not.have.property('mass');
    expect(pendulums[0]).to.include({ inertia: 0.003, drag: 0.1, driveTorque: 1, driveFrequency: 2, friction: 0 });
    expect(pendulums[1]).to.include({ rodMass: 0.1, inertia: 0.5, massOffset: 10, friction: 0.02 });
    // From (0, −50) to (30, −10).
    expect(springs[0]).to.include({ id: 'spring-0', stiffness: 200, damping: 3, restLength: 50 });
    expect(events[0].setCart).to.eql({ cart: 'c', velocity: 2 });
    expect(events[1].addSpring).to.include({ stiffness: 4, restLength: 20 });
  });

  it('are saved so that they read back the same, with no warning', () => {
    const saved = scenarioText(resolved(WITH_UNITS));
    expect(resolved(saved)).to.eql(resolved(WITH_UNITS));
    expect(inspect(saved).warnings).to.eql([]);
  });

  const spring = (fields) => ({
    onCollision: 'pass-through',
    pendulums: [{}, {}],
    springs: [{ pendulum: 0, stiffness: 1, ...fields }],
  });
  const expecting = (state) => ({ carts: [{ id: 'c' }], pendulums: [{}], expect: { states: [{ time: 1, ...state }] } });
  for (const [file, message] of [
    [
      { pendulums: [{ parent: 1 }, { parent: 0 }] },
      'pendulums[0].parent is 1, which makes a cycle of parents: 0 → 1 → 0',
    ],
    [{ pendulums: [{ parent: 7 }] }, 'there is no pendulum 7'],
    [{ pendulums: [{ cart: 'c' }] }, 'there is no cart "c"'],
    [{ carts: [{ id: 'c' }], pendulums: [{}, { parent: 0, cart: 'c' }] }, 'both parent 0 and cart "c"'],
    [{ pendulums: [{ mass: 0 }] }, 'unless there is a rodMass or an inertia'],
    [{ pendulums: [{ massOffset: 50 }] }, 'it must leave the mass away from the pivot'],
    [{ carts: [{ force: 1 }] }, 'a servo, which takes no force'],
    [{ carts: [{ mass: 1, acceleration: 1 }] }, 'only a servo, which has no mass, takes acceleration'],
    [{ carts: [{ position: 30, maxPosition: 20 }] }, 'outside the end stops'],
    [{ carts: [{ minPosition: 20, maxPosition: 20 }] }, 'it must be below maxPosition'],
    [{ carts: [{ id: 'c' }, { id: 'c' }] }, 'each must be different'],
    [{ carts: [{ velocity: '1 N' }] }, 'a unit of force, not of velocity'],
    [spring({ otherPendulum: 1 }), 'a spring of no length'],
    [spring({ anchor: { x: 9, y: 0 }, restLength: 0 }), 'a spring of no length'],
    [spring({ otherPendulum: 0 }), 'both its ends are on pendulum 0'],
    [spring({ otherPendulum: 5 }), 'there is no pendulum 5'],
    [spring({}), 'neither otherPendulum nor anchor'],
    [spring({ anchor: { x: 9, y: 0 }, k: 1 }), 'did you mean stiffness?'],
    [{ events: [{ time: 1, setCart: { cart: 'c' } }] }, 'setCart changes nothing'],
    [expecting({ cart: 'd', position: 0 }), 'it must be the id of a cart'],
    [expecting({ cart: 'c', angle: 0 }), 'angle is not a field of a cart'],
    [expecting({ cart: 'c', pendulum: 0, angle: 0 }), 'both pendulum and cart'],
    [expecting({ angle: 0 }), 'no pendulum or cart'],
  ]) {
    it(`are refused as ${JSON.stringify(file)}`, () => expect(inspect(file).errors[0]).to.include(message));
  }

  for (const [fileOf, most, message] of [
    [(count) => ({ pendulums: chain(count) }), LIMITS.chainLinks, 'links, the most allowed'],
    [onCart, LIMITS.hangingPendulums, 'hang, directly or not, from cart "c"'],
    [row, LIMITS.joinedPendulums, 'pendulums are joined'],
  ]) {
    it(`may have ${most}, and no more: ${message}`, () => {
      expect(inspect(fileOf(most)).errors).to.eql([]);
      expect(inspect(fileOf(most + 1)).errors[0])
        .to.include(message)
        .and.include(most);
    });
  }

  for (const [file, message] of [
    [{ pendulums: [{}, { parent: 0, pivotX: 30 }] }, 'pivotX is 30, but it plays no part'],
    [{ pendulums: [{ driveTorque: 1 }] }, 'with no driveFrequency'],
    [{ pendulums: [{ drivePhase: 90 }] }, 'looks like degrees'],
    [{ carts: [{ shakeY: 2 }] }, 'with no shakeFrequency'],
    [{ carts: [{ minPosition: -2.4 }] }, 'looks like metres'],
    [spring({ anchor: { x: 9, y: 0 }, restLength: 0.3 }), 'looks like metres'],
    [spring({ anchor: { x: 9, y: 0 }, stiffness: 0 }), 'it does nothing'],
    [{ pendulums: chain(2), events: [{ time: 1, removePendulum: { pendulum: 0 } }] }, 'while pendulum 1 hangs from it'],
  ]) {
    it(`are warned of as ${JSON.stringify(file)}`, () => {
      const { errors, warnings } = inspect(file);
      expect([errors, warnings.length]).to.eql([[], 1]);
      expect(warnings[0]).to.include(message);
    });
  }

  it("pass or fail an expect block by a cart's motion", async () => {
    const { scenario, expect: expected } = parseScenario(`
      maxTime: 2
      carts: [{ id: c, mass: 2, force: 1 }]
      events: [{ time: 1.5, removeCart: { cart: c } }]
      expect:
        states:
          - { time: 1, cart: c, position: 0.25 m, velocity: 50.001 }
          - { time: 2, cart: c, position: 100 }`);
    const check = new ExpectationCheck(expected);
    const verdicts = check.verdicts(await runChecked(scenario, {}, check));
    expect(verdicts.map(({ passed }) => passed)).to.eql([true, false, false]);
    expect(verdicts[2].reason).to.equal('the cart does not exist then');
  });
});
