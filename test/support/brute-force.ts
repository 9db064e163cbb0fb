// Geometry and motion done the slow, plain way, sharing no code with the product.

const edgesOf = (shape) => shape.map((from, index) => [from, shape[(index + 1) % shape.length]]);

function distanceToSegment(point, [from, to]) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = Math.max(
    0,
    Math.min(1, ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy) || 0),
  );
  return Math.hypot(point.x - from.x - share * dx, point.y - from.y - share * dy);
}

/** The least overlap along any edge's normal or direction; negative if one of them separates the shapes. */
function overlapDepth(a, b) {
  const axes = [...edgesOf(a), ...edgesOf(b)].flatMap(([from, to]) => {
    const length = Math.hypot(to.x - from.x, to.y - from.y);
    const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
    return length > 0
      ? [
          [x, y],
          [-y, x],
        ]
      : [];
  });
  const overlaps = axes.map(([x, y]) => {
    const [alongA, alongB] = [a, b].map((shape) => shape.map((vertex) => vertex.x * x + vertex.y * y));
    return Math.min(Math.max(...alongA) - Math.min(...alongB), Math.max(...alongB) - Math.min(...alongA));
  });
  return axes.length > 0 ? Math.min(...overlaps) : -1;
}

export function gapBetween(a, b) {
  const depth = overlapDepth(a.vertices, b.vertices);
  const distances = (p, q) => p.flatMap((vertex) => edgesOf(q).map((edge) => distanceToSegment(vertex, edge)));
  const coreGap =
    depth > 0 ? -depth : Math.min(...distances(a.vertices, b.vertices), ...distances(b.vertices, a.vertices));
  return coreGap - a.radius - b.radius;
}

function placed({ pivotX, pivotY, length, vertices, radius }, angle) {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const shape = vertices.length > 0 ? vertices : [{ x: 0, y: 0 }];
  return {
    radius,
    vertices: shape.map(({ x, y }) => ({
      x: pivotX + x * cos - (y - length) * sin,
      y: pivotY + x * sin + (y - length) * cos,
    })),
  };
}

/** The gap of every pair in a resolved scenario, with its pendulums at these angles. Pairs far apart are left out. */
export function gapsAt({ pendulums, obstacles }, angles) {
  const bobs = pendulums.map((pendulum, index) => ({ id: pendulum.id, ...placed(pendulum, angles[index]) }));
  const isFar = (a, b) => typeof b.id === 'number' && Math.abs(a.vertices[0].x - b.vertices[0].x) > 25;
  return bobs.flatMap((a, index) =>
    [...bobs.slice(index + 1), ...obstacles]
      .filter((b) => !isFar(a, b))
      .map((b) => ({ a: a.id, b: b.id, gap: gapBetween(a, b) })),
  );
}

function rungeKutta({ gravity, length, damping, torque, mass }, [angle, velocity], h) {
  const slope = ([a, v]) => [
    v,
    ((-100 * gravity) / length) * Math.sin(a) - damping * v + torque / (mass * (length / 100) ** 2),
  ];
  const after = (k, share) => slope([angle + share * h * k[0], velocity + share * h * k[1]]);
  const k1 = slope([angle, velocity]);
  const k2 = after(k1, 0.5);
  const k3 = after(k2, 0.5);
  const k4 = after(k3, 1);
  return [angle, velocity].map((value, i) => value + (h / 6) * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]));
}

/**
 * The first contact in free flight from `states`, if there is one within `seconds`. It steps by 0.2 ms at most, and so
 * that no gap can close at the scenes' top speed; near a contact, by 2 µs.
 */
export function firstContact(scenario, states, seconds) {
  const TOP_CM_PER_SECOND = 3000;
  const nearest = (now) =>
    gapsAt(
      scenario,
      now.map(([angle]) => angle),
    ).reduce((p, q) => (q.gap < p.gap ? q : p), { gap: 10 });
  const flown = (h) => states.map((state, index) => rungeKutta(scenario.pendulums[index], state, h));
  for (let time = 0, { gap } = nearest(states); time < seconds;) {
    let step = Math.min(2e-4, Math.max(2e-6, gap / TOP_CM_PER_SECOND));
    const next = flown(step);
    if ((gap = nearest(next).gap) < 0) {
      for (let clear = 0, round = 0; round < 30; round++) {
        if (nearest(flown((clear + step) / 2)).gap < 0) step = (clear + step) / 2;
        else clear = (clear + step) / 2;
      }
      return { ...nearest(flown(step)), time: time + step };
    }
    [states, time] = [next, time + step];
  }
  return undefined;
}
