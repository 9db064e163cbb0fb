// Many mechanisms are looked into, cut and replanned in mid-tick by the kernel, and one alone by JavaScript.
import { expect } from 'chai';
import { base64Of, bytesOf } from '../../src/core/basics/containers/packed-doubles.js';
import { compareInstants } from '../../src/core/basics/time.js';
import { packedStatesOf } from '../../src/core/engine/control-loop/packed-states.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';
import { blueprintOf } from '../../src/core/dynamics/assembly/blueprint-for-instances.js';
import { flight } from '../../src/core/dynamics/assembly/flight/fly-in-pieces.js';
import { Simulation } from '../../src/core/engine/simulation.js';

const MEMBER_COUNT = 21;
const STEP_COUNT = 90;
const MEMBERS = {
  'cart-poles': (id) => ({ carts: [{ id, mass: 1 }], pendulum: { cart: id, damping: 0.2 } }),
  'shaken servos': (id) => ({ carts: [{ id, shakeX: 2, shakeFrequency: 3 }], pendulum: { cart: id, drag: 0.1 } }),
  'motor arms': (id) => ({
    carts: [{ id, armLength: 20, inertia: 0.01, motor: { resistance: 8, torqueConstant: 0.04 } }],
    pendulum: { cart: id },
  }),
  'carts with friction, behind actuators': (id) => ({
    carts: [{ id, mass: 1, friction: 0.5, actuator: { delay: 0.007 } }],
    pendulum: { cart: id, friction: 0.01, sensor: { resolution: 0.001 } },
  }),
};

function stepped(memberOf, members, onCollision) {
  const parts = members.map((member) => ({ member, ...memberOf(`cart-${member}`) }));
  const local = new LocalEngine({
    maxTime: 0,
    onCollision,
    control: { rate: 50 },
    carts: parts.flatMap(({ carts }) => carts),
    pendulums: parts.map(({ member, pendulum }) => ({ ...pendulum, angle: 0.3 + member / 9, pivotY: 500 * member })),
  });
  const { simulation } = local;
  const seen = members.map(() => []);
  for (let step = 0; step < STEP_COUNT; step++) {
    const inputs = members.map((member) => Math.sign(Math.sin(member + step * step)));
    local.apply({ type: 'set-packed', cartInputs: base64Of(bytesOf(inputs)) });
    const end = simulation.endOfStep(undefined);
    while (compareInstants(simulation.now, end) < 0) local.tickToward(end);
    const { pendulums, carts } = packedStatesOf(simulation.world, simulation.loop.sensors);
    const [angles, positions] = [pendulums, carts].map(({ buffer }) => new Float64Array(buffer));
    seen.forEach((each, at) => each.push(...[angles, positions].flatMap((all) => [all[2 * at], all[2 * at + 1]])));
  }
  local.tickToward({ tick: simulation.now.tick, thirds: 12345 });
  return { seen, energy: simulation.state().energy };
}

describe('Many mechanisms that are stepped between ticks', () => {
  for (const [name, memberOf] of Object.entries(MEMBERS))
    for (const onCollision of ['pass-through', 'bounce'])
      it(`have the bits and the work that each has alone: ${name}, ${onCollision}`, () => {
        const members = [...Array(MEMBER_COUNT).keys()];
        const together = stepped(memberOf, members, onCollision);
        const alone = members.map((member) => stepped(memberOf, [member], onCollision));
        expect(together.seen).to.deep.equal(alone.map(({ seen }) => seen[0]));
        for (const [term, joules] of Object.entries(together.energy)) {
          const sum = alone.reduce((total, { energy }) => total + energy[term], 0);
          expect(joules, term).to.be.closeTo(sum, 1e-10);
        }
      });

  it('are flown singly only until their program is compiled', () => {
    const members = [...Array(MEMBER_COUNT).keys()];
    stepped(MEMBERS['cart-poles'], members, 'pass-through');
    let singleCount = 0;
    flight.fly = (flier) => ++singleCount && Object.getPrototypeOf(flight).fly.call(flight, flier);
    try {
      stepped(MEMBERS['cart-poles'], members, 'pass-through');
    } finally {
      delete flight.fly;
    }
    expect(singleCount).to.be.below((MEMBER_COUNT * STEP_COUNT) / 4);
  });
});

describe("A cart's input", () => {
  it('changes no snapshot or blueprint that was taken before, nor one that was restored', () => {
    const local = new LocalEngine({ carts: [{ id: 'cart', mass: 1 }], pendulums: [{ cart: 'cart' }] });
    const { bodies } = local.simulation.world;
    const taken = [local.simulation.snapshot(), blueprintOf(bodies, bodies.allAssemblies()[0], 0)];
    const before = structuredClone(taken);
    for (const each of [local, new LocalEngine(Simulation.restore(taken[0]))]) {
      each.apply({ type: 'set-packed', cartInputs: base64Of(bytesOf([3])) });
      expect(each.simulation.snapshot().world.bodies.parts[0].part.fields.force).to.equal(3);
    }
    expect(taken).to.deep.equal(before);
  });
});
