import { expect } from 'chai';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';
import { viewOf } from '../../src/core/engine/report-world-state.js';
import { compareInstants, instantOf } from '../../src/core/basics/time.js';
import { ADDITIONS } from '../../src/dashboard/editing/add-and-remove.js';
import { withinSliders } from '../../src/dashboard/scene/within-sliders.js';
import { Equations } from '../../src/lab/free-body/accelerations.js';
import { arrowsOf } from '../../src/lab/free-body/arrows.js';
import { actionsOfBlow } from '../../src/lab/free-body/impulse.js';
import { scenarioOfMoment } from '../../src/lab/free-body/scenario-of-moment.js';
import { normalModesOf } from '../../src/lab/linear/normal-modes.js';
import { sceneryOf } from '../../src/lab/runs/scenery.js';
import { pictured } from '../../src/lab/scene/arm-view.js';
import { Camera } from '../../src/lab/scene/camera.js';
import { drawObstacles } from '../../src/lab/scene/draw-bodies.js';
import { placeOfContact } from '../../src/lab/scene/draw-scene.js';
import { Framing } from '../../src/lab/scene/framing.js';
import { poseOf } from '../../src/lab/scene/pose.js';

const G = 9.81;

/** Gives the scene at each time asked for, in rising order. */
function runOf(input) {
  const engine = new LocalEngine({ maxTime: 0, onCollision: 'pass-through', ...input });
  const equations = new Equations();
  return (seconds = 0) => {
    const target = engine.simulation.targetAhead('time', seconds);
    while (compareInstants(engine.simulation.now, instantOf(seconds)) < 0) engine.tickToward(target);
    const { world, scenario } = engine.simulation;
    const [moment, scenery] = [viewOf(world, {}), sceneryOf(world)];
    const pose = poseOf(moment, scenery);
    const wholeArrow = (kind, body, unknown = []) => {
      const rates = equations.ratesAt(scenarioOfMoment(pose, scenery, moment.parameters), moment, new Set(unknown));
      return arrowsOf(moment, pose, scenery, rates).find((each) => each.kind === kind && each.body === body);
    };
    const arrow = (kind, body, unknown?) => wholeArrow(kind, body, unknown)?.vector;
    return { moment, scenery, pose, scenario, arrow, wholeArrow };
  };
}
const sizeOf = ({ x, y }) => Math.hypot(x, y);

