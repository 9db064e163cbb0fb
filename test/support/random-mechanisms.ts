import { seededRandom } from './random.js';

const sometimes = (random, share, fields) => (random() < share ? fields : {});

function randomLink(random, isIdeal) {
  const length = random.between(15, 40);
  return {
    length,
    radius: random.between(2, 5),
    mass: random.between(0.3, 3),
    angle: random.between(-2, 2),
    angularVelocity: random.between(-3, 3),
    ...sometimes(random, 0.3, { rodMass: random.between(0.1, 1), ...sometimes(random, 0.3, { mass: 0 }) }),
    ...sometimes(random, 0.3, { inertia: random.between(0, 0.01), massOffset: random.between(0, length / 2) }),
    ...sometimes(random, isIdeal ? 0 : 0.4, { damping: random.between(0, 1) }),
    ...sometimes(random, isIdeal ? 0 : 0.3, { drag: random.between(0, 0.2) }),
    ...sometimes(random, isIdeal ? 0 : 0.3, { friction: random.between(0, 1) }),
    ...sometimes(random, isIdeal ? 0 : 0.2, { torque: random.between(-1, 1) }),
    ...sometimes(random, isIdeal ? 0 : 0.3, {
      driveTorque: random.between(0, 2),
      driveFrequency: random.between(0.2, 3),
      drivePhase: random.between(0, 6),
    }),
  };
}

function randomCart(random, isIdeal) {
  const cart = { id: 'cart', velocity: random.between(-40, 40) };
  const stops = sometimes(random, 0.5, { minPosition: -25, maxPosition: 25 });
  if (isIdeal) return { ...cart, ...stops, mass: random.between(0.5, 5) };
  if (random() < 0.6)
    return {
      ...cart,
      ...stops,
      mass: random.between(0.5, 5),
      force: random.between(-3, 3),
      ...sometimes(random, 0.5, { damping: random.between(0, 1) }),
      ...sometimes(random, 0.5, { friction: random.between(0, 6) }),
    };
  const shake = { shakeX: random.between(0, 2), shakeY: random.between(0, 2), shakeFrequency: random.between(0.5, 6) };
  return { ...cart, ...stops, acceleration: random.between(-0.5, 0.5), ...sometimes(random, 0.6, shake) };
}

/** A tree of two to five pendulums, some on a cart and some tied by springs. An ideal one has no loss and no input. */
export function randomMechanism(seed, { isIdeal }) {
  const random = seededRandom(seed);
  const carts = random() < 0.6 ? [randomCart(random, isIdeal)] : [];
  const pendulums = Array.from({ length: 2 + random.below(4) }, (_, id) => {
    const root = { pivotX: 14 * id, ...sometimes(random, carts.length > 0 ? 0.8 : 0, { cart: 'cart' }) };
    return { id, ...randomLink(random, isIdeal), ...(id > 0 && random() < 0.5 ? { parent: random.below(id) } : root) };
  });
  const springs = Array.from({ length: random.below(3) }, () => {
    const pendulum = random.below(pendulums.length - 1);
    return {
      pendulum,
      ...random.pick([{ otherPendulum: pendulums.length - 1 }, { anchor: { x: random.between(-50, 90), y: 160 } }]),
      stiffness: random.between(1, 40),
      restLength: random.between(5, 40),
      offset: random.pick([0, 4]),
      damping: isIdeal ? 0 : random.pick([0, random.between(0, 2)]),
    };
  });
  const restitution = isIdeal ? 1 : random.pick([0, 1, random(), random()]);
  return { onCollision: 'bounce', restitution, carts, pendulums, springs };
}

/** The same pendulums, all on one cart that nothing outside pushes. Whatever their joints do stays inside. */
export function onFreeCart({ pendulums, springs, ...rest }) {
  return {
    ...rest,
    carts: [{ id: 'cart', mass: 1.5, velocity: 10 }],
    pendulums: pendulums.map((pendulum) => (pendulum.parent === undefined ? { ...pendulum, cart: 'cart' } : pendulum)),
    springs: springs.filter(({ anchor }) => !anchor),
  };
}

/** With a slope and a wall to rest on, boxes around some of the discs, and events between ticks. */
export function amongObstacles({ pendulums, carts, ...rest }, seed) {
  const random = seededRandom(seed + 1e6);
  const corners = [
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
  ];
  const boxed = ({ radius }) => ({ vertices: corners.map(([x, y]) => ({ x: x * radius, y: y * radius })), radius: 0 });
  const anyId = () => random.below(pendulums.length);
  return {
    ...rest,
    // A servo without stops would crush a bob against the wall in the end.
    carts: carts.map((cart) => ({ minPosition: -25, maxPosition: 25, ...cart })),
    pendulums: pendulums.map((pendulum) => ({ ...pendulum, ...sometimes(random, 0.3, boxed(pendulum)) })),
    obstacles: [
      {
        id: 'slope',
        vertices: [
          { x: -300, y: -30 },
          { x: 300, y: random.between(-30, 0) },
          { x: 0, y: -300 },
        ].toReversed(),
      },
      { id: 'wall', vertices: [-300, 300].map((y) => ({ x: 84, y })) },
    ],
    events: [
      { time: random.between(0, 2), push: { pendulum: anyId(), angularVelocity: random.between(-3, 3) } },
      { time: random.between(0, 2), set: { pendulum: anyId(), friction: random.between(0, 2) } },
    ],
  };
}

/** With motors on the first pendulum and on about half of the other bodies that can have one, and events that change one. */
export function withMotors({ pendulums, carts, events = [], ...rest }, seed) {
  const random = seededRandom(seed + 2e6);
  const motorised = (body, share, pinion) => {
    const resistance = random.between(1, 8);
    const inductance = resistance * random.pick([0, 1e-3, random.between(0.01, 0.3)]);
    const motor = { resistance, inductance, torqueConstant: random.between(0.01, 0.05), ...pinion };
    return {
      ...body,
      ...sometimes(random, share, {
        voltage: random.between(-4, 4),
        ...(inductance > 0 && { current: random.between(-1, 1) }),
        motor: { ...motor, gearRatio: random.between(2, 12), inertia: random.between(0, 1e-4) },
      }),
    };
  };
  return {
    ...rest,
    pendulums: pendulums.map((pendulum, place) => motorised(pendulum, place === 0 ? 1 : 0.5, {})),
    carts: carts.map((cart) => motorised(cart, cart.mass ? 0.7 : 0, { radius: 4 })),
    events: [
      ...events,
      { time: random.between(0, 1), set: { pendulum: 0, voltage: random.between(-4, 4) } },
      { time: random.between(1, 2), set: { pendulum: 0, motor: { inductance: random.pick([0, 0.1]) } } },
    ],
  };
}
