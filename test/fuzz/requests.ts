// Requests made up from the contracts' descriptors. Mostly sensible values get past the first check, to the deeper ones.
import { base64Of, bytesOf } from '../../src/core/basics/containers/packed-doubles.js';
import { LENGTH_FIELDS } from '../../src/core/parts/length/length-fields.js';
import { publicDefinitions } from '../../src/cluster/rpc/protos.js';
import { descriptorIn } from '../../src/cluster/rpc/server/request-size.js';

export const SIMULATIONS = ['default', 'a', '__proto__'];

const times = [0, 0.01, 0.25, 1, 2.5, 1e-12, 1e9];
const ids = [0, 1, 2, 3, 9_999_999];
const coordinates = [0, 3, 4, 10, -10, 25, 50, 1e8, 1e-9];
const formulas = ['0', '-a * angularVelocity', 'sign(angle)', '1 / angle', 'exp(exp(t))', 'angle[7]', 'sqrt('];
const names = ['a', 'wall', 'constructor', 'ü/+#'];

/** In range, up to its very ends. */
const SENSIBLE = {
  simulation: ['', '', ...SIMULATIONS],
  requestId: ['', 'r1', 'r2', 'r3', 'r4', 'r5'],
  onCollision: ['stop-and-resume', 'stop-and-reset', 'bounce', 'bounce', 'pass-through'],
  status: ['pending', 'executed'],
  kind: ['push', 'pause'],
  pageToken: ['', '1', '999999999999999', '0/e/0/1'],
  angle: [0, 0.5, -0.5, Math.PI, 1e6],
  angularVelocity: [0, 1, -3, 20, 1e4],
  length: [50, 50, 20, 0.001, 1e6],
  mass: [1, 1, 3, 1e-6, 1e9],
  gravity: [9.81, 0, 1e4],
  damping: [0, 0.1, 1e4],
  torque: [0, 0.5, -5, 1e4, 1e9],
  radius: [2, 2, 0, 30, 1e6],
  rodMass: [0, 0.2, 1e9],
  massOffset: [0, 5, 50, -1e6],
  inertia: [0, 0.01, 1e12],
  drag: [0, 0.1, 1e4],
  friction: [0, 0.01, 1e9],
  driveTorque: [0, 0.5, 1e9],
  force: [0, 2, -1e9],
  acceleration: [0, 1, -1e4],
  velocity: [0, 30, -1e6],
  minPosition: [-20, 0, -1e8],
  maxPosition: [20, 1e-9, 1e8],
  stiffness: [0, 5, 1e9],
  restLength: [10, 1e-6, 1e9],
  offset: [0, 10, 1e6],
  cart: ['a', 'a', 'cart-0', 'constructor'],
  spring: ['a', 'spring-0'],
  ...Object.fromEntries(['driveFrequency', 'shakeFrequency'].map((name) => [name, [0, 1, 30, 1000]])),
  ...Object.fromEntries(['shakeX', 'shakeY'].map((name) => [name, [0, 1, 1e6]])),
  restitution: [0, 0.5, 1],
  timeScale: [0.01, 1, Infinity],
  rate: [0.01, 60, 240, 1e6],
  sample: [60, 60, 0, 61],
  maxTime: [0, 1, 60],
  ...Object.fromEntries(['pivotX', 'pivotY', 'x', 'y', 'position'].map((name) => [name, coordinates])),
};

const ODD_NUMBERS = [NaN, Infinity, -Infinity, -0, -1, 5e-324, 1e-300, 1e308, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 - 1];
export const ODD_TEXTS = ['', ' ', '\0', '\ud800', '../..', '%', '#', '+', '"\\\n', "'; --", '😀', 'x'.repeat(70_000)];
const ODD_JSON = [null, true, '1', 0.5, [], [[]], {}, { length: 1e9 }, { toString: 1 }, JSON.parse('{"__proto__":1}')];
/** Without these most requests would be refused for the same reason. */
const USUAL = ['id', 'pendulum', 'scenario', 'pendulums', 'pivotX', 'time', 'seconds', 'name', 'events', 'x', 'y'];
/** Most of their values get a pendulum or a cart refused, for what it hangs from or for what kind of cart it is. */
const RARE = [
  'parent',
  'acceleration',
  'shakeX',
  'shakeY',
  'shakeFrequency',
  'shakePhase',
  'carts',
  'springs',
  'forces',
  'pegs',
  'motor',
  'voltage',
  'current',
  'armLength',
  'minAngle',
  'maxAngle',
  ...Object.keys(LENGTH_FIELDS),
];

