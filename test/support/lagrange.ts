// An ideal mechanism from first principles, in SI units and with none of the product's code: point masses, their
// Jacobians, and small Runge-Kutta steps. Coordinates are the pendulums' angles and then the carts' positions.
const dot = (p, q) => p.reduce((sum, value, index) => sum + value * q[index], 0);
const plus = (p, q, share) => p.map((value, index) => value + share * q[index]);

export function coordinatesOf({ pendulums, carts }) {
  return {
    q: [...pendulums.map(({ angle }) => angle), ...carts.map(({ position }) => position / 100)],
    v: [...pendulums.map(({ angularVelocity }) => angularVelocity), ...carts.map(({ velocity }) => velocity / 100)],
  };
}

/** The point `distanceCm` from a pendulum's pivot: its place, its Jacobian, and its acceleration while q″ is 0. */
function pointOn(scenario, id, distanceCm, { q, v }) {
  const { parent, cart, pivotX, pivotY } = scenario.pendulums[id];
  const point =
    parent === undefined
      ? { x: pivotX / 100, y: pivotY / 100, dx: q.map(() => 0), dy: q.map(() => 0), ax: 0, ay: 0 }
      : pointOn(scenario, parent, scenario.pendulums[parent].length, { q, v });
  if (cart !== undefined) {
    const index = scenario.pendulums.length + scenario.carts.findIndex(({ id: cartId }) => cartId === cart);
    point.x += q[index];
    point.dx[index] = 1;
  }
  const [across, down] = [Math.sin(q[id]), Math.cos(q[id])].map((share) => (share * distanceCm) / 100);
  [point.dx[id], point.dy[id]] = [down, across];
  return {
    ...point,
    x: point.x + across,
    y: point.y - down,
    ax: point.ax - across * v[id] ** 2,
    ay: point.ay + down * v[id] ** 2,
  };
}

function massesOf(scenario, state) {
  return scenario.pendulums.flatMap(({ id, length, mass, massOffset, rodMass, gravity }) => [
    { mass, gravity, ...pointOn(scenario, id, length - massOffset, state) },
    { mass: rodMass, gravity, ...pointOn(scenario, id, length / 2, state) },
  ]);
}

/** What each coordinate has besides the point masses. */
const ownInertiasOf = ({ pendulums, carts }) => [
  ...pendulums.map(({ inertia, rodMass, length }) => inertia + (rodMass * (length / 100) ** 2) / 12),
  ...carts.map(({ mass }) => mass),
];

function springsOf(scenario, state) {
  const still = state.q.map(() => 0);
  return scenario.springs.map(({ pendulum, otherPendulum, anchor, offset, stiffness, restLength }) => {
    const endOn = (id) => pointOn(scenario, id, scenario.pendulums[id].length - offset, state);
    const a = endOn(pendulum);
    const b = anchor ? { x: anchor.x / 100, y: anchor.y / 100, dx: still, dy: still } : endOn(otherPendulum);
    const length = Math.hypot(a.x - b.x, a.y - b.y);
    const slopes = still.map((_, i) => ((a.x - b.x) * (a.dx[i] - b.dx[i]) + (a.y - b.y) * (a.dy[i] - b.dy[i])) / length);
    return { stiffness, stretch: length - restLength / 100, slopes };
  });
}

export function energyOf(scenario, state) {
  const { v } = state;
  const terms = [
    ...massesOf(scenario, state).map(
      ({ mass, gravity, y, dx, dy }) => mass * (gravity * y + (dot(dx, v) ** 2 + dot(dy, v) ** 2) / 2),
    ),
    ...ownInertiasOf(scenario).map((inertia, index) => (inertia * v[index] ** 2) / 2),
    ...springsOf(scenario, state).map(({ stiffness, stretch }) => (stiffness * stretch ** 2) / 2),
  ];
  return terms.reduce((sum, term) => sum + term);
}

/** Along x, of a scenario with one cart. */
export function momentumOf(scenario, state) {
  const ofCart = scenario.carts[0].mass * state.v.at(-1);
  return massesOf(scenario, state).reduce((sum, { mass, dx }) => sum + mass * dot(dx, state.v), ofCart);
}

function accelerationsOf(scenario, state) {
  const [masses, springs] = [massesOf(scenario, state), springsOf(scenario, state)];
  const rows = ownInertiasOf(scenario).map((inertia, i, all) => [
    ...all.map((_, j) =>
      masses.reduce((sum, { mass, dx, dy }) => sum + mass * (dx[i] * dx[j] + dy[i] * dy[j]), i === j ? inertia : 0),
    ),
    masses.reduce((sum, { mass, gravity, dx, dy, ax, ay }) => sum - mass * (dx[i] * ax + dy[i] * (ay + gravity)), 0) -
      springs.reduce((sum, { stiffness, stretch, slopes }) => sum + stiffness * stretch * slopes[i], 0),
  ]);
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < rows.length; j++) if (j !== i) rows[j] = plus(rows[j], rows[i], -rows[j][i] / rows[i][i]);
  return rows.map((row, i) => row.at(-1) / row[i]);
}

function flown(scenario, state, seconds) {
  const slopeAt = (at) => ({ q: at.v, v: accelerationsOf(scenario, at) });
  const along = (from, slope, share) => ({
    q: plus(from.q, slope.q, share * seconds),
    v: plus(from.v, slope.v, share * seconds),
  });
  const slopes = [slopeAt(state)];
  for (const share of [0.5, 0.5, 1]) slopes.push(slopeAt(along(state, slopes.at(-1), share)));
  return slopes.reduce((sum, slope, index) => along(sum, slope, [1, 2, 2, 1][index] / 6), state);
}

/** The least gap in cm: between two discs, of which neither hangs from the other, or from a cart to an end stop. */
export function leastGapCm(scenario, state, bobs = undefined) {
  const { pendulums, carts } = scenario;
  const centres = bobs ?? pendulums.map(({ id, length }) => pointOn(scenario, id, length, state));
  const toCm = bobs ? 1 : 100;
  const betweenBobs = pendulums.flatMap((a) =>
    pendulums
      .filter((b) => b.id > a.id && b.parent !== a.id)
      .map(
        (b) =>
          toCm * Math.hypot(centres[a.id].x - centres[b.id].x, centres[a.id].y - centres[b.id].y) - a.radius - b.radius,
      ),
  );
  const toStops = carts.flatMap(({ minPosition = -Infinity, maxPosition = Infinity }, index) => {
    const positionCm = 100 * state.q[pendulums.length + index];
    return [positionCm - minPosition, maxPosition - positionCm];
  });
  return Math.min(...betweenBobs, ...toStops);
}

/** When free flight from `start` first closes a gap, if it does within `seconds`. */
export function firstContactSeconds(scenario, start, seconds) {
  const STEP_SECONDS = 5e-4;
  for (let [time, state] = [0, start]; time < seconds; time += STEP_SECONDS) {
    const next = flown(scenario, state, STEP_SECONDS);
    if (leastGapCm(scenario, next) < 0) {
      let [clear, closed] = [0, STEP_SECONDS];
      while (closed - clear > 1e-12) {
        const middle = (clear + closed) / 2;
        if (leastGapCm(scenario, flown(scenario, state, middle)) < 0) closed = middle;
        else clear = middle;
      }
      return time + closed;
    }
    state = next;
  }
  return undefined;
}
