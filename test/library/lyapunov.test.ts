import { expect } from 'chai';
import { LyapunovMeter } from '../../src/lab/chaos/lyapunov-meter.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';
import { runForObservers } from '../../src/lab/runs/sampled-run.js';
import { VariedMechanism } from '../../src/core/dynamics/assembly/variations/varied-mechanism.js';
import { EngineRun } from '../support/engine.js';
import { randomMachine } from '../support/random-machines.js';
import { seededRandom } from '../support/random.js';

function measured(scenario, wanted = 'all') {
  const local = new LocalEngine(scenario);
  const meter = new LyapunovMeter(local.simulation, wanted);
  runForObservers(local, [meter]);
  return { exponents: meter.exponents(), stateHash: local.simulation.state().stateHash };
}
const valuesOf = (scenario) => measured(scenario).exponents.map(({ value }) => value);
const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);

const DRIVEN = { length: 981, angle: 0.2, damping: 0.5, driveTorque: 144.35415, driveFrequency: 0.10610329539459688 };

describe('the variational equations', () => {
  /** The change that they give, against that between two flights from either side. */
  function expectLikeDifferences(scenario, seed, seconds) {
    const { bodies } = EngineRun.start({ ...scenario, onCollision: 'pass-through' }).simulation.world;
    const random = seededRandom(seed);
    const mechanism = new VariedMechanism(bodies, 0);
    const start = mechanism.stateAt(0);
    const change = start.map(() => random.between(-1, 1));
    const [ahead, behind] = [1e-6, -1e-6].map((size) =>
      new VariedMechanism(bodies, 0).fly(
        start.map((value, at) => value + size * change[at]),
        0,
        0,
        seconds,
      ),
    );
    const [{ starts }] = mechanism.variations.directions;
    const { inputs } = mechanism.structure.ports;
    starts.forEach((port, at) => (inputs[port] = change[at]));
    mechanism.fly(start, 0, 0, seconds);
    const size = Math.max(...starts.map((port) => Math.abs(inputs[port])));
    starts.forEach((port, at) =>
      expect(inputs[port], `seed ${seed}, ${JSON.stringify(mechanism.variables[at])}`).to.be.closeTo(
        (ahead[at] - behind[at]) / 2e-6,
        1e-5 * size,
      ),
    );
  }

  it('agree with differences for random machines, through their formulas and their switches', () => {
    for (let seed = 0; seed < 24; seed++) {
      const { pendulums, ...rest } = randomMachine(seed, { isIdeal: false });
      const elastic = pendulums.map(({ snapRestitution, ...own }) => ({
        ...own,
        ...(snapRestitution !== undefined && { stiffness: 300 }),
        // A cord at its very length starts on a switch, where there is no derivative.
        ...(own.string && { stretch: 1 }),
        friction: 0,
      }));
      const carts = rest.carts.map((cart) => ({ ...cart, friction: 0 }));
      expectLikeDifferences({ ...rest, carts, pendulums: elastic }, seed, 0.7);
    }
  });

  it('agree with them where dry friction turns round', () => {
    expectLikeDifferences({ pendulums: [{ angle: 1, angularVelocity: 0.3, friction: 0.4 }] }, 1, 1.7);
  });
});

