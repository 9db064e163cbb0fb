// A rotary pendulum, a crane and a spring pendulum, beside MuJoCo's RK4 at the longest step that reaches 1e-6 rad.
import { Simulation } from '../../dist/library/index.js';
import { referenceCase } from '../../test/support/reference.js';
import { mediansInTurn, reportTarget, rounded } from '../figures.js';
import { createMachine } from '../peers/mujoco.js';
import { ROUNDS } from './compare.js';

const TIMED_US = 5e5;
const PEER_ERROR_RAD = 1e-6;

const rotary = (inductance) => ({
  maxTime: 10,
  carts: [
    {
      id: 'arm',
      armLength: 8.5,
      inertia: 0.00023,
      damping: 1.2,
      voltage: 0.5,
      motor: { resistance: 8.4, torqueConstant: 0.042, inertia: 4e-6, inductance },
    },
  ],
  pendulums: [{ cart: 'arm', length: 12.9, mass: 0, rodMass: 0.024, damping: 0.4, angle: 2.5 }],
});

const spring = referenceCase('elastic-resonance');

/** The last angles are from SciPy's DOP853. MuJoCo's motor has no inductance, so neither has ours there. */
const MACHINES = {
  rotary: { scenario: rotary(0), angle: 0.01421859038082613 },
  crane: {
    scenario: {
      maxTime: 20,
      carts: [{ id: 'trolley', acceleration: 0.05 }],
      pendulums: [{ cart: 'trolley', length: 400, mass: 50, angle: 0.0873, hoistSpeed: -15 }],
    },
    angle: -0.1745821372803385,
  },
  spring: { scenario: spring.scenario, angle: spring.expect.pendulums[0].angle },
};

function ours(scenario) {
  const simulation = new Simulation({ ...scenario, onCollision: 'pass-through' });
  return { advance: (seconds) => simulation.advance(seconds), angle: () => simulation.state().pendulums[0].angle };
}

/** Processor time for each simulated second, and the last angle. Setting up is no part of it. */
function timed(create, seconds, leastUs = TIMED_US) {
  let [spentUs, runs] = [0, 0];
  let angle;
  do {
    const world = create();
    const before = process.cpuUsage();
    world.advance(seconds);
    const { user, system } = process.cpuUsage(before);
    [spentUs, runs, angle] = [spentUs + user + system, runs + 1, world.angle()];
    world.close?.();
  } while (spentUs < leastUs);
  return { secondUs: spentUs / runs / seconds, angle };
}

export async function benchMachines() {
  for (const [name, { scenario, angle }] of Object.entries(MACHINES)) {
    const errorOf = (create) => Math.abs(timed(create, scenario.maxTime, 0).angle - angle);
    let stepsPerSecond = 10;
    const contenders = [() => ours(scenario), () => createMachine(name, stepsPerSecond)];
    while (!(errorOf(contenders[1]) <= PEER_ERROR_RAD) && stepsPerSecond < 1e4)
      stepsPerSecond = Math.ceil(1.1 * stepsPerSecond);
    for (const create of contenders) timed(create, scenario.maxTime);
    const [ourUs, peerUs] = await mediansInTurn(
      ROUNDS,
      contenders.map((create) => () => timed(create, scenario.maxTime).secondUs),
    );
    const peer = `MuJoCo ${rounded(peerUs)}, at ${stepsPerSecond} Hz and ${errorOf(contenders[1]).toExponential(1)} rad off`;
    console.log(`${name}, µs for a simulated second: library ${rounded(ourUs)}; ${peer}`);
    reportTarget(`${name}, the library's error in rad`, errorOf(contenders[0]), { atMost: 1e-9 });
    reportTarget(`${name}, the library's speed over MuJoCo's`, peerUs / ourUs, { atLeast: 2 });
  }
  const [coilUs] = await mediansInTurn(ROUNDS, [() => timed(() => ours(rotary(8.4e-4)), 10).secondUs]);
  reportTarget('rotary with a coil of 0.1 ms, times real time', 1e6 / coilUs, { atLeast: 100 });
}
