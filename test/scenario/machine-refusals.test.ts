// What the resolver makes of arms, motors, hoists, strings, pegs, limits and forces. Nothing here runs.
import { Ajv } from 'ajv';
import { expect } from 'chai';
import { LIMITS } from '../../src/core/basics/limits.js';
import { Resolver } from '../../src/core/scenario/fill-defaults.js';
import { scenarioJsonSchema } from '../../src/core/scenario/file/json-schema.js';
import { inspectScenario, parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { scenarioText } from '../../src/core/scenario/file/write-scenario.js';
import { parse } from '../../src/core/scenario/input-checks.js';
import { scenarioSchema } from '../../src/core/scenario/schema.js';
import { resolveScenario } from '../support/engine.js';

function findingsOf(scenario) {
  const resolver = new Resolver();
  resolver.scenario(parse(scenarioSchema, { onCollision: 'bounce', ...scenario }, 'scenario'));
  return resolver;
}

const MOTOR = { resistance: 8, torqueConstant: 0.04 };
const ARM = { id: 'arm', armLength: 10, inertia: 0.01 };
const STRING = { string: true, length: 100 };
const one = (fields, more = {}) => ({ pendulums: [fields], ...more });
const cart = (fields, more = {}) => ({ carts: [{ id: 'c', ...fields }], ...more });
const forced = (force, fields = {}, more = {}) => one(fields, { forces: [{ pendulum: 0, ...force }], ...more });
const at = (time, action) => ({ time, ...action });

describe('a scenario of machines', () => {
  // prettier-ignore
  const REFUSED = [
    [cart({ motor: { ...MOTOR, radius: 1 } }), /^carts\[0\]\.motor is given, but .* servo/],
    [cart({ armLength: 10, motor: MOTOR }), /^carts\[0\]\.motor is given, but .* no inertia, is a servo/],
    [cart({ ...ARM, voltage: 3 }), /voltage is 3, but there is no motor/],
    [cart({ ...ARM, motor: { ...MOTOR, radius: 1 } }), /motor\.radius is 1, but/],
    [cart({ ...ARM, position: 3 }), /position is 3, but .* has angle in place of position/],
    [cart({ armLength: 10, mass: 1 }), /has inertia in place of mass/],
    [cart({ ...ARM, maxPosition: 0 }), /has maxAngle in place of maxPosition/],
    [cart({ ...ARM, shakeY: 1 }), /shakeY is 1, but an arm cannot be shaken/],
    [cart({ angle: 0 }), /only an arm, which has an armLength, takes angle/],
    [cart({ armLength: 10, torque: 1 }), /an arm with no inertia is a servo, which takes no torque/],
    [cart({ armLength: 10, friction: 1 }), /servo, which takes no friction/],
    [cart({ ...ARM, angularAcceleration: 1 }), /an arm with an inertia is moved by torque/],
    [cart({ ...ARM, minAngle: 0.1 }), /angle is 0, which is outside the end stops.* 0.1 rad/],
    [cart({ ...ARM, minAngle: 0, maxAngle: 0 }), /minAngle is 0; it must be below maxAngle/],
    ...Object.entries({ hoistSpeed: -1, hoistAcceleration: 1, pump: 1, stiffness: 5, string: true }).map(([field, value]) =>
      [one({ rodMass: 1, [field]: value }), new RegExp(`\\]\\.${field} is ${value}, but .* needs a rod with no mass`)]),
    [one({ stiffness: 5, mass: 0, inertia: 1 }), /mass is 0, but a bob on a spring needs a mass/],
    [one({ ...STRING, massOffset: 1 }), /massOffset is 1, but a string cannot turn its bob/],
    [one({ ...STRING, inertia: 1 }), /inertia is 1, but a string/],
    [one({ pump: -50 }), /pump is -50, .* below the length, 50 cm/],
    [one({ stretch: 1 }), /stretch is 1, but a rod does not stretch/],
    [one({ stretchVelocity: 1 }), /stretchVelocity is 1, but a rod/],
    [one({ ...STRING, stretchDamping: 1 }), /stretchDamping is 1, .* give it a stiffness/],
    [one({ ...STRING, stretch: 1 }), /a string with no stiffness does not stretch/],
    [one({ ...STRING, stretch: -101 }), /the bob is at its pivot at -100 cm/],
    [one({ snapRestitution: 0.5 }), /only a string snaps taut/],
    [one({ ...STRING, stiffness: 5, snapRestitution: 0.5 }), /never snaps/],
    [one({ angle: 0.6, maxAngle: 0.5 }), /^pendulums\[0\]\.angle is 0.6, which is outside its joint's limits.* maxAngle, 0.5/],
    [{ pendulums: [{ angle: 1 }, { parent: 0, minAngle: -0.5 }] }, /^pendulums\[1\]\.angle is 0 and its parent's is 1/],
    [one({ minAngle: 0.1, maxAngle: -0.1 }), /minAngle is 0.1; it must be below maxAngle/],
    [{ carts: [ARM], pendulums: [{ pivotX: 20 }, { cart: 'arm' }, { parent: 1 }], springs: [{ pendulum: 0, otherPendulum: 2, stiffness: 1 }] },
      /^springs\[0\]: it ties pendulum 2, which turns with arm "arm", to pendulum 0/],
    [one({}, { pegs: [{ y: 20 }] }), /^pegs\[0\]: it can catch nothing/],
    [cart({}, one({ ...STRING, cart: 'c' }, { pegs: [{ y: 20 }] })), /hangs from a fixed pivot/],
    [one(STRING, { pegs: [{ y: -5 }] }), /that of pendulum 0 is 5 cm short of it/],
    [one(STRING, { pegs: [{ y: 100 }] }), /the pivot of pendulum 0/],
    [one(STRING, { pegs: [{ y: 40 }, { y: 40 }] }), /^pegs\[1\]: .* as is peg "peg-0"/],
    [one(STRING, { events: [at(1, { addPeg: { id: 'p', x: 500 } })] }), /^events\[0\]\.addPeg: .* no string/],
    [one({}, { forces: [{ torque: '1' }] }), /neither pendulum nor cart/],
    [forced({}), /it has no formula/],
    [forced({ torque: '1', voltage: '1' }), /it has torque and voltage; it must have exactly one/],
    [forced({ pendulum: 3, torque: '1' }), /^forces\[0\]\.pendulum is 3, but there is no pendulum 3/],
    [forced({ torque: '2 * gian' }, {}, { parameters: { gain: 1 } }), /^forces\[0\]\.torque is wrong at column 5: gian .* did you mean gain\?/],
    [forced({ torque: 'angle[4]' }), /column 1: there is no pendulum 4/],
    [forced({ torque: 'position[1]' }, {}, cart({ id: '1' })), /did you mean position\["1"\]/],
    [forced({ torque: 'position' }), /pendulum 0 has no position; it has angle/],
    [forced({ torque: 'position[arm]' }, {}, { carts: [ARM] }), /is an arm .* has no position/],
    [forced({ torque: 'current' }), /has no motor, and so has no current/],
    [forced({ torque: 'stretch' }), /no stiffness and is no string/],
    [forced({ voltage: '1' }), /has no motor, and so has no voltage/],
    [forced({ hoistAcceleration: '1' }, { rodMass: 1 }), /has a rodMass/],
    [cart({}, { forces: [{ cart: 'c', force: '1' }] }), /is a servo .* has no force; it has acceleration/],
    [forced({ voltage: '-current' }, { motor: MOTOR }), /column 2: .* algebraic loop/],
    [{ defaults: { motor: MOTOR }, pendulums: [{}, { pivotX: 50 }], forces: [{ pendulum: 0, voltage: 'current[1]' }, { pendulum: 1, voltage: 't' }] }, /^forces\[0\].* algebraic loop/],
    ...['sin', 'angle', 'pi', 't', 'constructor', 'my gain', '2k'].map((name) => [{ parameters: { [name]: 1 } }, /^parameters: .* cannot be a parameter/]),
    [{ parameters: { gain: 1 }, events: [at(1, { setParameter: { parameter: 'Gain', value: 2 } })] }, /no such parameter; did you mean gain/],
    [one({}, { events: [at(1, { addForce: { id: 'f', pendulum: 0, torque: '1 +' } })] }), /^events\[0\]\.addForce\.torque is wrong at column 4/],
    [one({}, { events: [at(1, { addForce: { id: 'f', pendulum: 0, torque: 'k' } })] }), /^events\[0\]\.addForce\.torque .* k is an unknown name/],
    [one({}, { forces: Array(LIMITS.joinedForces + 1).fill({ pendulum: 0, torque: '1' }) }), /257 forces are in the mechanism of pendulum 0/],
  ];
  for (const [scenario, cause] of REFUSED) {
    it(`is refused once, with ${cause.source}`, () => {
      const { errors } = findingsOf(scenario);
      expect(errors, errors.join('\n')).to.have.length(1);
      expect(errors[0]).to.match(cause);
    });
  }

  it('bounds the length of all formulas together', () => {
    const addForce = { id: 'f', pendulum: 0, torque: '1'.padEnd(LIMITS.formulaLength) };
    const events = Array(LIMITS.totalFormulaLength / LIMITS.formulaLength + 2).fill(at(1, { addForce }));
    expect(findingsOf(one({}, { events })).errors).to.eql([
      'events[1000].addForce: with it, the formulas have over 1000000 characters, which is the most allowed',
    ]);
  });

  it('does not lose a parameter that JSON calls __proto__', () => {
    expect(() => findingsOf(JSON.parse('{ "parameters": { "__proto__": 1 } }'))).to.throw(
      /__proto__, which is a reserved/,
    );
  });

  it('counts the bodies that formulas tie as one mechanism', () => {
    const pendulums = Array.from({ length: LIMITS.joinedPendulums + 1 }, (_, id) => ({ pivotX: 10 * id }));
    const forces = Array.from({ length: LIMITS.joinedPendulums / 50 }, (_, row) => ({
      pendulum: 0,
      torque: Array.from({ length: 50 }, (__, column) => `x[${50 * row + column + 1}]`).join('+'),
    }));
    expect(findingsOf({ pendulums, forces }).errors.join()).to.include('2001 pendulums are joined');
    expect(findingsOf({ pendulums, forces: forces.slice(1) }).errors).to.eql([]);
  });

  const degrees = (count) => (count / 180) * Math.PI;
  const farPeg = (fields, more) => one({ ...STRING, ...fields }, { pegs: [{ y: -3 }], ...more });
  const lengths = (set = {}) => [1, 2, 3].map((time) => at(time, { set: { pendulum: 0, length: 50 - time, ...set } }));
  // prettier-ignore
  const ACCEPTED = {
    'a start at a limit, but for rounding': { pendulums: [{ angle: degrees(40) }, { parent: 0, angle: degrees(100), maxAngle: degrees(60) }, { angle: 0.1, pivotX: 300 }, { parent: 2, angle: 0.4, maxAngle: 0.3 }] },
    'a motor on an arm': cart({ ...ARM, motor: MOTOR, voltage: 1, torque: 0, position: 0 }),
    'springs that turn with an arm': { carts: [ARM], defaults: { cart: 'arm' }, pendulums: [{}, { pivotX: 20 }], springs: [{ pendulum: 0, otherPendulum: 1, stiffness: 1 }, { pendulum: 0, anchor: { x: -20 }, stiffness: 1 }] },
    'a peg that a hoist reaches': farPeg({ hoistSpeed: 1 }),
    'a peg that a pump reaches': farPeg({ pump: 4, pumpFrequency: 1 }),
    'a peg that an elastic string reaches': farPeg({ stiffness: 10 }),
    'a peg that a formula lowers a string to': farPeg({}, { forces: [{ pendulum: 0, hoistAcceleration: 't' }] }),
    'a peg that an event moves a string to': farPeg({}, { events: [at(1, { set: { pendulum: 0, pivotY: 50 } })] }),
    'a peg for a string to come': { pegs: [{ y: 40 }], events: [at(1, { addPendulum: { id: 0, ...STRING } })] },
    'a voltage that follows a current through a coil': forced({ voltage: '-current' }, { motor: { ...MOTOR, inductance: 0.01 } }),
    'a torque that follows any current': forced({ torque: '-current' }, { motor: MOTOR }),
    'a parameter with the name of a doubted field': forced({ torque: 'drivePhase' }, {}, { parameters: { drivePhase: 90 } }),
    'an upright pendulum under a formula': forced({ torque: 'sin(t)' }, { angle: Math.PI }),
    'an obstacle that a hoist draws the bob to': one({ hoistSpeed: -5 }, { obstacles: [{ vertices: [{ y: 25 }] }] }),
    'new lengths for a pendulum at rest': one({}, { events: lengths() }),
    'new lengths, each with a new start': one({}, { events: lengths({ angle: 0.1, angularVelocity: 0 }) }),
    'a spring that becomes a rod': one({ stiffness: 9, stretch: 5, stretchDamping: 1 }, { events: [at(1, { set: { pendulum: 0, unset: ['stiffness'] } })] }),
    'new stops for an arm that may be between them': { carts: [ARM], events: [at(1, { setCart: { cart: 'arm', minAngle: 2 } })] },
  };
  for (const [name, scenario] of Object.entries(ACCEPTED))
    it(`takes ${name} without a word`, () =>
      expect(findingsOf(scenario)).to.deep.include({ errors: [], warnings: [] }));

  const then = (scenario, ...actions) => ({
    ...scenario,
    events: actions.map((action, index) => at(index + 1, action)),
  });
  // prettier-ignore
  const WARNED = [
    [one({ pump: 2 }), /pump is 2, but with no pumpFrequency/],
    [one({ maxAngle: 1 }, { onCollision: 'pass-through' }), /maxAngle is 1, .* the joint passes its limits/],
    [cart({ ...ARM, maxAngle: 1 }, { onCollision: 'pass-through' }), /the arm passes its end stops/],
    [{ parameters: { gain: 1 } }, /^parameters\.gain is in no formula/],
    [one(STRING, { obstacles: [{ vertices: [{ y: 50 }] }] }), /only the string of pendulum 0 .* under pegs/],
    [one({ cart: 'arm' }, { carts: [ARM], obstacles: [{ vertices: [{ x: 10 }] }] }), /every pendulum is on an arm/],
    [one({ angle: 0.1 }, { events: lengths() }), /^events\[2\]\.set\.length .* backwards; use hoistSpeed or hoistAcceleration, or pump/],
    [then(one({ maxAngle: 1 }), { set: { pendulum: 0, angle: 1.1 } }), /will fail at 1 s: angle is 1.1, which is outside/],
    [then(one(STRING), { set: { pendulum: 0, stretch: 1 } }), /will fail at 1 s: stretch is 1/],
    [then(one({ rodMass: 1 }), { set: { pendulum: 0, hoistSpeed: 1 } }), /will fail at 1 s: hoistSpeed is 1/],
    [then(cart({}), { setCart: { cart: 'c', armLength: 5 } }), /cannot become an arm/],
    [then({ carts: [ARM] }, { setCart: { cart: 'arm', velocity: 0 } }), /has angularVelocity in place of velocity/],
    [then({ carts: [ARM] }, { setCart: { cart: 'arm', unset: ['mass'] } }), /has inertia in place of mass/],
    [then(forced({ torque: 'position[c]' }, {}, cart({})), { removeCart: { cart: 'c' } }), /cannot be removed while force "force-0" names it/],
    [then(forced({ voltage: 't' }, { motor: MOTOR }), { set: { pendulum: 0, unset: ['motor'] } }), /force "force-0" would be left wrong: .* no motor/],
    [then(cart({ mass: 1 }), { addForce: { id: 'f', cart: 'c', force: 't' } }, { setCart: { cart: 'c', unset: ['mass'] } }), /^events\[1\] .* "f" would be left wrong/],
    [then({ defaults: { motor: MOTOR }, pendulums: [{}, { pivotX: 50 }], forces: [{ pendulum: 0, voltage: 'current[1]' }] }, { addForce: { id: 'f', pendulum: 1, voltage: 't' } }), /algebraic loop/],
    [then(forced({ torque: 't' }), { removeForce: { force: 'force-0' } }, { removePendulum: { pendulum: 0 } }, { removePeg: { peg: 'p' } }), /^events\[2\] .* peg "p" does not exist/],
    [then({ carts: [ARM], pendulums: [{}, { pivotX: 20 }, { parent: 1 }], springs: [{ pendulum: 0, otherPendulum: 2, stiffness: 1 }] }, { set: { pendulum: 1, cart: 'arm' } }), /spring "spring-0" would be left wrong/],
  ];
  for (const [scenario, cause] of WARNED) {
    it(`is warned of once, with ${cause.source}`, () => {
      const { errors, warnings } = findingsOf(scenario);
      expect([...errors, ...warnings], warnings.join('\n')).to.have.length(1);
      expect(warnings[0]).to.match(cause);
    });
  }

  it('lets a pendulum opt out of a default string, and of what goes with it', () => {
    const defaults = { string: true, snapRestitution: 0.5, stretch: -5 };
    const [slack, rod, bungee] = resolveScenario({
      defaults,
      pendulums: [{}, { string: false }, { stiffness: 9 }],
    }).pendulums;
    expect(slack).to.include(defaults);
    expect(rod).to.include({ string: false }).and.not.have.any.keys('snapRestitution', 'stretch');
    expect(bungee).to.include({ string: true, stretch: -5 }).and.not.have.any.keys('snapRestitution');
  });

  it('has no empty pegs, forces or parameters', () => {
    expect(resolveScenario({ pegs: [], forces: [], parameters: {} })).to.not.have.any.keys(
      'pegs',
      'forces',
      'parameters',
    );
  });
});

describe('a file of machines', () => {
  const TEXT = `
parameters: { gain: 2e-3, Gain: 1, rest_length: 0.5, drivePhase: 90 }
carts:
  - id: arm
    armLength: 85 mm
    inertia: 2.3 kg·cm²
    friction: 0.1 N·cm
    voltage: 3 V
    motor: { resistance: 8.4 Ω, inductance: 1.16 mH, torqueConstant: 0.042 N·m/A }
  - { armLength: 1 m, angularAcceleration: 180 deg/s² }
pendulums:
  - { cart: arm, maxAngle: 90 deg, motor: { resistance: 2 ohm, torqueConstant: 40 mN·m/A } }
  - { pivotX: 5 m, string: yes, stiffness: 2 N/cm, hoistSpeed: -0.1 m/s }
pegs: { x: 5 m, y: 20 }
forces:
  - { pendulum: 0, torque: max(-gain, min(gain, Gain * angle)) }
  - { pendulum: 0, voltage: 0.50 }
  - cart: arm
    voltage: -rest_length * angle[0] + drivePhase * angle[cart-1] # a comment
events:
  - { time: 1, set_parameter: { parameter: Gain, value: 3 } }
  - { time: 2, addForce: { id: f, cart: cart-1, angular_acceleration: 'sin(t)' } }
  - { time: 3, setCart: { cart: arm, friction: 2 N·mm } }
`;

  it('has units, formulas with no quotes, and names that are kept to the letter', () => {
    const { scenario, warnings } = parseScenario(TEXT);
    expect(warnings).to.eql([]);
    expect(scenario.parameters).to.eql({ gain: 0.002, Gain: 1, rest_length: 0.5, drivePhase: 90 });
    expect(scenario.carts[0]).to.include({ armLength: 8.5, inertia: 0.00023, friction: 0.001 });
    expect(scenario.carts[0].motor).to.eql({ resistance: 8.4, inductance: 0.00116, torqueConstant: 0.042 });
    expect(scenario.carts[1].angularAcceleration).to.equal(Math.PI);
    expect(scenario.pendulums[1]).to.include({ string: true, stiffness: 200, hoistSpeed: -10 });
    expect(scenario.pegs).to.eql([{ x: 500, y: 20 }]);
    expect(scenario.forces.map(({ torque, voltage }) => torque ?? voltage)).to.eql([
      'max(-gain, min(gain, Gain * angle))',
      '0.50',
      '-rest_length * angle[0] + drivePhase * angle[cart-1]',
    ]);
  });

  it('is saved and read back the same, and fits the JSON Schema', () => {
    const scenario = resolveScenario(parseScenario(TEXT).scenario);
    const saved = parseScenario(scenarioText(scenario));
    expect(resolveScenario(saved.scenario)).to.eql(scenario);
    expect(saved.scenario.carts[0]).to.not.have.any.keys('position', 'shakeX');
    const fits = new Ajv({ strict: false }).compile(scenarioJsonSchema());
    expect(fits(saved.scenario)).to.equal(true);
    expect(fits({ forces: { pendulum: 0, torque: 0.5 }, carts: { friction: '1 N·m' } })).to.equal(true);
    expect(fits({ parameters: { 'my gain': 1 } })).to.equal(false);
    expect(fits({ parameters: { gain: 'high' } })).to.equal(false);
  });

  const MISTAKES = {
    'pendulums: [{}]\nforces:\n  - pendulum: 0\n    torque: 2 angle': /^f:4: forces\[0\]\.torque is wrong at column 3/,
    'pendulums: [{}]\nforces: [{ pendulum: 0, torque: -angle[0] }]': /^f:2: .* put the formula in quotes/,
    'pendulums: [{}]\nforces:\n  - pendulum: 0\n    torque: - angle': /^f:4: .* put the formula in quotes/,
    'parameters:\n  __proto__: 1': /^f:2: .* cannot be a parameter: it is a reserved word/,
    'parameters:\n  k: 1\n  k: 2': /^f:3: parameters\.k is given twice/,
    'parameters: { k: 3 deg }\npendulums: [{}]\nforces: { pendulum: 0, torque: k }':
      /^f:1: parameters\.k is "3 deg"; .* no unit/,
    'pendulums: [{ torque: -k * angle }]': /A formula goes in an entry of forces/,
    'parameters: [k]': /^f:1: parameters is a list of 1; it must be an object/,
    'carts: { armLength: 9, inertia: 1, friction: 1 N }': /friction is in N, but it is an arm; it must be in N·m/,
    'carts: { mass: 1, friction: 1 N·m }': /it is a cart on a rail; it must be in N$/,
    'pendulums: [{}]\nforces: [7]': /^f:2: forces\[0\] is "7"/,
    'events: { time: 1, setParameter: { value: 1 } }': /setParameter\.parameter is missing/,
    'pendulums: [{}]\nevents: { time: 1, addForce: { pendulum: 0, torque: t } }': /addForce\.id is missing/,
  };
  for (const [text, cause] of Object.entries(MISTAKES)) {
    it(`is refused once, with ${cause.source}`, () => {
      const { errors } = inspectScenario(text, 'f');
      expect(errors, errors.join('\n')).to.have.length(1);
      expect(errors[0]).to.match(cause);
    });
  }
});
