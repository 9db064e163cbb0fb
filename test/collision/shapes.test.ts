import { expect } from 'chai';
import { anglesOf, bounce, BOX, expectAllClose, points, velocitiesOf } from '../support/contact-scenes.js';
import { resolveScenario } from '../support/engine.js';

describe('shapes', () => {
  it('give the same result with their vertices in either direction, from any start', () => {
    const outcome = (arrange) => {
      const run = bounce({
        restitution: 0.9,
        pendulums: [
          { angle: -0.7, vertices: arrange(BOX) },
          { pivotX: 12, mass: 2, radius: 0.5, vertices: arrange(points([-3, 0], [2, -2], [2, 3])) },
        ],
        obstacles: [{ id: 'block', vertices: arrange(points([22, -5], [30, -5], [30, 9], [24, 9])) }],
      }).to(4);
      expect(new Set(run.collisions.map(({ obstacle }) => obstacle))).to.have.all.keys(undefined, 'block');
      return [...anglesOf(run.state()), ...velocitiesOf(run.state()), ...run.collisions.map(({ time }) => time)];
    };
    const expected = outcome((vertices) => vertices);
    expectAllClose(
      outcome((vertices) => vertices.toReversed()),
      expected,
      1e-9,
    );
    expectAllClose(
      outcome(([first, ...rest]) => [...rest, first]),
      expected,
      1e-9,
    );
  });

  it('are refused if concave, naming the vertex', () => {
    const dented = points([-2, -2], [2, -2], [2, 2], [0, 1], [-2, 2]);
    expect(() => resolveScenario({ pendulums: [{}, { vertices: dented }] })).to.throw(
      'pendulums[1].vertices[3] is (0, 1), where the shape is concave',
    );
    expect(() => resolveScenario({ obstacles: [{ vertices: dented.toReversed() }] })).to.throw(
      'obstacles[0].vertices[1] is (0, 1), where the shape is concave',
    );
  });

  it('are refused if a star, which turns the same way at every vertex', () => {
    const vertices = points([0, 5], [-3, -4], [5, 2], [-5, 2], [3, -4]);
    expect(() => resolveScenario({ pendulums: [{ vertices }] })).to.throw(
      'pendulums[0].vertices[0] is (0, 5), where the shape is concave or crosses itself',
    );
  });
});
