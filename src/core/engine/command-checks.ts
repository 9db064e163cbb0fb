// Why a command is refused. Only new ones are checked: what a journal holds is replayed as it is.
import { badInput, PendulumError, refusal, unknownPendulum } from '../basics/errors.js';
import { LIMITS } from '../basics/limits.js';
import { problemOfDependents, problemOfRemoval } from '../model/linkage/event-refusals.js';
import { problemOfParametersIn } from '../model/linkage/force-problems.js';
import { hasLimits, problemOfPlacing, problemOfStartingAngle } from '../model/linkage/limit-problems.js';
import { pegCheckOf, pegErrorsOf } from '../model/linkage/peg-problems.js';
import { located } from '../model/linkage/body-problems.js';
import { bodiesAddedBy } from '../model/event-kinds.js';
import type { Event, Pendulum, Scenario } from '../model/scenario.js';
import { linked, sceneOfScenario } from '../dynamics/check-scenario-joins.js';
import { type Command, withPendulum } from './commands.js';
import { editedScenario } from './live-scenario-edit.js';
import { problemOfHanging } from './events/join-checks.js';
import { checkInputs, checkInstruments, checkSampleNamed } from './control-loop/command-checks.js';
import { checkPacked } from './control-loop/packed-inputs.js';
import type { Simulation } from './simulation.js';
import { requireVertices, verticesInEvents, verticesInScenario, verticesInSimulation } from './limits/scene-size.js';
import { requirePace, startingPaceOf } from './limits/total-speed-limit.js';
import { forcesAmong, sceneOf } from './find-in-world.js';

/** Throws if the command is to be refused. Changes nothing. */
export function checkCommand(simulation: Simulation, command: Command): void {
  const { world, events, scenario, control, loop } = simulation;
  const shapeSizeOf = (id: number): number => {
    const slot = world.bodies.slotOf(id);
    return slot === undefined ? 0 : world.bodies.shapes[slot].length;
  };
  const requireMoreVertices = (count: number): void => {
    if (count > 0) requireVertices(verticesInSimulation(simulation) + count);
  };

  const fittedCount = Math.max(loop.actuators.count, loop.sensors.count);

  switch (command.type) {
    case 'reset': {
      const ids = new Set(scenario.pendulums.map(({ id }) => id));
      const index = command.starts.findIndex(({ id }) => !ids.has(id));
      if (index < 0) {
        const startOf = new Map(command.starts.map((start) => [start.id, start]));
        if (startOf.size > 0)
          checkStarts({ ...scenario, pendulums: scenario.pendulums.map((p) => ({ ...p, ...startOf.get(p.id) })) });
        return;
      }
      const message = `pendulums[${index}].id is ${command.starts[index].id}; it must be the id of a pendulum in the scenario`;
      throw new PendulumError('NOT_FOUND', message);
    }
    case 'configure':
      checkJoins(simulation, command.pendulum);
      checkInstruments([command.pendulum], loop.settings.rate, fittedCount);
      requireMoreVertices(command.pendulum.vertices.length - shapeSizeOf(command.pendulum.id));
      if (Math.max(world.bodies.pendulumCount, scenario.pendulums.length) < LIMITS.pendulums) return;
      if (world.bodies.slotOf(command.pendulum.id) !== undefined) return;
      throw new PendulumError(
        'RESOURCE_EXHAUSTED',
        `there are already ${LIMITS.pendulums} pendulums, which is the most allowed`,
      );
    case 'remove': {
      const isInScenario = scenario.pendulums.some(({ id }) => id === command.id);
      if (!isInScenario && world.bodies.slotOf(command.id) === undefined) throw unknownPendulum('id', command.id);
      const subject = { noun: 'pendulum', id: command.id } as const;
      const problem = problemOfRemoval(subject, sceneOf(world));
      if (problem) throw refusal(problem);
      const left = { ...scenario, pendulums: scenario.pendulums.filter(({ id }) => id !== command.id) };
      const atReset = problemOfRemoval(subject, sceneOfScenario(scenario)) ?? pegErrorsOf(left).at(0);
      if (atReset) throw refusal(`${IN_THE_SCENARIO}, ${atReset}`);
      return;
    }
    case 'edit': {
      const edited = editedScenario(scenario, command);
      for (const list of ['pendulums', 'carts', 'springs', 'obstacles', 'pegs', 'forces', 'parameters'] as const) {
        const items = edited[list] ?? [];
        const { length } = Array.isArray(items) ? items : Object.keys(items);
        if (length > LIMITS[list])
          throw new PendulumError(
            'RESOURCE_EXHAUSTED',
            `there would be ${length} ${list}; at most ${LIMITS[list]} are allowed`,
          );
      }
      checkInstruments([...edited.pendulums, ...edited.carts], loop.settings.rate);
      requireMoreVertices(verticesInScenario(edited) - verticesInScenario(scenario));
      requirePace(startingPaceOf(edited.pendulums), startingPaceOf(scenario.pendulums));
      return;
    }
    case 'start':
      if (control.isRunning) throw refusal('the simulation is already started; Stop it before starting it again');
      return;
    case 'pause':
    case 'resume':
    case 'set-time-scale':
      simulation.requireStarted();
      return;
    case 'set-inputs':
      checkInputs(world, loop, command);
      return;
    case 'answer':
      simulation.requireStarted();
      checkSampleNamed(loop, command.sample);
      checkInputs(world, loop, command);
      return;
    case 'set-packed':
      checkPacked(world, loop, command);
      return;
    case 'add-events':
      if (control.isFinished) throw refusal('the run is finished, so no event can run; call Reset or Start first');
      if (events.pendingCount + command.events.length > LIMITS.pendingEvents) {
        const counts = `events has ${command.events.length} and ${events.pendingCount} are pending`;
        throw new PendulumError('RESOURCE_EXHAUSTED', `${counts}; at most ${LIMITS.pendingEvents} may be pending`);
      }
      requireMoreVertices(verticesInEvents(command.events));
      checkParametersAndPegs(simulation, command.events);
      checkInstruments(bodiesAddedBy(command.events), loop.settings.rate, fittedCount);
      command.events.forEach(
        ({ time }, index) => time === undefined || simulation.instantAhead(`events[${index}].time`, time),
      );
      return;
    case 'cancel-event': {
      const record = events.get(command.id)?.record;
      if (!record) throw new PendulumError('NOT_FOUND', `id is ${command.id}; it must be the id of a pending event`);
      if (record.status !== 'pending')
        throw refusal(`event ${command.id} is ${record.status}; only a pending event can be cancelled`);
      return;
    }
    default:
  }
}