describe('the arrows of a moment', () => {
  it('gives a rod the tension mg(3 cos θ − 2 cos θ₀), and its bob the speed of its fall', () => {
    const at = runOf({ pendulums: [{ length: 100, mass: 2, angle: 1.2 }] });
    for (const seconds of [0, 0.3, 0.7]) {
      const { moment, arrow } = at(seconds);
      const cos = Math.cos(moment.pendulums[0].angle);
      expect(sizeOf(arrow('tension', 0))).to.be.closeTo(2 * G * (3 * cos - 2 * Math.cos(1.2)), 1e-10);
      expect(sizeOf(arrow('velocity', 0)) ** 2).to.be.closeTo(2 * G * (cos - Math.cos(1.2)), 1e-10);
      expect(arrow('weight', 0)).to.eql({ x: 0, y: -2 * G });
    }
  });

  it('gives a pendulum that is let go on a cart the tension Mmg cos θ / (M + m sin² θ)', () => {
    const { arrow } = runOf({ carts: [{ id: 'c', mass: 3 }], pendulums: [{ cart: 'c', mass: 2, angle: 0.8 }] })();
    const tensionN = (6 * G * Math.cos(0.8)) / (3 + 2 * Math.sin(0.8) ** 2);
    expect(sizeOf(arrow('tension', 0))).to.be.closeTo(tensionN, 1e-10);
    expect(arrow('net', 'c').x).to.be.closeTo(tensionN * Math.sin(0.8), 1e-10);
    expect([arrow('tension', 0, ['c']), arrow('net', 0, ['c'])]).to.eql([undefined, undefined]);
  });

  it('adds a shaken pivot’s acceleration to gravity', () => {
    const { arrow } = runOf({ carts: [{ id: 'c', shakeY: 1, shakeFrequency: 2 }], pendulums: [{ cart: 'c' }] })(0.11);
    expect(arrow('tension', 0).y).to.be.closeTo(G - 0.01 * (4 * Math.PI) ** 2 * Math.sin(0.44 * Math.PI), 1e-10);
  });

  it('gives a chain with a spring the tension that the engine reports for a string in its place', () => {
    const chain = (string) => ({
      pendulums: [
        { angle: 0.5, ...string },
        { parent: 0, angle: -0.3, mass: 2, rodMass: 1 },
      ],
      springs: [{ id: 's', pendulum: 1, anchor: { x: 60, y: -50 }, stiffness: 8, damping: 0.5 }],
    });
    const { tension } = runOf(chain({ string: true }))(0.4).moment.pendulums[0];
    expect(sizeOf(runOf(chain({}))(0.4).arrow('tension', 0))).to.be.closeTo(tension, 1e-9);
  });

  it('gives a rod that pushes a tension below 0', () => {
    expect(runOf({ pendulums: [{ angle: 3 }] })().wholeArrow('tension', 0).size).to.be.closeTo(G * Math.cos(3), 1e-10);
  });

  for (const [name, drive] of Object.entries({
    free: { inertia: 0.1, torque: 2 },
    servo: { angularAcceleration: 3 },
  })) {
    const onArm = (string?) => ({
      carts: [{ id: 'a', armLength: 30, angularVelocity: 2, ...drive }],
      pendulums: [
        { cart: 'a', pivotX: 7, angle: 0.5, string },
        { parent: 0, angle: 0.2, mass: 2 },
      ],
    });

    it(`agrees with a bob’s path through space, and in the picture, on a ${name} arm`, () => {
      const [at, stepSeconds] = [runOf(onArm()), 1e-4];
      const moments = [0.1999, 0.2, 0.2001].map((seconds) => at(seconds));
      const derivativesOf = (placeOf) => {
        const [p, q, r] = moments.map(({ pose }) => placeOf(pose.pendulums.get(1)).map((cm) => cm / 100));
        return {
          velocity: q.map((_, axis) => (r[axis] - p[axis]) / (2 * stepSeconds)),
          net: q.map((_, axis) => (2 * (p[axis] - 2 * q[axis] + r[axis])) / stepSeconds ** 2),
        };
      };
      const inSpace = derivativesOf(({ x, y, arm: { angle } }) => {
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        return [30 * cos - x * sin, 30 * sin + x * cos, y];
      });
      const inPicture = derivativesOf((bob) => Object.values(pictured(bob, bob.arm)));
      for (const kind of ['velocity', 'net']) {
        const { vector, size } = moments[1].wholeArrow(kind, 1);
        expect(size).to.be.closeTo(Math.hypot(...inSpace[kind]), 1e-4);
        expect(Math.hypot(vector.x - inPicture[kind][0], vector.y - inPicture[kind][1])).to.be.below(1e-4);
      }
    });

    it(`gives a rod on a ${name} arm the tension that the engine reports for a string in its place`, () => {
      const { tension } = runOf(onArm(true))(0.2).moment.pendulums[0];
      expect(runOf(onArm())(0.2).wholeArrow('tension', 0).size).to.be.closeTo(tension, 1e-9);
    });
  }

  for (const [name, input] of Object.entries({
    'a drive, drag, friction and a formula': {
      pendulums: [{ angle: 1, driveTorque: 1, driveFrequency: 0.7, drag: 0.2, friction: 0.1, damping: 0.3 }],
      forces: [{ id: 'f', pendulum: 0, torque: 'sin(3*t)' }],
    },
    'a pump': { pendulums: [{ angle: 0.5, pump: 4, pumpFrequency: 1.3 }] },
    'a hoist on a servo': {
      carts: [{ id: 'c', acceleration: 1, shakeX: 2, shakeFrequency: 1.5 }],
      pendulums: [{ cart: 'c', angle: 0.4, hoistSpeed: 5, hoistAcceleration: 0.2 }],
    },
    'a spring': { pendulums: [{ angle: 0.5, stiffness: 40 }] },
    'a slack string': { pendulums: [{ angle: 2.8, string: true, length: 200 }] },
    'a peg': { pendulums: [{ angle: -0.6, string: true, length: 30 }], pegs: [{ id: 'p', x: 0, y: 15 }] },
  }))
    it(`agrees with the bob’s own path under ${name}`, () => {
      const [at, stepSeconds] = [runOf(input), 1e-4];
      const [before, now, after] = [0.3999, 0.4, 0.4001].map((seconds) => at(seconds));
      for (const axis of ['x', 'y']) {
        const [p, q, r] = [before, now, after].map(({ moment }) => moment.pendulums[0][axis] / 100);
        expect(now.arrow('velocity', 0)[axis]).to.be.closeTo((r - p) / (2 * stepSeconds), 1e-5);
        expect(now.arrow('net', 0)[axis]).to.be.closeTo((p - 2 * q + r) / stepSeconds ** 2, 1e-4);
      }
    });
});

describe('a blow', () => {
  const blow = (input, body, kick) => {
    const { moment, scenery } = runOf(input)();
    return actionsOfBlow(moment, scenery, body, kick);
  };

  it('turns a rod or a taut string by its share across them', () => {
    for (const string of [undefined, true]) {
      const [{ push }, ...rest] = blow({ pendulums: [{ mass: 7, string }] }, 0, { x: 25, y: -40 });
      expect(push.angularVelocity).to.be.closeTo(0.5, 1e-12);
      expect(rest).to.eql([]);
    }
    expect(blow({ pendulums: [{ stiffness: 40 }] }, 0, { x: 0, y: -40 })[0].set.stretchVelocity).to.be.above(0);
  });

  it('on a cart leaves the bob below it where it is, and does not move a servo', () => {
    const onCart = (cart) => ({ carts: [{ id: 'c', ...cart }], pendulums: [{ cart: 'c' }] });
    const [{ setCart }, { push }] = blow(onCart({ mass: 2, velocity: 5 }), 'c', { x: 30, y: 0 });
    expect(setCart.velocity).to.be.closeTo(35, 1e-10);
    expect(push.angularVelocity).to.be.closeTo(-30 / 50, 1e-12);
    expect(() => blow(onCart({}), 'c', { x: 30, y: 0 })).to.throw('is a servo');
    expect(
      blow(onCart({ armLength: 20, inertia: 0.1 }), 'c', { x: 30, y: 0 })[0].setCart.angularVelocity,
    ).to.be.closeTo(1.5, 1e-10);
  });
});

