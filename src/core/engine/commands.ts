// Every change to a simulation is one of these. They are plain data, so a journal of them, each with its simulated
// time, reproduces a run.
import { badInput, FromNewerRelease, PendulumError, refusal, unknownPendulum } from '../basics/errors.js';
import { LIMITS } from '../basics/limits.js';
import { problemOfRemoval } from '../model/linkage/refusals.js';
import { located } from '../model/linkage/own-problems.js';
import { bodiesAddedBy } from '../model/event-kinds.js';
import { instrumentsOf, type Inputs, type TorqueInput } from '../model/loop.js';
import type { Event, Pendulum, Rules, Scenario } from '../model/scenario.js';
import { completedEvent, completedPendulum, completedScenario } from '../model/stored.js';
import { linked, sceneOfScenario } from '../dynamics/linkage.js';
import { act } from './actions.js';
import { applyEdit, type Edit, editedScenario } from './edit.js';
import { compareEvents } from './event-queue.js';
import { problemOfHanging } from './joining.js';
import { checkInputs, checkInstruments, checkSampleNamed } from './loop/checks.js';
import { checkPacked, givePacked, type PackedInputs } from './loop/packed-inputs.js';
import { Simulation, type StartingState } from './simulation.js';
import { requireVertices, verticesInEvents, verticesInScenario, verticesInSimulation } from './size.js';
import { requirePace, startingPaceOf } from './total-pace.js';
import { sceneOf } from './world-parts.js';

export type Command =
  | { type: 'load'; scenario: Scenario }
  | { type: 'reset'; starts: StartingState[] }
  | { type: 'configure'; pendulum: Pendulum }
  | { type: 'remove'; id: number }
  | ({ type: 'edit' } & Edit)
  | { type: 'set-rules'; rules: Partial<Pick<Rules, 'onCollision' | 'restitution' | 'pauseSeconds'>> }
  | { type: 'start'; isManual: boolean; timeScale: number }
  | { type: 'stop' }
  | { type: 'pause'; reason: string }
  | { type: 'resume' }
  | { type: 'set-mode'; isManual: boolean }
  | { type: 'set-time-scale'; timeScale: number }
  | { type: 'set-torques'; torques: TorqueInput[] }
  /** A step that has carts too. A release that knows none refuses it, where it would overlook a new field. */
  | ({ type: 'set-inputs' } & Inputs)
  | ({ type: 'answer'; sample: number } & Inputs)
  | ({ type: 'set-packed' } & PackedInputs)
  /** A journal's entry without `meetsCollisions` rounds every time to a whole third, as it did when it was written. */
  | { type: 'add-events'; events: Event[]; meetsCollisions?: true }
  | { type: 'cancel-event'; id: number }
  | { type: 'skip-events'; isSkipping: boolean };

/** Nothing, if a step gives no input. */
export function commandOfStep({ torques = [], carts = [] }: Partial<Inputs>): Command | undefined {
  if (carts.length > 0) return { type: 'set-inputs', torques, carts };
  return torques.length > 0 ? { type: 'set-torques', torques } : undefined;
}

export type AnswerCommand = Extract<Command, { type: 'answer' }>;

