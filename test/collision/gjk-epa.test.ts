import { expect } from 'chai';
import { depthBetween } from '../../src/core/collision/geometry/epa.js';
import { distanceBetween } from '../../src/core/collision/geometry/gjk.js';
import { BOX, expectAllClose } from '../support/contact-scenes.js';
import { seededRandom } from '../support/random.js';

/** Vertices on an ellipse, in either direction. */
function randomShape(random, count) {
  const [x, y] = [random.between(-4, 4), random.between(-4, 4)];
  const [wide, tall] = [random.between(0.2, 5), random.pick([-1, 1]) * random.between(0.2, 5)];
  return Array.from({ length: count }, () => random.between(0, 2 * Math.PI))
    .sort((p, q) => p - q)
    .map((angle) => ({ x: x + wide * Math.cos(angle), y: y + tall * Math.sin(angle) }));
}

function gapAlong(a, b, normal) {
  const heights = (shape) => shape.map(({ x, y }) => x * normal.x + y * normal.y);
  return Math.min(...heights(b)) - Math.max(...heights(a));
}

/** The signed distance is the widest gap along any edge's normal, or any line from a vertex to a vertex. */
function signedDistance(a, b) {
  const edgeNormals = [a, b].flatMap((shape) =>
    shape.flatMap((from, index) => {
      const to = shape[(index + 1) % shape.length];
      return [1, -1].map((way) => [way * (to.y - from.y), way * (from.x - to.x)]);
    }),
  );
  const lines = a.flatMap((from) => b.map((to) => [to.x - from.x, to.y - from.y]));
  const gaps = [...edgeNormals, ...lines]
    .filter(([x, y]) => x !== 0 || y !== 0)
    .map(([x, y]) => gapAlong(a, b, { x: x / Math.hypot(x, y), y: y / Math.hypot(x, y) }));
  return Math.max(...gaps);
}

describe('GJK and EPA', () => {
  it('agree with brute force on random points, segments and polygons', () => {
    const counts = { apart: 0, overlapping: 0 };
    for (let seed = 0; seed < 2000; seed++) {
      const random = seededRandom(seed);
      const [a, b] = [0, 1].map(() => randomShape(random, random.pick([1, 2, 3, 4, 5, 8, 16])));
      const expected = signedDistance(a, b);
      const apart = distanceBetween(a, b);
      expect(apart !== undefined, `seed ${seed}`).to.equal(expected > 0);
      const { normal, distance } = apart ?? depthBetween(a, b);
      expect(distance, `seed ${seed}`).to.be.closeTo(expected, 1e-10);
      expect(gapAlong(a, b, normal), `seed ${seed}`).to.be.closeTo(expected, 1e-10);
      expect(Math.hypot(normal.x, normal.y), `seed ${seed}`).to.be.closeTo(1, 1e-12);
      counts[apart ? 'apart' : 'overlapping']++;
    }
    expect(Math.min(counts.apart, counts.overlapping)).to.be.above(300);
  });

  it("give a face's normal for boxes that just touch", () => {
    const above = BOX.map(({ x, y }) => ({ x: x + 1, y: y + 4 }));
    expect(distanceBetween(BOX, above)).to.equal(undefined);
    const { normal, distance } = depthBetween(BOX, above);
    expectAllClose([normal.x, normal.y, distance], [0, 1, 0], 1e-14);
  });

  it('send the first of two like shapes toward −x', () => {
    const { normal, distance } = depthBetween(BOX, BOX);
    expectAllClose([normal.x, normal.y, distance], [1, 0, -4], 1e-14);
  });
});
