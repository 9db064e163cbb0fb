import { seededRandom } from './random.js';

const sometimes = (random, share, fields) => (random() < share ? fields : {});

/** How its length changes. An ideal one loses nothing and has no input. */
function randomRod(random, isIdeal) {
  const spring = { stiffness: random.between(100, 600), stretchVelocity: random.between(-20, 20) };
  const slack = sometimes(random, 0.5, { stretch: random.between(-10, 0) });
  const hoist = random.pick([
    { hoistSpeed: random.between(-4, 4), hoistAcceleration: random.between(0, 0.02) },
    { pump: random.between(0, 3), pumpFrequency: random.between(0.5, 3), pumpPhase: random.between(0, 6) },
  ]);
  const offCentre = sometimes(random, 0.4, { massOffset: 3, inertia: 0.002 });
  const damped = sometimes(random, isIdeal ? 0 : 0.6, { stretchDamping: random.between(0, 8) });
  const rod = random.pick([
    { rodMass: random.between(0, 1), ...offCentre },
    offCentre,
    { ...spring, ...damped, ...offCentre, stretch: random.between(-3, 5) },
    { ...spring, ...damped, ...slack, string: true },
    { ...slack, string: true, snapRestitution: isIdeal ? 1 : random.pick([0, 0, 0.6, 1]) },
    { ...slack, string: true, snapRestitution: isIdeal ? 1 : 0 },
  ]);
  return { ...rod, ...sometimes(random, isIdeal || rod.rodMass ? 0 : 0.35, hoist) };
}

function randomCarrier(random, isIdeal) {
  const motor = {
    resistance: 4,
    torqueConstant: 0.05,
    gearRatio: 5,
    inductance: random.pick([0, 0.02]),
    inertia: 1e-5,
  };
  const arm = { armLength: random.between(10, 40), angularVelocity: random.between(-3, 3) };
  const stops = sometimes(random, 0.3, { minAngle: -1, maxAngle: 1 });
  const freeArm = { ...arm, ...stops, inertia: random.between(0.02, 0.3) };
  const cart = { mass: random.between(1, 5), velocity: random.between(-30, 30) };
  if (isIdeal) return random.pick([freeArm, cart]);
  return random.pick([
    { ...freeArm, torque: 0.2, damping: 0.3, friction: 0.1 },
    { ...freeArm, motor, voltage: 3 },
    { ...arm, ...stops, angularAcceleration: random.between(-1, 1) },
    { ...cart, friction: 1 },
    { acceleration: 0.2, shakeY: 1, shakeFrequency: 3, ...sometimes(random, 0.5, { minPosition: -5, maxPosition: 5 }) },
  ]);
}

function randomForces(random, carts, pendulums) {
  const torque = random.pick([
    'gain * (1 - (angle / 0.4)^2) * tanh(angularVelocity)',
    'max(-0.3, min(0.3, sin(3 * t) - angle[0])) * exp(-(x / 200)^2)',
    '0.2 * sign(angle - 0.1) - gain * sqrt(abs(angularVelocity))',
  ]);
  const rod = pendulums.find(({ string }) => !string);
  const weightless = pendulums.find(({ rodMass }) => !rodMass);
  const [cart] = carts;
  const inputOf = ({ motor, armLength, inertia, mass }) =>
    motor ? 'voltage' : armLength ? (inertia ? 'torque' : 'angularAcceleration') : mass ? 'force' : 'acceleration';
  return [
    rod && { pendulum: rod.id, torque },
    weightless && { pendulum: weightless.id, hoistAcceleration: '0.1 * cos(4 * t) * cos(angle)' },
    cart && { cart: cart.id, [inputOf(cart)]: 'atan(angle[0]) + gain * abs(sin(5 * t))' },
  ].filter((force) => force && random() < 0.5);
}

/** One to four pendulums of every kind of rod, with limits, pegs and formulas, on fixed pivots, a cart or an arm. */
export function randomMachine(seed, { isIdeal }) {
  const random = seededRandom(seed);
  const carts = random() < 0.6 ? [{ id: 'carrier', ...randomCarrier(random, isIdeal) }] : [];
  const pendulums = [];
  for (let id = 0, count = 1 + random.below(4); id < count; id++) {
    const parent = id > 0 && random() < 0.45 ? pendulums[random.below(id)] : undefined;
    const angle = random.between(-2, 2);
    const joint = angle - (parent?.angle ?? 0);
    const rod = randomRod(random, isIdeal);
    pendulums.push({
      id,
      length: random.between(25, 45),
      radius: random.between(2, 4),
      mass: random.between(0.3, 2),
      angle,
      angularVelocity: random.between(-4, 4),
      ...rod,
      ...(parent
        ? { parent: parent.id }
        : { pivotX: 16 * id, pivotY: 40, ...(carts.length > 0 && { cart: 'carrier' }) }),
      ...sometimes(random, rod.string || parent?.string ? 0 : 0.4, {
        minAngle: joint - random(),
        maxAngle: joint + random(),
      }),
      ...sometimes(random, isIdeal ? 0 : 0.3, { damping: random.between(0, 1), drag: random.between(0, 0.1) }),
      ...sometimes(random, isIdeal || rod.string || parent?.string ? 0 : 0.2, { friction: random.between(0, 0.5) }),
    });
  }
  const pegged = carts.length > 0 ? [] : pendulums.filter(({ string, parent }) => string && parent === undefined);
  const pegs = pegged.flatMap(({ pivotX }) =>
    Array.from({ length: random.below(3) }, () => ({ x: pivotX + random.between(-5, 5), y: random.between(28, 36) })),
  );
  const forces = isIdeal ? [] : randomForces(random, carts, pendulums);
  const hoisted = pendulums.find(({ rodMass }) => !rodMass);
  const events = [
    { time: random.between(0, 2), push: { pendulum: 0, angularVelocity: random.between(-2, 2) } },
    { time: random.between(0, 2), setParameter: { parameter: 'gain', value: 0.05 } },
    ...(hoisted
      ? [{ time: random.between(0, 2), set: { pendulum: hoisted.id, hoistSpeed: random.between(-3, 10) } }]
      : []),
  ];
  return {
    onCollision: 'bounce',
    restitution: isIdeal ? 1 : random.pick([0, 0, 0.7, 1]),
    carts,
    pendulums,
    pegs,
    ...(!isIdeal && { forces, parameters: { gain: 0.1 }, events }),
  };
}
