import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { Simulation } from '../../src/library/simulation.js';
import { linearize } from '../../src/library/linearize.js';

const answers = JSON.parse(readFileSync(new URL('answers.json', import.meta.url), 'utf8'));
const { PI, sqrt } = Math;
const G = 9.81;

function expectClose(actual, expected, tolerance = 1e-11) {
  const [ours, theirs] = [actual, expected].map((numbers) => [numbers].flat(2));
  expect(ours).to.have.length(theirs.length);
  ours.forEach((value, at) => expect(value, `number ${at}`).to.be.closeTo(theirs[at], tolerance));
}

const speedsOf = ({ modes }) => modes.map(({ frequency }) => 2 * PI * frequency);
const one = (pendulum, more = {}) => ({ pendulums: [{ length: 100, ...pendulum }], ...more });
const failureOf = (scenario, options?) =>
  linearize(scenario, options).then(
    () => expect.fail('it was not refused'),
    ({ message }) => message,
  );
const warningsOf = async (scenario, options?) => (await linearize(scenario, options)).warnings.join('\n');

describe('a linear model', () => {
  it('has the matrices of an independent model', async () => {
    for (const { scenario, states, inputs, A, B } of answers.linearize) {
      const model = await linearize(scenario);
      expect(model).to.deep.include({ states, inputs, stability: 'unstable', controllable: true });
      expectClose([...model.A, ...model.B], [...A, ...B], 1e-7);
    }
  });

  it('has the two modes of coupled pendulums', async () => {
    const { modes, eigenvalues, stability } = await linearize(answers.modes.scenario);
    expectClose(
      modes.map(({ frequency }) => frequency),
      answers.modes.frequencies,
      1e-13,
    );
    expectClose(
      modes.map(({ shape }) => Object.values(shape)),
      [1, 1, 1, -1],
    );
    expect([stability, eigenvalues.length, ...modes.map(({ dampingRatio }) => dampingRatio)]).to.eql([
      'neutral',
      4,
      0,
      0,
    ]);
  });

  describe('is about the nearest equilibrium', () => {
    const angleFrom = async (pendulum, more?) => (await linearize(one(pendulum, more))).equilibrium['0.angle'];

    it('whether that stands or hangs', async () => {
      for (const [angle, nearest] of [
        [0.25, 0],
        [2.9, PI],
        [PI / 2, 0],
        [-PI / 2, 0],
        [1.57, 0],
        [1.572, PI],
        [-2, -PI],
        [6, 2 * PI],
      ])
        expect(await angleFrom({ angle, angularVelocity: 1 }), `from ${angle}`).to.equal(nearest);
      expectClose(await angleFrom({ angle: 1.5, torque: 0.99 * G }), Math.asin(0.99));
      expectClose(await angleFrom({ angle: -2.5, torque: G / 2 }), -PI - PI / 6);
    });

    it('for each link of a chain', async () => {
      for (const angles of [
        [1.4, 1.7, -1.5],
        [1.7, -1.4, 3],
        [-1.6, 1.6, 1.5],
      ]) {
        const pendulums = angles.map((angle, id) => ({ angle, ...(id > 0 && { parent: id - 1 }) }));
        const { equilibrium } = await linearize({ pendulums });
        expect(Object.values(equilibrium)).to.eql(angles.flatMap((angle) => [PI * Math.round(angle / PI) + 0, 0]));
      }
    });

    it('and leaves a free cart where it starts', async () => {
      const model = await linearize(
        one({ cart: 'c', angle: 1 }, { carts: [{ id: 'c', mass: 2, position: 37, velocity: 5 }] }),
      );
      expect(Object.values(model.equilibrium)).to.eql([0, 0, 0.37, 0]);
      expect(model.modes.map(({ kind }) => kind)).to.eql(['rigid', 'oscillation']);
      expectClose(speedsOf(model), [0, sqrt(1.5 * G)]);
      expectClose(Object.values(model.modes[1].shape), [1, -1 / 3]);
    });

    it('and finds no swing in the drift of two carts that a spring ties', async () => {
      const { eigenvalues, stability, equilibrium } = await linearize({
        carts: [{ mass: 1 }, { mass: 1, position: 10 }],
        pendulums: [{ cart: 'cart-0' }, { cart: 'cart-1', pivotX: 60 }],
        springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 7, restLength: 50 }],
      });
      expect(eigenvalues.map(({ imaginary }) => Math.abs(imaginary) > 1)).to.eql([
        false,
        false,
        ...Array(6).fill(true),
      ]);
      expect([stability, eigenvalues[0], eigenvalues[1]]).to.eql([
        'neutral',
        ...Array(2).fill({ real: 0, imaginary: 0 }),
      ]);
      expectClose([equilibrium['cart.cart-0.position'], equilibrium['cart.cart-1.position']], [0.1, 0]);
    });

    it('also where a controller starts at its limit', async () => {
      const forces = [{ cart: 'c', force: 'max(-1, min(1, -position))' }];
      const { equilibrium } = await linearize(
        one({ cart: 'c' }, { carts: [{ id: 'c', mass: 1, position: 300 }], forces }),
      );
      expect(Object.values(equilibrium)).to.eql([0, 0, 0, 0]);
    });

    it('relative to a servo that accelerates, or spins', async () => {
      const pulled = await linearize(one({ cart: 'c' }, { carts: [{ id: 'c', acceleration: 3 }] }));
      expectClose([pulled.equilibrium['0.angle'], ...speedsOf(pulled)], [-Math.atan(3 / G), sqrt(Math.hypot(3, G))]);
      const carts = [{ id: 'c', armLength: 20, angularVelocity: 5 }];
      const cone = await linearize(one({ cart: 'c', angle: 0.7 }, { carts }));
      const angle = Math.acos(G / 25);
      expectClose([cone.equilibrium['0.angle'], ...speedsOf(cone)], [angle, 5 * Math.sin(angle)]);
      expect([cone.states.length, cone.warnings.join()]).to.satisfy(
        ([count, text]) => count === 2 && /relative/.test(text),
      );
      expect(await angleFrom({ cart: 'c', angle: 0.5 }, { carts })).to.equal(0);
    });

    it('at which no string pushes', async () => {
      const model = await linearize(one({ string: true, angle: 2.9, stretch: -10 }));
      expect(model.equilibrium).to.eql({ '0.angle': 0, '0.angularVelocity': 0 });
      expect(model.warnings.join()).to.include('the string of pendulum 0 would have to push');
      const elastic = await linearize(one({ string: true, stiffness: 50, angle: 2.9, stretch: -10 }));
      expectClose(speedsOf(elastic), [sqrt(G / (1 + G / 50)), sqrt(50)]);
    });

    it('or says that there is none, and takes the start if asked', async () => {
      const pushed = one({ cart: 'c' }, { carts: [{ id: 'c', mass: 2, force: 3 }] });
      for (const scenario of [pushed, one({ torque: 1.001 * G })])
        expect(await failureOf(scenario)).to.match(/no equilibrium was found.*`atStart`/);
      const { rates, stability } = await linearize(pushed, { atStart: true });
      expect(stability).to.equal(null);
      expectClose(Object.values(rates), [0, -1.5, 0, 1.5]);
    });
  });

  it('tells an overdamped swing as two decays', async () => {
    const { modes, stability } = await linearize(one({ gravity: 4, damping: 5 }));
    expect([stability, ...modes.map(({ kind }) => kind)]).to.eql(['stable', 'decay', 'decay']);
    expectClose(speedsOf({ modes }), [1, 4]);
  });

  it('names the mode that cannot be controlled or seen', async () => {
    const twins = (length) => ({
      carts: [{ id: 'c', mass: 1, actuator: {}, sensor: {} }],
      pendulums: [{ cart: 'c' }, { cart: 'c', pivotX: 80, length }],
    });
    const { modes, outputs, C } = await linearize(twins(50));
    expect([outputs, C]).to.eql([['cart.c.position'], [[0, 0, 0, 0, 1, 0]]]);
    expect(modes.map(({ controllable, observable }) => [controllable, observable])).to.eql([
      [true, true],
      [false, false],
      [true, true],
    ]);
    expect(await linearize(twins(50.01))).to.include({ controllable: true, observable: true });
    const blind = await linearize(answers.linearize[1].scenario, { outputs: ['0'] });
    expect(blind.modes.filter(({ observable }) => !observable).map(({ kind }) => kind)).to.eql(['rigid']);
  });

  it('finds the modes of a row that have a node at the input, and those that twins share', async () => {
    const pendulums = Array.from({ length: 15 }, (_, at) => ({ pivotX: 50 * at }));
    const springs = pendulums
      .slice(1)
      .map((_, at) => ({ pendulum: at, otherPendulum: at + 1, stiffness: 5, restLength: 50 }));
    const { modes } = await linearize({ pendulums, springs }, { inputs: ['7'], outputs: ['0'] });
    expect(modes.map(({ controllable, observable }) => [controllable, observable])).to.eql(
      modes.map((_, at) => [at % 2 === 0, true]),
    );
    const triplets = {
      carts: [{ id: 'c', mass: 1 }],
      pendulums: pendulums.slice(0, 3).map((each) => ({ ...each, cart: 'c' })),
    };
    const reachedBy = async (inputs) =>
      (await linearize(triplets, { inputs })).modes.map(({ controllable }) => controllable);
    expect(await reachedBy(['c', '0'])).to.eql([true, false, false, true]);
    expect(await reachedBy(['c', '0', '1'])).to.eql([true, true, true, true]);
  });

  describe('makes no swing of rounding', () => {
    const ZERO = { real: 0, imaginary: 0 };
    const held = (gain, damping = 0, length = 100) =>
      one({ angle: 2.967, length, damping }, { forces: [{ pendulum: 0, torque: `-${gain} * (angle - pi)` }] });

    it('at a fold or a critical gain, where it cannot decide', async () => {
      for (const [scenario, angle] of [
        [held(G), PI],
        [held(2.943, 0, 30), PI],
        [one({ torque: G }), PI / 2],
      ])
        expect(await linearize(scenario)).to.deep.include({
          stability: 'undecided',
          eigenvalues: [ZERO, ZERO],
          equilibrium: { '0.angle': angle, '0.angularVelocity': 0 },
        });
      expect(await linearize(held(G, 4))).to.include({ stability: 'undecided' });
      const { eigenvalues, stability } = await linearize(one({ angle: PI / 2 }), { atStart: true });
      expect([stability, ...eigenvalues]).to.eql([null, ZERO, ZERO]);
    });

    it('at critical damping', async () => {
      const model = await linearize(one({ length: 981, damping: 2 }));
      expect(model.modes.map(({ kind }) => kind)).to.eql(['decay', 'decay']);
      expectClose(speedsOf(model), [1, 1]);
    });

    it('but keeps one that is only slow, also beside a fast coil', async () => {
      expectClose(speedsOf(await linearize(held(G + 1e-6))), [1e-3]);
      expect((await linearize(one({ length: 981, damping: 1.999999 }))).modes[0].kind).to.equal('oscillation');
      const motor = { resistance: 10, inductance: 0.001, torqueConstant: 0.05 };
      const carts = [{ id: 'c', armLength: 50, inertia: 1, motor }];
      const model = await linearize(one({ cart: 'c', gravity: 0.004 }, { carts }));
      expect(model.modes.map(({ kind }) => kind)).to.eql(['rigid', 'decay', 'oscillation', 'decay']);
      expectClose(speedsOf(model)[2], sqrt(0.005), 1e-6);
    });
  });

  it('says that it drops the speed of a free arm, or of a free cart if that matters', async () => {
    const on = (cart, more?) => one({ cart: 'c' }, { carts: [{ id: 'c', ...cart }], ...more });
    const spinning = on({ armLength: 50, inertia: 1, angularVelocity: 5 });
    expect(await warningsOf(spinning)).to.include('cart.c.angularVelocity starts at 5 rad/s, but');
    expect(await warningsOf(spinning, { atStart: true })).to.equal('');
    const forces = [{ cart: 'c', force: '-(velocity / 100)^3' }];
    expect(await warningsOf(on({ mass: 1, velocity: 200 }, { forces }))).to.include('cart.c.velocity starts at 2 m/s');
    expect(await warningsOf(on({ mass: 1, velocity: 200 }))).to.equal('');
  });

  it('has states for a servo or a hoist only if it is an input', async () => {
    const crane = one({ cart: 'c' }, { carts: [{ id: 'c' }] });
    expect((await linearize(crane)).states).to.eql(['0.angle', '0.angularVelocity']);
    const { states, B } = await linearize(crane, { inputs: ['c', '0.hoistAcceleration'] });
    expect(states.slice(2)).to.eql(['0.length', '0.hoistSpeed', 'cart.c.position', 'cart.c.velocity']);
    expectClose(B, [0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0]);
  });

  describe('sampled, is what a short run does to a small change', () => {
    const motor = { resistance: 8, inductance: 0.002, torqueConstant: 0.05 };
    const SCENES = {
      'strings on a cart': [
        {
          carts: [{ id: 'c', mass: 2 }],
          pendulums: [
            { cart: 'c', string: true },
            { parent: 0, string: true, damping: 0.3 },
          ],
        },
        ['cart.c.force', '1.torque'],
      ],
      'an elastic rod, leaning': [one({ stiffness: 40, stretchDamping: 0.5, torque: 3 }), ['0.torque']],
      'a hoist': [one({ torque: 2 }), ['0.hoistAcceleration']],
      'an arm with a motor': [
        one({ cart: 'c', angle: 3 }, { carts: [{ id: 'c', armLength: 30, inertia: 0.01, motor }] }),
        ['cart.c.voltage', 'cart.c.torque'],
      ],
      'formulas, beside a lone pendulum': [
        {
          carts: [{ id: 'c' }],
          pendulums: [
            { id: 5, pivotX: 300 },
            { id: 2, cart: 'c' },
          ],
          forces: [{ cart: 'c', acceleration: '0.3 - 0.02 * position - tanh(velocity / 50) + sin(angle[2])' }],
        },
        ['5.torque', 'cart.c.acceleration'],
      ],
    };
    const unitOf = (name) => (/position|\.velocity|length|hoistSpeed|stretch/.test(name) ? 100 : 1);
    const bodyIn = (scene, name) =>
      name.startsWith('cart.') ? scene.carts[0] : scene.pendulums.find(({ id }, at) => (id ?? at) === parseInt(name));
    const fieldIn = (name) => name.split('.').at(-1);

    for (const [title, [scenario, inputs]] of Object.entries(SCENES))
      it(`for ${title}`, async () => {
        const { states, equilibrium, A, B, samplePeriod } = await linearize(scenario, { inputs, rate: 20 });
        const after = (changed, change) => {
          const scene = structuredClone(scenario);
          for (const name of states) bodyIn(scene, name)[fieldIn(name)] = equilibrium[name] * unitOf(name);
          const body = bodyIn(scene, changed);
          body[fieldIn(changed)] = (body[fieldIn(changed)] ?? 0) + change * unitOf(changed);
          const simulation = new Simulation(scene);
          simulation.advance(samplePeriod);
          return states.map((name) => (bodyIn(simulation.state(), name)[fieldIn(name)] ?? 0) / unitOf(name));
        };
        [...states, ...inputs].forEach((name, column) => {
          const [above, below] = [after(name, 3e-6), after(name, -3e-6)];
          const slopes = states.map((_, row) => (above[row] - below[row]) / 6e-6);
          expectClose(
            states.map((_, row) => [...A[row], ...B[row]][column]),
            slopes,
            1e-7,
          );
        });
      });
  });

  it('names what it leaves out', async () => {
    const onCart = (cart) => one({ cart: 'c' }, { carts: [{ id: 'c', ...cart }] });
    const withTorque = (torque) => one({ angle: 0.2 }, { forces: [{ pendulum: 0, torque }] });
    for (const [scenario, words] of [
      [one({ friction: 0.1 }), 'dry friction of pendulum 0'],
      [one({ drag: 0.1 }), 'drag of pendulum 0'],
      [one({ driveTorque: 1, driveFrequency: 1, drivePhase: 1 }), 'drive of pendulum 0'],
      [one({ pump: 5, pumpFrequency: 1, pumpPhase: 1 }), 'pump of pendulum 0'],
      [onCart({ shakeY: 5, shakeFrequency: 9, shakePhase: 1 }), 'shake of cart "c"'],
      [onCart({ maxPosition: 0 }), 'cart "c" is at its maxPosition'],
      [onCart({ actuator: { limit: 3 } }), "actuator's limit"],
      [one({ actuator: { delay: 0.1 } }), "actuator's delay"],
      [one({ sensor: { delay: 0.1 } }), "sensor's delay"],
      [one({ angle: 0.5, minAngle: 0.2 }), 'pendulum 0 is beyond its minAngle'],
      [one({ angle: 0.5, string: true }, { pegs: [{ x: 5, y: 50 }] }), 'beyond peg'],
      [one({ angle: 0.5 }, { obstacles: [{ vertices: [{ x: -3, y: 0 }], radius: 2 }] }), 'overlap by 1 cm'],
      [one({}, { events: [{ time: 1, set: { pendulum: 0, torque: 1 } }] }), '1 event'],
      [withTorque('sin(t)'), 'at t = 0'],
      [withTorque('abs(angle)'), '"abs(angle)", has a kink'],
      [withTorque('-sqrt(angle)'), 'a formula has a kink'],
    ]) {
      const { warnings, A } = await linearize(scenario);
      expect(warnings.join('\n')).to.include(words);
      expectClose(A[1].slice(0, 2), [-G, 0]);
    }
    expect(await warningsOf(one({ angle: 0.5, minAngle: -0.2, string: true }, { pegs: [{ x: -5, y: 50 }] }))).to.equal(
      '',
    );
    expect(await warningsOf(withTorque('min(angle, 1)'))).to.equal('');
    expect(await warningsOf(one({}), { rate: 0.9 })).to.include('not below half the rate');
  });

  it('refuses what it cannot mean', async () => {
    for (const [options, words] of [
      [{ inputs: ['0.force'] }, '`inputs` 0.force: it must be one of 0.torque, 0.hoistAcceleration'],
      [{ outputs: ['0', '0.angle'] }, '`outputs` names 0.angle twice'],
      [{ at: { '3.angle': 1 } }, 'there is no pendulum 3'],
      [{ at: { angle: '3 kg' } }, '`at` angle=3 kg'],
      [{ withoutForces: ['pid'] }, 'there is no force "pid"'],
      [{ rate: 0 }, 'above 0'],
      [{ rate: 0.001, at: { angle: 3 } }, 'too slow'],
    ])
      expect(await failureOf(one({}), options)).to.include(words);
    expect(await failureOf({ pendulums: Array.from({ length: 101 }, (_, at) => ({ pivotX: 50 * at })) })).to.include(
      'at most 100',
    );
    expect(await failureOf({ pendulums: [], carts: [{}] })).to.include('nothing that moves freely');
  });
});
