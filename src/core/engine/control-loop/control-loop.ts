// A simulation's side of the sampled loop. All of it is in simulated time and in the snapshot, so a run replays from its
// commands alone.
//
// The engine never waits: it only says, in `awaitedSample`, when whoever moves time should. So a replay, whose journal
// holds every answer, needs to know nothing of lockstep.
//
// At one instant, events come first, then the commands that are due, then the sensors' readings. A watchdog warns only
// as time leaves its instant, since a command that comes just then is in time.
import { bodiesAddedBy, membershipChangeOf, subjectOf, kindOf, type Action } from '../../model/event-kinds.js';
import { DEFAULT_LOOP, describeBody, instantOfSample, latestSampleAt } from '../../model/control-loop-types.js';
import type { BodyId, Inputs, Instruments, LoopSample, LoopSettings } from '../../model/control-loop-types.js';
import type { EngineState } from '../../model/state-types.js';
import type { Scenario } from '../../model/scenario.js';
import { compareInstants, earlierOf, NEVER, secondsOf, type Instant } from '../../basics/time.js';
import { commandWarning, watchdogWarning, type RunWarning } from '../reports/run-warnings.js';
import { idOfBody, slotOfBody } from '../find-in-world.js';
import type { Placing, World } from '../world.js';
import { Actuators } from './actuators.js';
import { giveCart, givePendulum, namedMainInputs } from './body-inputs.js';
import { cartReadingsOf, pendulumReadingsOf } from './sample-readings.js';
import type { LoopSnapshot } from './snapshot-format.js';
import { Sensors } from './sensors.js';

export class ControlLoop {
  readonly settings: LoopSettings;
  readonly actuators = new Actuators();
  readonly sensors: Sensors;
  /** The highest sample that a command has named, or -1. */
  lastAnswered = -1;
  private lastRead = -1;

  private constructor(
    private readonly world: World,
    { control = DEFAULT_LOOP, seed = 0 }: Scenario,
  ) {
    this.settings = control;
    this.sensors = new Sensors(seed, control.rate);
  }

  static load(world: World, scenario: Scenario): ControlLoop {
    const loop = new ControlLoop(world, scenario);
    for (const bodies of [scenario.pendulums, scenario.carts]) for (const body of bodies) loop.fit(body);
    return loop;
  }

  static restore(world: World, scenario: Scenario, snapshot: LoopSnapshot | undefined): ControlLoop {
    const loop = new ControlLoop(world, scenario);
    if (!snapshot) return loop;
    loop.lastRead = snapshot.lastRead;
    loop.lastAnswered = snapshot.lastAnswered;
    loop.actuators.restore(snapshot.actuators, snapshot.lapsed);
    for (const { id, sensor, readings } of snapshot.sensors) loop.sensors.fit(id, sensor, [...readings]);
    return loop;
  }

  /** Nothing, for a run that has had no use for the loop. */
  snapshot(): LoopSnapshot | undefined {
    const { lastRead, lastAnswered, actuators, sensors } = this;
    if (lastRead < 0 && lastAnswered < 0 && actuators.count + sensors.count === 0) return undefined;
    return {
      lastRead,
      lastAnswered,
      actuators: actuators.saved(),
      lapsed: [...actuators.lapsed],
      sensors: sensors.saved(),
    };
  }

  get latestSample(): number {
    return latestSampleAt(this.world.now, this.settings.rate);
  }

  get nextSampleAt(): Instant {
    return instantOfSample(this.latestSample + 1, this.settings.rate);
  }

  get isAtSample(): boolean {
    return compareInstants(this.world.now, instantOfSample(this.latestSample, this.settings.rate)) === 0;
  }

  /** In lockstep, the sample at which time is to wait for a command. */
  get awaitedSample(): number | undefined {
    const isWaiting = this.settings.lockstep && this.isAtSample && this.lastAnswered < this.latestSample;
    return isWaiting ? this.latestSample : undefined;
  }

  /** The next instant at which time must halt for the loop's sake. */
  get nextHaltAt(): Instant {
    const { actuators, sensors, settings } = this;
    const sampleAt = sensors.count > 0 || settings.lockstep ? this.nextSampleAt : NEVER;
    return earlierOf(sampleAt, actuators.nextDueAt);
  }

  /** Gives a body the instruments that it names. One that it has already, as named, keeps its state. */
  fit({ id, actuator, sensor }: Instruments & { id: BodyId }): void {
    const isNew = (given?: object, had?: object) => given && JSON.stringify(given) !== JSON.stringify(had);
    if (isNew(actuator, actuator && this.actuators.actuatorOf(id))) this.actuators.fit(id, actuator);
    if (isNew(sensor, sensor && this.sensors.sensorOf(id))) this.sensors.fit(id, sensor);
  }

  /** Call once the action has been carried out. */
  follow(action: Action): void {
    for (const added of bodiesAddedBy([action])) this.fit(added);
    const subject = subjectOf(action);
    if (membershipChangeOf(kindOf(action)) !== 'removes' || !(subject?.noun === 'pendulum' || subject?.noun === 'cart'))
      return;
    this.actuators.fit(subject.id, undefined);
    this.sensors.fit(subject.id, undefined);
  }

