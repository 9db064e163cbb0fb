import { expect } from 'chai';
import { withValues } from '../../src/core/scenario/parse-field-path.js';
import { unknownsOf } from '../../src/lab/fit/free-fields.js';
import { exactSlopesOf } from '../../src/lab/fit/readings/exact-slopes.js';
import { predict } from '../../src/lab/fit/readings/predict.js';
import { readingsOf } from '../../src/lab/fit/readings/readings.js';
import { runReadings } from '../../src/lab/fit/readings/run-readings.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';

const KINDS = ['angle', 'velocity', 'x', 'y', 'acceleration'];
const TIMES = [0, 0.013, 0.4, 0.4, 1, 1.37, 2, 2.21];
const SWING = { length: 60, angle: 0.7, angularVelocity: 0.3, damping: 0.1 };
const MOTOR = { resistance: 4, torqueConstant: 0.1, inductance: 0.05, inertia: 0.001 };
const free = (scene) => ({ onCollision: 'pass-through', ...scene });
const lone = (fields, scene = {}) => ({ pendulums: [{ ...SWING, ...fields }], ...scene });
const onCart = (cart) => free(lone({ cart: 'c' }, { carts: [{ id: 'c', ...cart }] }));
const withFormula = (torque, parameters) => lone({}, { parameters, forces: [{ pendulum: 0, torque }] });
const CHAIN = [SWING, { parent: 0, length: 40, angle: -0.4, mass: 0.6, massOffset: 5, inertia: 0.002, damping: 0.05 }];

const SMOOTH = {
  'a lone pendulum': [lone(), 'length damping gravity massOffset rodMass torque pivotX'],
  'drag and friction': [lone({ drag: 0.05, friction: 0.03 }), 'length drag friction mass'],
  'losses that are still 0': [lone({ damping: 0 }), 'damping drag friction'],
  'a drive': [lone({ driveTorque: 1, driveFrequency: 0.8, drivePhase: 0.3 }), 'driveTorque driveFrequency drivePhase'],
  'a pump': [lone({ pump: 3, pumpFrequency: 1.1, pumpPhase: 0.4 }), 'length pump pumpFrequency pumpPhase'],
  'a hoist': [lone({ hoistSpeed: 4, hoistAcceleration: 0.01 }), 'length hoistSpeed hoistAcceleration'],
  'an elastic rod': [lone({ stiffness: 90, stretchDamping: 0.2, stretch: 6 }), 'length stiffness stretchDamping mass'],
  'a taut string': [lone({ string: true }), 'length damping'],
  'a chain': [free({ pendulums: CHAIN }), 'length damping 1.mass 1.massOffset 1.inertia gravity'],
  'a chain that could collide': [{ onCollision: 'bounce', pendulums: CHAIN }, 'length'],
  'a cart': [onCart({ mass: 2, damping: 0.3, force: 0.4 }), 'length cart.mass cart.damping cart.force cart.velocity'],
  'a shaken cart': [onCart({ shakeX: 2, shakeY: 1, shakeFrequency: 2 }), 'cart.shakeX cart.shakeFrequency'],
  'an arm': [onCart({ armLength: 20, inertia: 0.05, angularVelocity: 2 }), 'length cart.armLength cart.inertia'],
  'a spring': [
    free({
      pendulums: [SWING, { ...SWING, pivotX: 90, angle: -0.2 }],
      springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 3, damping: 0.1 }],
    }),
    'length spring.stiffness spring.damping',
  ],
  'separate pendulums': [free({ pendulums: [SWING, { ...SWING, length: 30 }] }), 'length gravity'],
  'a motor': [
    lone({ motor: MOTOR, voltage: 6 }),
    'voltage motor.resistance motor.torqueConstant motor.inductance motor.inertia',
  ],
  'a formula': [
    withFormula('a * sin(w * t) - b * tanh(w * angularVelocity) - b * sign(angle)', { a: 0.5, w: 3, b: 0.1 }),
    'length parameters.a parameters.w parameters.b',
  ],
};

const BROKEN = {
  'an impact': [lone({ minAngle: -0.2 }, { onCollision: 'bounce' }), 'length'],
  sticking: [lone({ friction: 0.9 }), 'length friction'],
  'a slack string': [lone({ string: true, angle: 2.2 }), 'length'],
  'a peg': [lone({ string: true, pivotY: 0 }, { pegs: [{ x: 0, y: -20 }] }), 'length'],
  'an event': [lone({}, { events: [{ time: 0.7, set: { pendulum: 0, damping: 0.1 } }] }), 'damping'],
};

