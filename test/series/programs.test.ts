import { expect } from 'chai';
import { FlightProgram } from '../../src/core/dynamics/assembly/equations/flight-program.js';
import { NewtonEuler } from '../../src/core/dynamics/assembly/equations/newton-euler.js';
import { literal, ONE, ZERO } from '../../src/core/series/operations/constants.js';
import { Elimination, massMatrixOf } from '../../src/core/dynamics/assembly/equations/mass-matrix-elimination.js';
import { PORT } from '../../src/core/parts/coordinates/coordinate-ports.js';
import { Leg } from '../../src/core/dynamics/assembly/flight/planned-leg.js';
import { TICKS_PER_SECOND } from '../../src/core/basics/time.js';
import { expectAllClose } from '../support/contact-scenes.js';
import { EngineRun } from '../support/engine.js';
import { amongObstacles, randomMechanism, withMotors } from '../support/random-mechanisms.js';
import { FORMS, laneOf } from './support.js';

/** With programs of its own, in that form. Mechanisms of one topology share one. */
function runIn(form, scenario) {
  const run = EngineRun.start(scenario);
  const programs = new Map();
  for (const { leg } of run.simulation.world.bodies.allAssemblies()) {
    const topology = leg.structure.topology();
    if (!programs.has(topology))
      programs.set(topology, new FlightProgram(leg.structure)).get(topology).program.take(form);
    leg.builtProgram = programs.get(topology);
  }
  return run;
}

/** Each is faster than the last, so that two in a pair of lanes need different terms and pieces. */
function copiesOf({ pendulums, carts, springs }, count) {
  const copies = Array.from({ length: count }, (_, copy) => {
    const idOf = (id) => (id === undefined ? id : id + copy * pendulums.length);
    return {
      carts: carts.map((cart) => ({ ...cart, id: `cart-${copy}` })),
      pendulums: pendulums.map(({ id, parent, cart, angularVelocity, ...rest }) => ({
        ...rest,
        ...{ id: idOf(id), parent: idOf(parent), cart: cart && `cart-${copy}` },
        angularVelocity: angularVelocity * (1 + 4 * copy),
      })),
      springs: springs.map((spring) => ({
        ...spring,
        pendulum: idOf(spring.pendulum),
        otherPendulum: idOf(spring.otherPendulum),
      })),
    };
  });
  const all = (list) => copies.flatMap((copy) => copy[list]);
  return { onCollision: 'pass-through', carts: all('carts'), pendulums: all('pendulums'), springs: all('springs') };
}

describe('straight-line code, lanes and the loops', () => {
  for (let seed = 0; seed < 20; seed++) {
    it(`give the same bits, and the same ledger, for seeded mechanism ${seed}`, () => {
      const plain = randomMechanism(seed, { isIdeal: seed % 4 === 0 });
      const mechanism = seed < 16 ? plain : withMotors(plain, seed);
      const scenario = seed % 2 === 0 ? copiesOf(mechanism, 3) : { ...amongObstacles(mechanism, seed), events: [] };
      const [first, ...others] = FORMS.map((form) => runIn(form, scenario).to(0.71).state());
      for (const other of others) expect(other).to.deep.equal(first);
    });
  }

  it('name the same runaway, whichever lane fails first', () => {
    const pendulums = [1e5, 1e9, 1e7].map((torque, id) => ({
      pivotX: 200 * id,
      rodMass: 1e-3,
      mass: 0,
      torque: id && torque,
    }));
    const scenario = { onCollision: 'pass-through', pendulums: pendulums.map((each) => ({ ...each, torque: 0 })) };
    for (const form of FORMS) {
      const run = runIn(form, scenario);
      pendulums.forEach(({ torque }, slot) => run.simulation.world.setInput(slot, torque));
      expect(() => run.to(1), form).to.throw(/pendulum 1/);
    }
  });
});