function checkStarts(scenario: Scenario): void {
  const scene = sceneOfScenario(scenario);
  for (const pendulum of scenario.pendulums) {
    const problem = problemOfStartingAngle(pendulum, scene);
    if (problem) throw badInput(`pendulum ${pendulum.id}'s ${problem}`);
  }
  requirePace(startingPaceOf(scenario.pendulums));
}

/** These are mistakes whenever the events run. */
function checkParametersAndPegs({ world, events, scenario }: Simulation, added: Event[]): void {
  const { bodies } = world;
  let problemOfPeg: ReturnType<typeof pegCheckOf> | undefined;
  added.forEach((event, index) => {
    const problem =
      (event.setParameter ?? event.addForce) && problemOfParametersIn(event, Object.keys(world.parameters));
    if (problem) throw badInput(`events[${index}].${problem}`);
    if (!event.addPeg) return;
    problemOfPeg ??= pegCheckOf({
      control: scenario.control,
      pendulums: bodies.pendulumSlots.map((slot) => world.pendulumIn(slot)),
      forces: forcesAmong(bodies.accessories.values()),
      events: [...events.listFrom()]
        .flatMap(({ record }): Event[] => (record.status === 'pending' ? [record.event] : []))
        .concat(added),
    });
    const ofPeg = problemOfPeg(event.addPeg);
    if (ofPeg) throw badInput(`events[${index}].addPeg: ${ofPeg}`);
  });
}

const IN_THE_SCENARIO = 'in the scenario, which Reset returns to';

/** Events may have made the run differ from its scenario, and the pendulum goes into both. */
function checkJoins({ world, scenario }: Simulation, pendulum: Pendulum): void {
  const scene = sceneOf(world);
  const before = scene.pendulum(pendulum.id);
  const problem =
    problemOfHanging(world, pendulum) ??
    (before && problemOfDependents(before, pendulum, scene)) ??
    problemOfPlacing(pendulum, scene);
  if (problem) throw badInput(located('pendulum', problem));
  const isAlone =
    (pendulum.parent ?? pendulum.cart ?? scenario.forces) === undefined &&
    scenario.springs.length === 0 &&
    !scenario.pendulums.some((other) => other.parent === pendulum.id && hasLimits(other));
  const edited = withPendulum(scenario, pendulum);
  const atReset = (isAlone ? undefined : linked(edited).errors.at(0)) ?? pegErrorsOf(edited).at(0);
  if (atReset)
    throw badInput(
      `${IN_THE_SCENARIO}, ${atReset}; load a scenario that allows it, or use an event, which Reset drops`,
    );
}