function caseOf([scenario, names]) {
  const ids = scenario.pendulums.map((_, id) => id);
  const unknowns = unknownsOf(scenario, names.split(' '), ids);
  const samplings = ids.flatMap((id) => KINDS.map((kind) => ({ id, kind, times: TIMES })));
  const values = unknowns.map(({ given }) => given);
  const run = (tried) =>
    runReadings(new LocalEngine({ ...withValues(scenario, unknowns, tried), maxTime: 0 }), samplings);
  /** Of second order, and from above for a value that cannot fall. */
  const differencesBy = (index) => {
    const step = 1e-5 * (Math.abs(values[index]) || 0.1);
    const [stepCounts, weights] =
      values[index] === unknowns[index].range[0]
        ? [
            [0, 1, 2],
            [-1.5, 2, -0.5],
          ]
        : [
            [-1, 1],
            [-0.5, 0.5],
          ];
    const runs = stepCounts.map((count) => run(values.with(index, values[index] + count * step)));
    return runs[0].map((_, at) => runs.reduce((sum, each, place) => sum + weights[place] * each[at], 0) / step);
  };
  return { model: { scenario, unknowns }, values, samplings, readings: run(values), differencesBy };
}

/** Each sampling against its own size. */
function expectAlike(found, wanted, share, name) {
  expect(found, name).to.have.length(wanted.length);
  for (let from = 0; from < wanted.length; from += TIMES.length) {
    const own = [...wanted.slice(from, from + TIMES.length)];
    const gap = share * Math.max(0.1, ...own.map(Math.abs));
    const kind = KINDS[(from / TIMES.length) % KINDS.length];
    own.forEach((value, at) => expect(found[from + at], `${name}, ${kind}`).to.be.closeTo(value, gap));
  }
}

describe("a fit's readings and their slopes", () => {
  for (const [name, scene] of Object.entries(SMOOTH))
    it(`are the run's, and exact, with ${name}`, () => {
      const { model, values, samplings, readings, differencesBy } = caseOf(scene);
      expectAlike(predict(model.scenario, samplings), readings, 1e-11, 'the readings');
      const slopes = exactSlopesOf(model, values, samplings, readings);
      model.unknowns.forEach(({ name }, index) => expectAlike(slopes[index], differencesBy(index), 2e-6, name));
    });

  for (const [name, scene] of Object.entries(BROKEN))
    it(`come from differences with ${name}`, () => {
      const { model, values, samplings, readings, differencesBy } = caseOf(scene);
      expect(exactSlopesOf(model, values, samplings, readings)).to.eql([]);
      const found = readingsOf(model, values, samplings);
      expectAlike(found.values, readings, 1e-11, 'the readings');
      expectAlike(found.slopes()[0], differencesBy(0), 1e-3, model.unknowns[0].name);
    });

  it('take differences for an exponent alone', () => {
    const scene = withFormula('-b * (2 + angle)^p', { p: 1.5, b: 0.1 });
    const { model, values, samplings, readings, differencesBy } = caseOf([scene, 'parameters.p parameters.b']);
    expect(exactSlopesOf(model, values, samplings, readings).map(Boolean)).to.eql([false, true, true, true]);
    expectAlike(readingsOf(model, values, samplings).slopes()[0], differencesBy(0), 1e-4, 'p');
  });

  it("give a lone bob's mass no effect, however long it swings", () => {
    const { model, values } = caseOf([lone({ damping: 0.001 }), 'mass']);
    const [slopes] = readingsOf(model, values, [{ id: 0, kind: 'angle', times: [1, 500, 1000] }]).slopes();
    expect([...slopes]).to.eql([0, 0, 0]);
  });

  for (const name of ['a lone pendulum', 'a pump', 'an elastic rod', 'a chain', 'a shaken cart', 'an arm'])
    it(`read an accelerometer as the bob's path in space implies, with ${name}`, () => {
      const [scenario] = SMOOTH[name];
      const [id, step] = [scenario.pendulums.length - 1, 1e-4];
      const times = [0.8 - step, 0.8, 0.8 + step];
      const read = (kind, body = id) => [...predict(scenario, [{ id: body, kind, times }])];
      const armCm = scenario.carts?.[0].armLength ?? 0;
      const turns = armCm ? read('angle', 'c').map((turn, _, all) => turn - all[1]) : [0, 0, 0];
      const across = read('x').map((x, at) => x * Math.cos(turns[at]) + armCm * Math.sin(turns[at]));
      const [x, y] = [across, read('y')].map(([before, now, after]) => (before - 2 * now + after) / step ** 2 / 100);
      const angle = read('angle')[1];
      expect(read('acceleration')[1]).to.be.closeTo((y + 9.81) * Math.cos(angle) - x * Math.sin(angle), 1e-5);
    });
});