  /** A step's inputs. They answer the latest sample, and act from now. */
  give(inputs: Inputs): RunWarning[] {
    this.noteStep();
    if (this.actuators.count === 0) return this.apply(inputs);
    this.actuators.give(inputs, this.world.now);
    return this.actOnDueCommands();
  }

  /** The same, with each pendulum's main input in order, or none; and each cart's. */
  giveMainInputs(ofPendulums: Float64Array, ofCarts: Float64Array): RunWarning[] {
    const { world } = this;
    const { bodies } = world;
    const { pendulumSlots, carriageSlots } = bodies;
    if (this.actuators.count > 0) return this.give(namedMainInputs(bodies, ofPendulums, ofCarts));
    for (let index = 0; index < ofPendulums.length; index++) world.setInput(pendulumSlots[index], ofPendulums[index]);
    for (let index = 0; index < ofCarts.length; index++) world.setInput(carriageSlots[index], ofCarts[index]);
    this.noteStep();
    return [];
  }

  /** Has those bodies start afresh from there: with no input, no command on its way, and no earlier reading. */
  restart(placings: readonly Placing[]): void {
    const { world } = this;
    world.place(placings);
    for (const { slot } of placings) world.setInput(slot, 0);
    const ids = placings.map(({ slot }) => idOfBody(world.bodies, slot));
    this.actuators.forgetCommandsTo(ids);
    this.sensors.readAfresh(ids, world, this.latestSample);
  }

  /** Of the bodies that have an instrument. */
  get fittedIds(): BodyId[] {
    return [...new Set([...this.actuators.ids, ...this.sensors.ids])];
  }

  /**
   * For a `move` that puts those bodies back to a start. What is in their instruments' delays belongs to the motion that
   * it ends, so those start afresh, as in `restart`. With no delayed command on its way, an input is held.
   */
  puttingBack(ids: readonly BodyId[], move: () => void): void {
    const { world, actuators } = this;
    const awaiting = ids.filter((id) => actuators.delayedQuantitiesOf(id).length > 0);
    for (const id of awaiting) {
      world.setInput(slotOfBody(world.bodies, id), 0);
      if (actuators.delayedQuantitiesOf(id).includes('hoistAcceleration'))
        world.setInput(slotOfBody(world.bodies, id), 0, 'hoistAcceleration');
    }
    if (awaiting.length > 0) actuators.forgetCommandsTo(awaiting);
    move();
    this.sensors.readAfresh(ids, world, this.latestSample);
  }

  /** A controller's answer. In lockstep it acts from now, and otherwise from the next sample. */
  answer(sample: number, inputs: Inputs): RunWarning[] {
    this.lastAnswered = sample;
    if (this.settings.lockstep) return this.give(inputs);
    this.actuators.give(inputs, this.nextSampleAt);
    return [];
  }

  get isCommandDue(): boolean {
    return compareInstants(this.actuators.nextDueAt, this.world.now) <= 0;
  }

  actOnDueCommands(): RunWarning[] {
    return this.isCommandDue ? this.apply(this.actuators.takeDue(this.world.now)) : [];
  }

  /** Call as time is about to move. */
  takeWatchdogWarnings(): RunWarning[] {
    const { lapsed } = this.actuators;
    const warnings = [...lapsed].map((id) => watchdogWarning(describeBody(id), secondsOf(this.world.now)));
    lapsed.clear();
    return warnings;
  }

  readIfDue(): void {
    if (this.sensors.count === 0 || !this.isAtSample || this.lastRead === this.latestSample) return;
    this.lastRead = this.latestSample;
    this.sensors.read(this.world, this.lastRead);
  }

  /** Bodies with no sensor are as they are now, so call it at the sample's instant. */
  sample(): LoopSample {
    const { world, sensors, latestSample } = this;
    return {
      sample: latestSample,
      time: secondsOf(instantOfSample(latestSample, this.settings.rate)),
      pendulums: pendulumReadingsOf(world, sensors),
      carts: cartReadingsOf(world, sensors),
    };
  }

  /** Adds what the instruments tell to the bodies that a state lists. */
  annotate({ pendulums, carts }: Pick<EngineState, 'pendulums' | 'carts'>): void {
    const { actuators, sensors } = this;
    if (actuators.count + sensors.count === 0) return;
    for (const states of [pendulums, carts]) {
      for (const state of states) Object.assign(state, actuators.commandOf(state.id));
      sensors.annotate(states);
    }
  }

  private noteStep(): void {
    if (this.settings.lockstep) this.lastAnswered = this.latestSample;
  }

  private apply({ torques, carts }: Inputs): RunWarning[] {
    const { world } = this;
    const warnings: RunWarning[] = [];
    const warn = (id: BodyId, problem: string | undefined): void => {
      if (problem) warnings.push(commandWarning(describeBody(id), secondsOf(world.now), problem));
    };
    for (const input of torques) warn(input.pendulum, givePendulum(world, input));
    for (const input of carts) warn(input.cart, giveCart(world, input));
    return warnings;
  }
}