describe('Lyapunov exponents', () => {
  it('of a chaotic driven pendulum add up to its damping, and change no bit of the run', () => {
    const scenario = { maxTime: 4000, pendulums: [DRIVEN] };
    const { exponents, stateHash } = measured(scenario);
    const [{ value, uncertainty }, other] = exponents;
    expect(value).to.be.closeTo(0.1123, 3 * uncertainty);
    expect(uncertainty).to.be.within(0.002, 0.015);
    expect(value + other.value).to.be.closeTo(-0.5, 1e-9);
    expect(measured(scenario, 'largest').exponents[0].value).to.be.closeTo(value, 1e-9);
    expect(stateHash).to.equal(EngineRun.start(scenario).to(4000).state().stateHash);
  });

  it('of a double pendulum come in pairs about 0', () => {
    const pendulums = [
      { angle: 2, length: 100 },
      { parent: 0, angle: 2.5, length: 100 },
    ];
    const { exponents } = measured({ maxTime: 300, pendulums });
    expect(exponents[0].value).to.be.above(5 * exponents[0].uncertainty);
    expect(exponents[0].value + exponents[3].value).to.be.closeTo(0, 0.03);
    for (const { value, uncertainty } of exponents.slice(1, 3)) expect(value).to.be.closeTo(0, 2 * uncertainty);
  });

  for (const [name, scene] of Object.entries({
    'two links': { pendulums: [{ angle: 1.5 }, { parent: 0, angle: 1.5 }] },
    'a pendulum on an arm': { carts: [{ id: 'a', armLength: 30, inertia: 0.1 }], pendulums: [{ cart: 'a', angle: 2 }] },
    'a spring on a cart': { carts: [{ id: 'a', mass: 1 }], pendulums: [{ cart: 'a', angle: 1, stiffness: 50 }] },
    'a pumped swing': { pendulums: [{ angle: 1, pump: 5, pumpFrequency: 0.37 }] },
  }))
    it(`of ${name}, with no loss, add up to 0 however short the run`, () => {
      expect(sumOf(valuesOf({ maxTime: 7.777, ...scene }))).to.be.closeTo(0, 1e-9);
    });

  it('of a regular swing are 0 to within their uncertainty', () => {
    for (const { value, uncertainty } of measured({ maxTime: 200, pendulums: [{ angle: 2 }] }).exponents)
      expect(value).to.be.closeTo(0, uncertainty);
  });

  it("of a motor at rest are its poles, the coil's included", () => {
    const motor = { resistance: 2, inductance: 0.002, torqueConstant: 0.1 };
    const values = valuesOf({ maxTime: 20, pendulums: [{ damping: 1, motor }] });
    expect(sumOf(values)).to.be.closeTo(-1001, 1e-6);
    expect(values[2]).to.be.closeTo(-999.98, 1e-3);
  });

  it('of a clock with a relay have a 0, along its cycle', () => {
    const forces = [{ pendulum: 0, torque: '0.2 * sign(angularVelocity) - 4 * angle' }];
    const pendulums = [{ angle: 0.5, length: 100, mass: 1, damping: 0.5, gravity: 0 }];
    const [along, across] = valuesOf({ maxTime: 200, pendulums, forces });
    expect(along).to.be.closeTo(0, 0.01);
    // A linear swing's miss of its cycle shrinks as any of its amplitudes does. Without the switch both would be that.
    expect(across).to.be.closeTo(-0.25, 0.01);
  });

  it('follow events that change a field or push', () => {
    const events = [
      { time: 5.005, push: { pendulum: 0, angularVelocity: 1 } },
      { time: 55, set: { pendulum: 0, damping: 0.3 } },
    ];
    expect(sumOf(valuesOf({ maxTime: 100, pendulums: [{ angle: 1, damping: 0.1 }], events }))).to.be.closeTo(
      -0.2,
      2e-3,
    );
  });

  for (const [cause, scenario] of [
    ['collision', { pendulums: [{ angle: 1, minAngle: 0 }] }],
    ['rests', { pendulums: [{ angle: 0.3, minAngle: 0.3 }] }],
    ['friction makes pendulum 0 stick', { pendulums: [{ angle: 0.3, friction: 0.5 }] }],
    ['goes slack', { pendulums: [{ angle: 2, string: true }] }],
    ['a peg', { pendulums: [{ angle: -0.5, string: true }], pegs: [{ x: 0, y: 25 }] }],
    ['set event', { pendulums: [{ angle: 1 }], events: [{ time: 1, set: { pendulum: 0, angle: 0 } }] }],
    ['sets a state', { pendulums: [{}], events: [{ time: 1, set: { pendulum: 0, angle: 0 } }] }],
    ['adds, removes or joins', { pendulums: [{}], events: [{ time: 1, addPendulum: { id: 1, parent: 0 } }] }],
  ])
    it(`are refused by name: ${cause}`, () => {
      expect(() => measured({ maxTime: 10, ...scenario })).to.throw(cause);
    });
});
