// What a scenario offers as an environment: its actuators, its sensors, and the values that an episode can start from.
import { badInput } from '../../core/basics/errors.js';
import { describeBody, DEFAULT_LOOP, type BodyId } from '../../core/model/control-loop-types.js';
import type { Scenario } from '../../core/model/scenario.js';
import type { ScenarioInput } from '../../core/scenario/schema.js';
import { slotOfBody } from '../../core/engine/find-in-world.js';
import type { Simulation } from '../../core/engine/simulation.js';
import { nameOf, SI_UNITS } from '../../lab/linear/names.js';
import { bodiesIn, inputsOf } from '../../lab/linear/signals.js';
import { LocalEngine } from '../../lab/runs/in-process-engine.js';

/** What a sample has of a body besides its coordinate and its rate. */
const FURTHER_STATES = ['length', 'hoistSpeed', 'stretch', 'stretchVelocity', 'current'];

export interface Signal {
  name: string;
  unit: string;
  body: BodyId;
  field: string;
}

const signalOf = (body: BodyId, field: string): Signal => ({
  name: nameOf(body, field),
  unit: SI_UNITS[field],
  body,
  field,
});

export function describeEnvironment(given: ScenarioInput, inputs: string[] | undefined) {
  const { simulation, warnings } = new LocalEngine(given);
  const { scenario, world } = simulation;
  const motionOf = ({ id }: { id: BodyId }): Signal[] => {
    const isOnRail = typeof id === 'string' && !world.bodies.isArm(slotOfBody(world.bodies, id));
    return (isOnRail ? ['position', 'velocity'] : ['angle', 'angularVelocity']).map((field) => signalOf(id, field));
  };
  const { pendulums, carts } = simulation.loop.sample();
  const readings = [...pendulums, ...carts];
  const sensed = readings.filter(({ id }) => simulation.loop.sensors.sensorOf(id));
  const allOf = (reading: (typeof readings)[number]) => [
    ...motionOf(reading),
    ...FURTHER_STATES.filter((field) => field in reading).map((field) => signalOf(reading.id, field)),
  ];
  return {
    scenario: withNothingToWaitFor(given, scenario),
    warnings,
    rate: (scenario.control ?? DEFAULT_LOOP).rate,
    actions: actionsOf(simulation, inputs),
    observations: sensed.length > 0 ? sensed.flatMap(motionOf) : readings.flatMap(allOf),
    starts: bodiesIn(scenario).flatMap(motionOf),
  };
}

function actionsOf({ scenario, world, loop }: Simulation, asked: string[] | undefined) {
  const inputs = inputsOf(scenario, world.bodies, asked);
  if (inputs.length === 0) {
    throw badInput(
      'the scenario has no actuator, so there is nothing to act on; give a pendulum or a cart one, such as actuator: { limit: 1 }',
    );
  }
  return inputs.map(({ body, input }) => {
    const limit = loop.actuators.actuatorOf(body)?.limit;
    if (!limit) {
      throw badInput(
        `${describeBody(body)} needs an actuator.limit above 0, in ${SI_UNITS[input]}, since an action is a share of that`,
      );
    }
    return { ...signalOf(body, input), limit };
  });
}

/** On a cluster these would hold a step up, where in one process they take no time. Every body is given its id. */
function withNothingToWaitFor(given: ScenarioInput, resolved: Scenario): ScenarioInput {
  const { control, events, pendulums = [], carts = [] } = given;
  return {
    ...given,
    pauseSeconds: 0,
    participants: [],
    ...(control && { control: { ...control, mqtt: false } }),
    ...(events && { events: events.filter(({ pause }) => !pause) }),
    pendulums: pendulums.map((pendulum, index) => ({ id: resolved.pendulums[index].id, ...pendulum })),
    carts: carts.map((cart, index) => ({ id: resolved.carts[index].id, ...cart })),
  };
}
