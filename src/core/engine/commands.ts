// Every change to a simulation is one of these. They are plain data, so a journal of them, each with its simulated
// time, reproduces a run.
import { FromNewerRelease } from '../basics/errors.js';
import { instrumentsOf, type Inputs } from '../model/control-loop-types.js';
import type { Event, Pendulum, Rules, Scenario } from '../model/scenario.js';
import { completedEvent, completedPendulum, completedScenario } from '../model/complete-stored-fields.js';
import { secondsOf } from '../basics/time.js';
import { act } from './event-actions.js';
import { applyEdit, changesScene, type Edit } from './live-scenario-edit.js';
import { compareEvents } from './events/event-queue.js';
import { givePacked, type PackedInputs } from './control-loop/packed-inputs.js';
import { watchingLength } from './reports/hoist-imitation.js';
import { Simulation, type StartingState } from './simulation.js';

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
  | ({ type: 'set-inputs' } & Inputs)
  | ({ type: 'answer'; sample: number } & Inputs)
  | ({ type: 'set-packed' } & PackedInputs)
  /** Only an upgraded journal has `roundsTimes`: none of its times then means a collision's. */
  | { type: 'add-events'; events: Event[]; roundsTimes?: true }
  | { type: 'cancel-event'; id: number }
  | { type: 'skip-events'; isSkipping: boolean };

/** Nothing, if a step gives no input. */
export function commandOfStep({ torques = [], carts = [] }: Partial<Inputs>): Command | undefined {
  return torques.length + carts.length > 0 ? { type: 'set-inputs', torques, carts } : undefined;
}

export type AnswerCommand = Extract<Command, { type: 'answer' }>;

export function commandOfAnswer(sample: number, { torques = [], carts = [] }: Partial<Inputs>): AnswerCommand {
  return { type: 'answer', sample, torques, carts };
}

export function withPendulum(scenario: Scenario, pendulum: Pendulum): Scenario {
  const index = scenario.pendulums.findIndex(({ id }) => id === pendulum.id);
  const { pendulums: before } = scenario;
  // A state does not list instruments, so a client that edits what it has read leaves them out.
  const pendulums =
    index < 0 ? [...before, pendulum] : before.with(index, { ...instrumentsOf(before[index]), ...pendulum });
  return { ...scenario, pendulums };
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
  const { scenario, control, now } = simulation;
  change(simulation, command);
  if (editsMotion(command, scenario) && secondsOf(now) > 0) control.editedAtSeconds ??= secondsOf(now);
  if (actsNow) simulation.completeInstant();
  return simulation;
}

function editsMotion(command: Command, before: Scenario): boolean {
  if (command.type === 'edit') return changesScene(command);
  if (command.type !== 'set-rules') return command.type === 'configure' || command.type === 'remove';
  const { onCollision = before.onCollision, restitution = before.restitution } = command.rules;
  return onCollision !== before.onCollision || restitution !== before.restitution;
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
      const put = () => watchingLength(simulation, pendulum.id, () => world.putPendulum(pendulum));
      loop.puttingBack(isPutBack ? [pendulum.id] : [], put);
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
    case 'set-inputs':
      simulation.warn(...loop.give(command));
      return;
    case 'answer':
      simulation.warn(...loop.answer(command.sample, command));
      return;
    case 'set-packed':
      simulation.warn(...givePacked(world, loop, command));
      return;
    case 'add-events': {
      const targetOf = (seconds: number) =>
        command.roundsTimes ? simulation.instantAhead('time', seconds) : simulation.targetAhead('time', seconds);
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
