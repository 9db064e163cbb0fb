// A mechanism from first principles, in SI units and with none of the product's code: point masses, their Jacobians and
// a dense mass matrix. A state is the time t, coordinates q and speeds v: the pendulums' angles, then the carts' positions.
export const dot = (p, q) => p.reduce((sum, value, index) => sum + value * q[index], 0);
export const plus = (p, q, share) => p.map((value, index) => value + share * q[index]);

export function coordinatesOf({ time = 0, pendulums, carts }) {
  return {
    t: time,
    q: [...pendulums.map(({ angle }) => angle), ...carts.map(({ position }) => position / 100)],
    v: [...pendulums.map(({ angularVelocity }) => angularVelocity), ...carts.map(({ velocity }) => velocity / 100)],
  };
}

/** A point has a place, a Jacobian (dx, dy), a prescribed velocity, and an acceleration while q″ is 0. */
function fixedPoint(xCm, yCm, { q }) {
  return { x: xCm / 100, y: yCm / 100, dx: q.map(() => 0), dy: q.map(() => 0), vx: 0, vy: 0, ax: 0, ay: 0 };
}

function rootPivotOf({ pendulums, carts }, { cart, pivotX, pivotY }, state) {
  const point = fixedPoint(pivotX, pivotY, state);
  const index = carts.findIndex(({ id }) => id === cart);
  if (index < 0) return point;
  const { shakeX = 0, shakeY = 0, shakeFrequency = 0, shakePhase = 0 } = carts[index];
  const rate = 2 * Math.PI * shakeFrequency;
  const [sin, cos] = [Math.sin, Math.cos].map((wave) => wave(rate * state.t + shakePhase) / 100);
  point.dx[pendulums.length + index] = 1;
  point.x += state.q[pendulums.length + index] + shakeX * sin;
  point.y += shakeY * sin;
  [point.vx, point.vy] = [shakeX * rate * cos, shakeY * rate * cos];
  [point.ax, point.ay] = [-shakeX * rate * rate * sin, -shakeY * rate * rate * sin];
  return point;
}

/** The point `distanceCm` from a pendulum's pivot. */
function pointOn(scenario, id, distanceCm, state) {
  const { parent } = scenario.pendulums[id];
  const point =
    parent === undefined
      ? rootPivotOf(scenario, scenario.pendulums[id], state)
      : pointOn(scenario, parent, scenario.pendulums[parent].length, state);
  const across = (Math.sin(state.q[id]) * distanceCm) / 100;
  const down = (Math.cos(state.q[id]) * distanceCm) / 100;
  point.dx[id] = down;
  point.dy[id] = across;
  point.x += across;
  point.y -= down;
  point.ax -= across * state.v[id] ** 2;
  point.ay += down * state.v[id] ** 2;
  return point;
}

/** The distance of two points, its Jacobian and its rate. */
function spanOf(a, b, { v }) {
  const length = Math.hypot(a.x - b.x, a.y - b.y);
  const [x, y] = [(a.x - b.x) / length, (a.y - b.y) / length];
  const slopes = v.map((_, i) => x * (a.dx[i] - b.dx[i]) + y * (a.dy[i] - b.dy[i]));
  return { length, slopes, rate: dot(slopes, v) + x * (a.vx - b.vx) + y * (a.vy - b.vy) };
}

function massesOf(scenario, state) {
  const masses = [];
  for (const { id, length, mass, massOffset, rodMass, gravity } of scenario.pendulums) {
    masses.push({ mass, gravity, point: pointOn(scenario, id, length - massOffset, state) });
    if (rodMass > 0) masses.push({ mass: rodMass, gravity, point: pointOn(scenario, id, length / 2, state) });
  }
  return masses;
}

/** What each coordinate has besides the point masses. */
const ownInertiasOf = ({ pendulums, carts }) => [
  ...pendulums.map(({ inertia, rodMass, length }) => inertia + (rodMass * (length / 100) ** 2) / 12),
  ...carts.map(({ mass = 0 }) => mass),
];

function springsOf(scenario, state) {
  return scenario.springs.map(({ pendulum, otherPendulum, anchor, offset, stiffness, damping, restLength }) => {
    const endOn = (id) => pointOn(scenario, id, scenario.pendulums[id].length - offset, state);
    const other = anchor ? fixedPoint(anchor.x, anchor.y, state) : endOn(otherPendulum);
    const { length, slopes, rate } = spanOf(endOn(pendulum), other, state);
    const stretch = length - restLength / 100;
    return { slopes, tension: stiffness * stretch + damping * rate, energy: (stiffness * stretch ** 2) / 2 };
  });
}