function shareGiven(type, { name }) {
  if (name === 'cart') return type.field[0].name === 'cart' ? 0.9 : 0.1;
  if (RARE.includes(name)) return 0.1;
  return USUAL.includes(name) || name === 'spring' ? 0.9 : 0.3;
}

export function requestFor(random, type, oddShare = random.pick([0, 0, 0.05, 0.3])) {
  const valueOf = ({ name, type: kind, typeName }) => {
    if (kind === 'TYPE_MESSAGE') return requestFor(random, descriptorIn(publicDefinitions, typeName), oddShare);
    if (kind === 'TYPE_BOOL') return random() < 0.7;
    if (kind === 'TYPE_BYTES') {
      const double = () => random.pick(random() < oddShare ? ODD_NUMBERS : [0, 0, 1, 2, -0.5]);
      return base64Of(bytesOf(Array.from({ length: random.below(4) }, double)));
    }
    if (random() < oddShare) return random.pick(kind === 'TYPE_STRING' ? ODD_TEXTS : ODD_NUMBERS);
    if (type.name === 'Force' && kind === 'TYPE_STRING' && !['id', 'cart'].includes(name)) return random.pick(formulas);
    const byKind = { TYPE_STRING: name === 'name' ? SIMULATIONS : names, TYPE_DOUBLE: times }[kind] ?? ids;
    return random.pick(SENSIBLE[name] ?? byKind);
  };
  const actions = type.name === 'Event' ? type.field.filter((field) => field.type === 'TYPE_MESSAGE') : [];
  const action = random.pick(actions);
  const isGiven = (field) =>
    actions.includes(field) ? field === action || random() < oddShare : random() < shareGiven(type, field);
  const listOf = (field) =>
    Array.from({ length: random.below(random() < oddShare / 4 ? 70 : 4) }, () => valueOf(field));
  const wholeOf = (field) => {
    const entry = type.nestedType?.find(({ name }) => name === field.typeName);
    if (entry) return Object.fromEntries(listOf(entry.field[0]).map((key) => [key, valueOf(entry.field[1])]));
    return field.label === 'LABEL_REPEATED' ? listOf(field) : valueOf(field);
  };
  return Object.fromEntries(type.field.filter(isGiven).map((field) => [field.name, wholeOf(field)]));
}

/** Now and then with values of the wrong type, or nested beyond reason. */
export function jsonOf(random, value) {
  if (random() < 0.03) return `{"filter":${'['.repeat(6000)}${']'.repeat(6000)}}`;
  const oddShare = random.pick([0, 0, 0.15]);
  return JSON.stringify(value, (_, part) =>
    random() < oddShare ? structuredClone(random.pick([...ODD_JSON, ...ODD_TEXTS])) : part,
  );
}

export function noise(random, mostBytes = 40) {
  return Buffer.from(Array.from({ length: random.below(mostBytes) }, () => random.below(256)));
}

/** Now and then cut short, lengthened, doubled or with a byte changed. */
export function damaged(random, bytes, share = 0.15) {
  if (random() >= share) return bytes;
  const at = random.below(bytes.length);
  return random.pick([
    () => bytes.subarray(0, at),
    () => Buffer.concat([bytes, noise(random)]),
    () => Buffer.concat(Array(bytes.length < 100 ? 200 : 2).fill(bytes)),
    () => Buffer.from(bytes).fill(random.below(256), at, Math.min(at + 1, bytes.length)),
  ])();
}