export function commandOfAnswer(sample: number, { torques = [], carts = [] }: Partial<Inputs>): AnswerCommand {
  return { type: 'answer', sample, torques, carts };
}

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
          requirePace(startingPaceOf(scenario.pendulums.map((p) => ({ ...p, ...startOf.get(p.id) }))));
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
      const atReset = problemOfRemoval(subject, sceneOfScenario(scenario));
      if (atReset) throw refusal(`${IN_THE_SCENARIO}, ${atReset}`);
      return;
    }
    case 'edit': {
      const edited = editedScenario(scenario, command);
      for (const list of ['pendulums', 'carts', 'springs', 'obstacles'] as const) {
        if (edited[list].length > LIMITS[list])
          throw new PendulumError(
            'RESOURCE_EXHAUSTED',
            `there would be ${edited[list].length} ${list}; at most ${LIMITS[list]} are allowed`,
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
    case 'set-torques':
    case 'set-inputs':
      checkInputs(world, loop, { carts: [], ...command });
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

const IN_THE_SCENARIO = 'in the scenario, which Reset returns to';

function withPendulum(scenario: Scenario, pendulum: Pendulum): Scenario {
  const index = scenario.pendulums.findIndex(({ id }) => id === pendulum.id);
  const { pendulums: before } = scenario;
  // A state does not list instruments, so a client that edits what it has read leaves them out.
  const pendulums =
    index < 0 ? [...before, pendulum] : before.with(index, { ...instrumentsOf(before[index]), ...pendulum });
  return { ...scenario, pendulums };
}

/** Events may have made the run differ from its scenario, and the pendulum goes into both. */
function checkJoins({ world, scenario }: Simulation, pendulum: Pendulum): void {
  const problem = problemOfHanging(world, pendulum);
  if (problem) throw badInput(located('pendulum', problem));
  if ((pendulum.parent ?? pendulum.cart) === undefined && scenario.springs.length === 0) return;
  const atReset = linked(withPendulum(scenario, pendulum)).errors.at(0);
  if (atReset)
    throw badInput(
      `${IN_THE_SCENARIO}, ${atReset}; load a scenario that allows it, or use an event, which Reset drops`,
    );
}

/**
 * Applies a checked or journalled command at the present time. Returns the simulation to go on with: a new one if time
 * went back.
 */
export function applyCommand(simulation: Simulation, command: Command): Simulation {
  if (command.type === 'load') return Simulation.load(completedScenario(command.scenario));
  if (command.type === 'reset') return Simulation.load(simulation.scenario, command.starts);
  if (command.type === 'start' && simulation.control.isFinished)
    return applyCommand(Simulation.load(simulation.scenario), command);
  // These only steer the clock, or wait for the next sample, so a stop-and-reset goes on showing its contact.
  const isSteering = command.type === 'pause' || command.type === 'resume' || command.type === 'set-time-scale';
  const actsNow = !isSteering && (command.type !== 'answer' || simulation.loop.settings.lockstep);
  if (actsNow) simulation.completeInstant();
  change(simulation, command);
  if (actsNow) simulation.completeInstant();
  return simulation;
}

/** A manual run must not change by itself after the answer, so a stop-and-reset that `apply` makes returns at once. */
export function withPromptReturn(simulation: Simulation, apply: () => void): void {
  const { control } = simulation;
  const { stopCount } = control;
  apply();
  if (control.isManual && control.stopCount > stopCount) simulation.completeInstant();
}

function change(simulation: Simulation, command: Exclude<Command, { type: 'load' | 'reset' }>): void {
  const { world, events, scenario, control, loop } = simulation;
  switch (command.type) {
    case 'configure': {
      const pendulum = completedPendulum(command.pendulum);
      simulation.scenario = withPendulum(scenario, pendulum);
      const slot = world.bodies.slotOf(pendulum.id);
      const isPutBack = slot !== undefined && world.pendulumIn(slot).angle !== pendulum.angle;
      loop.puttingBack(isPutBack ? [pendulum.id] : [], () => world.putPendulum(pendulum));
      loop.fit(pendulum);
      return;
    }
    case 'remove': {
      simulation.scenario = { ...scenario, pendulums: scenario.pendulums.filter(({ id }) => id !== command.id) };
      const removal = { removePendulum: { pendulum: command.id } };
      if (act(world, removal) === undefined) loop.follow(removal);
      return;
    }
    case 'edit':
      applyEdit(simulation, command);
      return;
    case 'set-rules':
      simulation.scenario = { ...scenario, ...command.rules };
      world.setRules(simulation.scenario);
      return;
    case 'start':
      Object.assign(control, {
        isRunning: true,
        isManual: command.isManual,
        timeScale: command.timeScale,
        quietAt: world.now,
      });
      world.hasBegun = true;
      return;
    case 'stop':
      control.isRunning = false;
      control.pauseReason = undefined;
      return;
    case 'pause':
      control.pauseReason = command.reason;
      return;
    case 'resume':
      control.pauseReason = undefined;
      return;
    case 'set-mode':
      control.isManual = command.isManual;
      return;
    case 'set-time-scale':
      control.timeScale = command.timeScale;
      return;
    case 'set-torques':
    case 'set-inputs':
      simulation.warn(...loop.give({ carts: [], ...command }));
      return;
    case 'answer':
      simulation.warn(...loop.answer(command.sample, command));
      return;
    case 'set-packed':
      simulation.warn(...givePacked(world, loop, command));
      return;
    case 'add-events': {
      const targetOf = (seconds: number) =>
        command.meetsCollisions ? simulation.targetAhead('time', seconds) : simulation.instantAhead('time', seconds);
      const added = command.events
        .map(completedEvent)
        .map((event) => events.add(event, event.time === undefined ? world.now : targetOf(event.time)));
      // Before a start nothing falls due, but a live change still acts at once.
      const live = control.isRunning ? [] : added.filter((_, index) => command.events[index].time === undefined);
      for (const event of live.sort(compareEvents)) simulation.runEvent(event);
      return;
    }
    case 'cancel-event': {
      const event = events.get(command.id);
      if (event?.record.status === 'pending') events.finish(event, 'cancelled');
      return;
    }
    case 'skip-events':
      control.isSkipping = command.isSkipping;
      return;
    default: {
      const { type } = command satisfies never as Command;
      throw new FromNewerRelease(
        `the command ${JSON.stringify(type)} is from a newer release; this one cannot replay it`,
      );
    }
  }
}