/** Of a scenario with no servo. */
export function energyOf(scenario, state) {
  const { v } = state;
  const terms = [
    ...massesOf(scenario, state).map(
      ({ mass, gravity, point: { y, dx, dy } }) => mass * (gravity * y + (dot(dx, v) ** 2 + dot(dy, v) ** 2) / 2),
    ),
    ...ownInertiasOf(scenario).map((inertia, index) => (inertia * v[index] ** 2) / 2),
    ...springsOf(scenario, state).map(({ energy }) => energy),
  ];
  return terms.reduce((sum, term) => sum + term);
}

/** Along x, of a scenario with one cart. */
export function momentumOf(scenario, state) {
  const ofCart = scenario.carts[0].mass * state.v.at(-1);
  return massesOf(scenario, state).reduce((sum, { mass, point }) => sum + mass * dot(point.dx, state.v), ofCart);
}

/** By coordinate: the Jacobian of its joint, its dry friction, and its other force at a time and a speed. */
export function jointsOf({ pendulums, carts }) {
  const rowOf = (index, parent?) => [...pendulums, ...carts].map((_, i) => Number(i === index) - Number(i === parent));
  const ofLinks = pendulums.map((link) => {
    const { length, mass, massOffset, rodMass, torque, driveTorque, driveFrequency, drivePhase, damping, drag } = link;
    const inertia = link.inertia + (mass * (length - massOffset) ** 2 + (rodMass * length ** 2) / 3) / 1e4;
    const forceAt = (t, speed) =>
      torque +
      driveTorque * Math.cos(2 * Math.PI * driveFrequency * t + drivePhase) -
      inertia * speed * (damping + drag * Math.abs(speed));
    return { row: rowOf(link.id, link.parent), friction: link.friction, forceAt };
  });
  const ofCarts = carts.map(({ mass, force = 0, damping = 0, friction = 0, acceleration = 0 }, index) => ({
    row: rowOf(pendulums.length + index),
    friction,
    forceAt: (_, speed) => force - damping * (mass ?? 0) * speed,
    servoAcceleration: mass === undefined ? acceleration : undefined,
  }));
  return [...ofLinks, ...ofCarts];
}

/** M and f in M·q″ = f, without what acts at the joints. */
export function equationsOf(scenario, state) {
  const matrix = ownInertiasOf(scenario).map((inertia, i, all) => all.map((_, j) => (i === j ? inertia : 0)));
  let forces = state.q.map(() => 0);
  for (const { mass, gravity, point } of massesOf(scenario, state)) {
    const { dx, dy, ax, ay } = point;
    for (let i = 0; i < dx.length; i++) {
      for (let j = 0; j < dx.length; j++) matrix[i][j] += mass * (dx[i] * dx[j] + dy[i] * dy[j]);
      forces[i] -= mass * (dx[i] * ax + dy[i] * (ay + gravity));
    }
  }
  for (const { slopes, tension } of springsOf(scenario, state)) forces = plus(forces, slopes, -tension);
  return { matrix, forces };
}

/** Each with its Jacobian and rate: between two discs, of which neither hangs from the other, and to an end stop. */
export function gapsOf(scenario, state) {
  const { pendulums, carts } = scenario;
  const centres = pendulums.map(({ id, length }) => pointOn(scenario, id, length, state));
  const gaps = [];
  for (const a of pendulums) {
    for (const b of pendulums.filter(({ id, parent }) => id > a.id && parent !== a.id)) {
      const { length, slopes, rate } = spanOf(centres[a.id], centres[b.id], state);
      gaps.push({ gap: length - (a.radius + b.radius) / 100, slopes, rate });
    }
  }
  carts.forEach(({ minPosition = -Infinity, maxPosition = Infinity }, index) => {
    const at = pendulums.length + index;
    for (const [way, stopCm] of [
      [1, minPosition],
      [-1, maxPosition],
    ]) {
      const slopes = state.q.map((_, i) => (i === at ? way : 0));
      gaps.push({ gap: way * (state.q[at] - stopCm / 100), slopes, rate: way * state.v[at], cartIndex: at });
    }
  });
  return gaps;
}

export const leastGapCm = (scenario, state) => 100 * Math.min(...gapsOf(scenario, state).map(({ gap }) => gap));
