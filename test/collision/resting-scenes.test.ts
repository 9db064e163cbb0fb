import { expect } from 'chai';
import {
  anglesOf,
  bounce,
  BOX,
  expectAllClose,
  expectBalanced,
  G,
  L,
  points,
  row,
  velocitiesOf,
  wall,
} from '../support/contact-scenes.js';
import { EngineRun } from '../support/engine.js';

const forcesOf = (state) => state.restingContacts.map(({ force }) => force);

/** Like bobs at rest, symmetric about their middle, with centres 4 cm apart and no net moment on any. */
function leaningRow(count, spacingCm) {
  const apart = (left, right) => [
    spacingCm + 50 * (Math.sin(right) - Math.sin(left)),
    50 * (Math.cos(left) - Math.cos(right)),
  ];
  const half = [count % 2 === 1 ? 0 : Math.asin((4 - spacingCm) / 100)];
  while (half.length < count / 2) {
    let next = half.at(-1);
    for (let round = 0; round < 20; round++) next += (4 - Math.hypot(...apart(half.at(-1), next))) / 50;
    half.push(next);
  }
  const angles = [
    ...half
      .slice(count % 2)
      .map((angle) => -angle)
      .reverse(),
    ...half,
  ];
  const forces = [];
  for (let id = 0; id < count - 1; id++) {
    const alongSwing = ([x, y]) => (x * Math.cos(angles[id]) + y * Math.sin(angles[id])) / 4;
    const fromLeft = id === 0 ? 0 : forces[id - 1] * alongSwing(apart(angles[id - 1], angles[id]));
    forces.push((fromLeft - G * Math.sin(angles[id])) / alongSwing(apart(angles[id], angles[id + 1])));
  }
  return { angles, forces };
}

function expectLeaningRow(state, count, spacingCm) {
  const { angles, forces } = leaningRow(count, spacingCm);
  expectAllClose(anglesOf(state), angles, 1e-8);
  expectAllClose(velocitiesOf(state), Array(count).fill(0), 1e-8);
  expectAllClose(forcesOf(state), forces, 1e-6);
  expectBalanced(state);
}