describe('normal modes', () => {
  it('grow only where something feeds them', () => {
    const growsUnder = (torque) =>
      normalModesOf(runOf({ pendulums: [{}], forces: [{ pendulum: 0, torque }] })().scenario).modes[0].isGrowing;
    expect(['0.1 * angularVelocity', '0', '-0.1 * angularVelocity'].map(growsUnder)).to.eql([true, false, false]);
  });

  it('of a double pendulum are (2 ∓ √2) g/l, about hanging, wherever it starts', () => {
    const { modes } = normalModesOf(runOf({ pendulums: [{ angle: 3 }, { parent: 0, angle: 3 }] })().scenario);
    expect(modes).to.have.length(2);
    [1, -1].forEach((sign, index) => {
      const [upper, lower] = modes[index].start.pendulums;
      expect((2 * Math.PI * modes[index].frequencyHz) ** 2).to.be.closeTo((2 - sign * Math.SQRT2) * (G / 0.5), 1e-9);
      expect(lower.angle / upper.angle).to.be.closeTo(sign * Math.SQRT2, 1e-9);
    });
  });
});

describe('a scene with a cart', () => {
  const input = (cart) => ({ carts: [{ id: 'c', mass: 1, ...cart }], pendulums: [{ cart: 'c', length: 100 }] });

  it('shows its collision on its rail', () => {
    const { pose } = runOf(input({ minPosition: -60, maxPosition: 60 }))();
    expect(placeOfContact({ cart: 'c', point: { x: 60, y: 0 } }, pose)).to.eql({ x: 60, y: 100 });
  });

  it('follows it as it drifts from a wall', () => {
    for (const velocity of [300, -300]) {
      const at = runOf({ ...input({ velocity }), obstacles: [{ id: 'w', vertices: [{ x: 9, y: -9 }], radius: 1 }] });
      const { pose, scenery, scenario } = at();
      const framing = new Framing(pose, scenery, scenario.carts);
      for (let seconds = 1; seconds < 9; seconds++) {
        const now = at(seconds).pose;
        for (const each of [framing, new Framing(now, scenery, scenario.carts)]) {
          const { left, right } = each.extentHolding(now, 1, 0);
          expect(right - left).to.be.below(300);
          expect(velocity * seconds).to.be.within(left, right);
        }
      }
    }
  });
});

describe('additions', () => {
  const added = (kind, input, picked?) => {
    const { scenario } = runOf(input)();
    return ADDITIONS[kind](scenario, scenario.pendulums[0], picked).update;
  };

  it('hang a pendulum from the cart that was just added', () => {
    const carts = [{ id: 'c', mass: 1 }];
    expect(added('pendulum', { carts }).pendulums[0].cart).to.equal('c');
    expect(added('pendulum', { carts, pendulums: [{ cart: 'c' }] }).pendulums[0]).to.include({ cart: 'c', pivotX: 20 });
  });

  it('put a second one beside the first', () => {
    const pendulums = [{}];
    const { obstacles } = added('obstacle', { pendulums });
    expect(added('obstacle', { pendulums, obstacles }).obstacles[0].vertices[0].x).to.equal(
      -obstacles[0].vertices[0].x,
    );
    const { springs } = added('spring', { pendulums });
    expect(added('spring', { pendulums, springs }).springs[0].anchor.x).to.equal(-springs[0].anchor.x);
    expect(added('cart', { carts: added('cart', {}).carts }).carts[0].position).to.be.above(0);
    expect(added('link', { pendulums: [{}, { parent: 0 }] }).pendulums[0].angle).to.be.above(0);
  });
});

describe('the names of walls that stand close', () => {
  it('go on lines of their own', () => {
    const heightsPx = [];
    const pen = new Proxy({}, { get: (_, name) => (_text, _x, y) => name === 'fillText' && heightsPx.push(y) });
    const walls = [0, 5, 100].map((x) => ({ id: `wall-${x}`, vertices: [{ x, y: 0 }], radius: 1 }));
    drawObstacles({ pen, camera: new Camera(), palette: {} }, walls);
    expect(heightsPx.map((y) => y - heightsPx[0])).to.eql([0, 14, 0]);
  });
});

describe('a drag in a locked page', () => {
  it('changes only a field that has a slider, within its range', () => {
    const { scenario } = runOf({ pendulums: [{}, { pivotX: 90 }], sliders: [{ field: '0.angle', min: 0, max: 1 }] })();
    const dragOf = (id) => withinSliders({ pendulums: [{ id, angle: 2, angularVelocity: 0 }] }, scenario);
    expect([dragOf(0).pendulums, dragOf(1)]).to.eql([[{ id: 0, angle: 1 }], undefined]);
  });
});
