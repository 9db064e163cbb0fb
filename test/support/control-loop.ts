import { Simulation } from '../../src/library/index.js';

/** Noisy and delayed, with a cart whose id is no fit topic level. */
export const RIG = {
  seed: 7,
  maxTime: 1,
  control: { rate: 100, lockstep: true, mqtt: true },
  carts: [{ id: 'a/#+ é', mass: 2, actuator: { limit: 5, delay: 0.015 }, sensor: { noise: 0.01, resolution: 0.001 } }],
  pendulums: [
    {
      angle: 0.5,
      actuator: { limit: 2, delay: 0.02, timeout: 0.1 },
      sensor: { resolution: 0.0015, noise: 0.001, delay: 0.01 },
    },
    { cart: 'a/#+ é', pivotX: 500, angle: 0.2 },
  ],
};

/** It has an integrator, so a sample that is lost, or that differs when it comes again, shows in the hash. */
export function statefulController() {
  let [integral, last] = [0, undefined];
  return ({ sample, pendulums: [{ angle, angularVelocity }], carts: [cart] }) => {
    if (sample === last?.sample) return last;
    integral += angle / 100;
    const torques = [{ pendulum: 0, torque: -2 * angle - 0.3 * angularVelocity - integral }];
    return (last = { sample, torques, carts: [{ cart: cart.id, force: 1 - cart.position }] });
  };
}

export function hashInLibrary(scenario = RIG) {
  const [simulation, controller] = [new Simulation(scenario), statefulController()];
  while (!simulation.state().isFinished) {
    simulation.command(controller(simulation.sample()));
    simulation.advance(1);
  }
  return simulation.state().stateHash;
}

/** In lockstep a sample comes again every second, and a second answer to it is refused. */
export async function* withoutRepeats(stream) {
  let latestSample;
  for await (const response of stream) {
    if (response.refusal || response.sample !== latestSample) yield response;
    if (!response.refusal) latestSample = response.sample;
  }
}

/** Answers each sample of a client's Control stream, and resolves to the refusals once that ends. */
export async function answerAll(stream, controller) {
  const refusals = [];
  for await (const response of withoutRepeats(stream)) {
    if (response.refusal) refusals.push(response.refusal);
    else stream.send(controller(response));
  }
  return refusals;
}