describe('resting contact', () => {
  it('parts bobs 3.8 cm apart, which then lean on each other', () => {
    const run = bounce({ pendulums: row(2, 3.8) }).to(5);
    const state = run.state();
    expectLeaningRow(state, 2, 3.8);
    expect(state.warnings).to.deep.equal(['pendulums 0 and 1 overlap by 0.2 cm at 0 s']);
    expect(run.collisions).to.have.lengthOf(1);
    expect(run.collisions[0]).to.include({ time: 0, impulse: 0, energyLost: 0 });
    expect(state.energy.correction).to.be.closeTo(2 * G * L * (1 - Math.cos(Math.asin(0.1 / 50))), 1e-12);
  });

  it('holds a row of five, 3.8 cm apart, with the forces of statics', () => {
    expectLeaningRow(
      bounce({ pendulums: row(5, 3.8) })
        .to(5)
        .state(),
      5,
      3.8,
    );
  });

  it('parts two pendulums configured identically, the lower id toward −x', () => {
    const run = bounce({ pendulums: [{}, {}] }).to(5);
    expectLeaningRow(run.state(), 2, 0);
    expect(run.collisions).to.have.lengthOf(1);
    expect(run.state().warnings).to.have.lengthOf(1);
  });

  it('lets two identical pendulums that start raised swing on side by side', () => {
    const run = bounce({ defaults: { angle: 0.5 }, pendulums: [{}, {}] });
    const apart = 2 * Math.asin(2 / 50);
    for (let time = 0.25; time <= 5; time += 0.25) {
      const [first, second] = anglesOf(run.to(time).state());
      expect(second - first).to.be.closeTo(apart, 1e-9);
    }
    expect(run.collisions).to.have.lengthOf(1);
    expectBalanced(run.state());
  });

  it('reports the force of a bob that a torque presses on a wall', () => {
    const [angle, mass, torque] = [0.2, 2, 5];
    const wallX = 50 * Math.sin(angle) + 2;
    const state = bounce({ restitution: 0.5, pendulums: [{ mass, torque }], obstacles: [wall('wall', wallX)] })
      .to(5)
      .state();
    expectAllClose([...anglesOf(state), ...velocitiesOf(state)], [angle, 0], 1e-9);
    expectAllClose(forcesOf(state), [(torque - mass * G * L * Math.sin(angle)) / (L * Math.cos(angle))], 1e-7);
    const [{ pendulum, obstacle, point, normal }] = state.restingContacts;
    expect([pendulum, obstacle]).to.deep.equal([0, 'wall']);
    expectAllClose([point.x, point.y, normal.x, normal.y], [wallX, 50 * (1 - Math.cos(angle)), 1, 0], 1e-8);
    expectBalanced(state);
  });

  it('puts a torque on a wedged bob through its walls, whichever way it acts', () => {
    const run = bounce({
      pendulums: [{ torque: 1 }],
      obstacles: [wall('left', -2), wall('right', 2)],
      events: [{ time: 1.005, set: { pendulum: 0, torque: -3 } }],
    });
    for (const [time, torque] of [
      [1, 1],
      [2, -3],
    ]) {
      const state = run.to(time).state();
      // The two contacts are redundant, so statics fixes only the net force.
      const net = state.restingContacts.reduce((sum, { force, normal }) => sum + force * normal.x, 0);
      expectAllClose([net, ...anglesOf(state)], [torque / L, 0], 1e-7);
    }
    expect(run.collisions).to.deep.equal([]);
  });

  it('warns of a bob between walls too close for it, and leaves it where it is', () => {
    const state = bounce({ pendulums: [{}], obstacles: [wall('left', -1.5), wall('right', 1.5)] })
      .to(1)
      .state();
    expect(state.warnings.filter((warning) => warning.includes('cannot be moved apart'))).to.have.lengthOf(2);
    expect([...anglesOf(state), ...velocitiesOf(state)]).to.deep.equal([0, 0]);
  });

  it('rests a box flat on a sloping wall, with forces whose moment is that of its weight', () => {
    const angle = -0.3;
    const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
    // The line of the box's right face at that angle, from 40 to 60 cm down the rod.
    const vertices = points(...[40, 60].map((down) => [2 * cos + down * sin, 50 + 2 * sin - down * cos]));
    const run = bounce({ restitution: 0.5, pendulums: [{ angle: -0.6, vertices: BOX }], obstacles: [{ vertices }] });
    const settledCount = run.to(4).collisions.length;
    const state = run.to(6).state();
    expectAllClose([...anglesOf(state), ...velocitiesOf(state)], [angle, 0], 1e-9);
    let moment = 0;
    for (const { point, normal, force } of state.restingContacts) {
      expectAllClose([normal.x, normal.y], [cos, sin], 1e-8);
      const leverCm = point.x * normal.y - (point.y - 50) * normal.x;
      expect(leverCm).to.be.within(48 - 1e-6, 52 + 1e-6);
      moment += (force * leverCm) / 100;
    }
    expect(moment).to.be.closeTo(-G * L * sin, 1e-7);
    expect(run.collisions).to.have.lengthOf(settledCount);
    expectBalanced(state);
  });

  it('needs at most 2 linear solves a tick for a settled chain of 50', () => {
    const run = bounce({ pendulums: row(50, 3.8) }).to(1);
    const { solver } = run.simulation.world.pipeline.resolver;
    for (let tick = 61; tick <= 180; tick++) {
      const before = solver.linearSolveCount;
      run.to({ tick, thirds: 0 });
      expect(solver.linearSolveCount - before, `tick ${tick}`).to.be.at.most(2);
    }
    expectLeaningRow(run.state(), 50, 3.8);
  });
});

describe('under a stop policy', () => {
  const resting = {
    'hang touching': { pendulums: row(5, 4) },
    'swing touching': { defaults: { angle: 0.5 }, pendulums: row(5, 4) },
    'lean on each other': { pendulums: row(5, 3.8) },
    'swing while they lean': { defaults: { angle: 0.3 }, pendulums: row(3, 3.8) },
    'are pressed flat on a wall': { pendulums: [{ torque: 1, vertices: BOX }], obstacles: [wall('wall', 2)] },
  };
  for (const onCollision of ['stop-and-resume', 'stop-and-reset']) {
    for (const [name, scenario] of Object.entries(resting)) {
      it(`bobs that ${name} never trip ${onCollision}`, () => {
        const run = EngineRun.start({ onCollision, ...scenario }).to(5);
        expect(run.stops).to.deep.equal([]);
        expect(run.collisions.filter(({ time }) => time > 0)).to.deep.equal([]);
        expect(run.simulation.world.pipeline.hadCollisions).to.equal(true);
      });
    }
  }

  it('a pair that chatters to rest makes one stop', () => {
    const pendulums = [
      { pivotX: 0, torque: 1 },
      { pivotX: 4.5, torque: -1 },
    ];
    const run = EngineRun.start({ restitution: 0.9, pendulums }).to(5);
    expect(run.collisions.length).to.be.above(50);
    expect(run.stops).to.have.lengthOf(1);
    expect(run.state().restingContacts).to.have.lengthOf(1);
  });

  it('a bob that rattles between two walls makes one stop for each', () => {
    const obstacles = [wall('left', -2.1), wall('right', 2.1)];
    const run = EngineRun.start({ pendulums: [{ angularVelocity: 2 }], obstacles }).to(2);
    expect(run.collisions).to.have.lengthOf(1000);
    expect(run.stops.map(([{ obstacle }]) => obstacle)).to.deep.equal(['right', 'left']);
  });
});