describe("the kernel's flight of pairs", () => {
  const onCart = (cart, fields = {}) => ({
    carts: [{ id: 'cart', ...cart }],
    pendulums: [{ cart: 'cart', ...fields }],
  });
  const chain = (fields) => ({ pendulums: [fields, { parent: 0, angle: 2, angularVelocity: -3, ...fields }] });
  const mechanisms = {
    drives: chain({ driveTorque: 1, driveFrequency: 2.3, drivePhase: 1, torque: 0.2, damping: 0.1 }),
    drag: chain({ drag: 0.1 }),
    'friction and drag': chain({ friction: 0.3, drag: 0.1 }),
    'a motor': chain({ voltage: 2, motor: { resistance: 2, torqueConstant: 0.1, inertia: 1e-3 } }),
    'a cart': onCart({ mass: 2, force: 1, velocity: -30, friction: 1, damping: 0.2 }),
    'a shaken servo': onCart({ acceleration: 0.3, shakeX: 1, shakeY: 2, shakeFrequency: 9 }),
    'several pieces in a tick': chain({ angularVelocity: 40, rodMass: 0.2, driveTorque: 5, driveFrequency: 200 }),
  };

  /** Counts the ticks that the kernel flew. What other programs leave in the shared workspace must not matter. */
  function flown(form, scenario, isWatched) {
    const run = runIn(form, scenario);
    const { world } = run.simulation;
    const assemblies = world.bodies.allAssemblies();
    const reversals = [];
    if (isWatched)
      world.bodies.onLegEnd = (assembly) =>
        reversals.push(assembly.slots.map((slot) => assembly.reversalSeconds(slot)));
    let pairedCount = 0;
    for (const { leg } of assemblies)
      leg.takeWork = (...given) => {
        pairedCount++;
        Leg.prototype.takeWork.apply(leg, given);
      };
    for (let tick = 1; tick <= TICKS_PER_SECOND; tick++) {
      if (form !== 'interpreted') assemblies[0].leg.flightProgram.program.workspace(0).values.fill(NaN);
      if (tick === 20) world.setInput(assemblies[1].slots[0], 0.5);
      run.to(tick / TICKS_PER_SECOND);
    }
    return {
      result: { state: run.state(), reversals },
      pairedShare: pairedCount / TICKS_PER_SECOND / assemblies.length,
    };
  }

  for (const [name, { carts = [], pendulums }] of Object.entries(mechanisms))
    it(`gives the bits of a single flight, watched or not, with ${name}`, () => {
      const started = pendulums.map((pendulum, id) => ({ id, angle: 1, angularVelocity: 2, ...pendulum }));
      const scenario = copiesOf({ carts, pendulums: started, springs: [] }, 3);
      for (const isWatched of [false, true]) {
        const [single, ...others] = FORMS.map((form) => flown(form, scenario, isWatched));
        expect(single.pairedShare).to.equal(0);
        for (const { result, pairedShare } of others) {
          expect(result).to.deep.equal(single.result);
          expect(pairedShare).to.be.above(isWatched ? 0.1 : 0.8);
        }
      }
    });
});

describe("a forest's mass matrix", () => {
  it('is solved with any joints locked, and gives the forces that lock them', () => {
    const { bodies } = EngineRun.start({
      carts: [{ id: 'cart', mass: 2 }],
      pendulums: [
        { cart: 'cart', angle: 0.3, rodMass: 1 },
        { parent: 0, angle: 1.1, length: 30 },
        { parent: 1, angle: -2, mass: 0.4 },
        { parent: 0, angle: 2.5, length: 20 },
      ],
    }).simulation.world;
    const { coordinates, parts, ports } = bodies.allAssemblies()[0].leg.structure;
    const angleOf = ({ slot, isAngle }) => (isAngle ? bodies.angle[slot] : 0);
    const inputs = [...ports.inputs];
    for (const each of coordinates)
      inputs.splice(each.firstPort + PORT.sin, 2, Math.sin(angleOf(each)), Math.cos(angleOf(each)));
    const entry = (p, q) => {
      const [above, below] = p.index < q.index ? [p, q] : [q, p];
      return p === q
        ? p.inertia
        : below.index < above.end
          ? below.moment * above.length * Math.cos(angleOf(p) - angleOf(q))
          : 0;
    };
    const pushes = [3, -500, 700, 110, -90];
    for (let locks = 0; locks < 32; locks++) {
      const locked = coordinates.filter(({ index }) => (locks >> index) & 1);
      const lane = laneOf(inputs, () => {
        const rows = massMatrixOf(coordinates, new NewtonEuler(coordinates, parts).limbs);
        const freedoms = coordinates.map((each) => (locked.includes(each) ? ZERO : ONE));
        const { accelerations, holdingForce } = new Elimination(coordinates, rows, freedoms).solve(pushes.map(literal));
        return [...accelerations, ...coordinates.map(({ index }) => holdingForce(index))];
      });
      const solution = coordinates.map(({ index }) => lane.term(index, 0) + 0);
      const forces = [...pushes];
      for (const { index, parent } of locked) {
        expect(solution[index]).to.equal(parent ? solution[parent.index] : 0);
        forces[index] += lane.term(5 + index, 0);
        if (parent) forces[parent.index] -= lane.term(5 + index, 0);
      }
      const needed = coordinates.map((p) => coordinates.reduce((sum, q) => sum + entry(p, q) * solution[q.index], 0));
      expectAllClose(needed, forces, 1e-10);
    }
  });
});
