// Keeps what the finder finds of each pendulum's motion, and what has acted on it, for `judgeMotion`.
import type { Assembly } from '../../core/dynamics/mechanism.js';
import { Motion } from '../../core/basics/physics/body-motion.js';
import { subjectOf } from '../../core/model/event-kinds.js';
import { judgeMotion } from './judging/judge-motion.js';
import { MOST_REPEAT_CYCLES, STATES_FOR_A_REPEAT } from './judging/settled-drive-cycles.js';
import type { Collision, EventRecord } from '../../core/model/state-types.js';
import type { Measures } from '../../core/model/swing-types.js';
import { earlierOf, type Instant, secondsOf } from '../../core/basics/time.js';
import type { Simulation } from '../../core/engine/simulation.js';
import type { News } from '../../core/engine/reports/pending-news.js';
import { drivenPendulums } from './group-by-drive-frequency.js';
import { hasOneFreedom, isLengthChanging, readsParameter } from './mechanism-traits.js';
import { LandmarkFinder } from './finding/reversal-finder.js';
import { Strobe } from './drive-cycle-sampler.js';
import { Track } from './reversal-history.js';
import { drivePhaseOf, SAMPLED_CYCLES, SAMPLES_PER_CYCLE, steadyResponseOf } from './steady-response.js';
import { WholeSwings } from './completed-swings.js';

/** The most landmarks that are judged. Lone pendulums have fewer, since they come in thousands. */
const JUDGED_COUNT = { undisturbed: 7, lone: 25, inAssembly: 129 };
/** The run halts for each of them. Further drives are judged by their landmarks alone. */
const MOST_FREQUENCIES = 64;

/** It only looks at the run. */
export class SwingRecorder {
  private readonly finder: LandmarkFinder;
  private readonly strobe: Strobe;
  /** Many times a cycle. */
  private readonly fastStrobe: Strobe;
  /** By slot. */
  private readonly tracks: (Track | undefined)[] = [];
  private readonly wholeSwings = new WholeSwings();
  private readonly motion = new Motion();
  private assemblies: readonly Assembly[];
  private wasReturnDue = false;

  constructor(
    private readonly simulation: Simulation,
    /** When its measures will be read. */
    endTime: number,
    private readonly keepsEverySwing = false,
  ) {
    const { bodies } = simulation.world;
    this.assemblies = bodies.allAssemblies();
    this.finder = new LandmarkFinder(simulation.world, (slot, time, angle, isReversal) =>
      this.noteLandmark(slot, time, angle, isReversal),
    );
    simulation.onImpact = (collision) => this.noteCollision(collision);
    const strobeOf = (perCycle: number, count: number) =>
      new Strobe(
        simulation,
        () =>
          new Map(
            [...drivenPendulums(bodies)].slice(0, MOST_FREQUENCIES).map(([hertz, ids]) => [perCycle * hertz, ids]),
          ),
        (hertz) => ({ fromTime: endTime - count / hertz, toTime: endTime }),
      );
    this.strobe = strobeOf(1, STATES_FOR_A_REPEAT);
    this.fastStrobe = strobeOf(SAMPLES_PER_CYCLE, SAMPLES_PER_CYCLE * SAMPLED_CYCLES);
  }

  /** The run must halt there, and let it `look`. */
  get dueAt(): Instant {
    return earlierOf(this.strobe.dueAt, this.fastStrobe.dueAt);
  }

  /** Call it at the start, and whenever time has moved, by a tick at most. */
  look(news: News | undefined): void {
    const { finder } = this;
    const { now, control, world } = this.simulation;
    finder.makeRoom();
    // A cycle does not span a jump, such as a stop-and-reset's return.
    const hasReturned = this.wasReturnDue;
    if (hasReturned) for (const slot of world.bodies.pendulumSlots) this.forget(slot);
    this.wasReturnDue = control.isReturnDue;
    const changedSlots = news?.events.length ? this.noteEvents(news.events) : undefined;
    // Other instants are there only because somebody looked, and must not show in the result.
    if (control.isFinished) finder.sampleEnd();
    else if (now.thirds === 0 || hasReturned || changedSlots?.size) finder.sample();
    for (const slot of changedSlots ?? []) {
      finder.takeForces(slot);
      this.tracks[slot]?.noteChange();
    }
    if (control.isReturnDue) return;
    for (const { hertz, ids } of this.strobe.takeDue()) this.noteCycle(hertz, ids);
    for (const { ids } of this.fastStrobe.takeDue()) this.noteAngles(ids);
  }

  measuresOf(id: number): Measures {
    const { world, scenario } = this.simulation;
    const { bodies } = world;
    const slot = bodies.slotOf(id);
    if (slot === undefined) return { motion: 'no-whole-swing' };
    const track = this.tracks[slot] ?? new Track();
    const presence = this.finder.presenceOf(slot);
    presence.isAtRest &&= !isLengthChanging(bodies, slot, world.atSeconds);
    const measures: Measures = judgeMotion({
      landmarks: track.landmarks(),
      count: track.count,
      countSinceChange: track.countSinceChange,
      mostJudgedCount: this.judgedCountOf(slot, track),
      presence,
      isAlone: hasOneFreedom(bodies, slot) && !track.isDisturbed,
      mayFade:
        scenario.restitution < 1 || scenario.control !== undefined || bodies.mechanismOf(slot).mayLoseEnergy(slot),
      cycles: track.cycles,
    });
    const { cycles, cycleSamples } = track;
    if (measures.motion === 'swinging' && measures.repeatCycles && cycles && cycleSamples) {
      const phaseRad = drivePhaseOf(bodies, slot, cycles.hertz);
      if (phaseRad !== undefined)
        Object.assign(measures, steadyResponseOf(cycleSamples, cycles.hertz, measures.repeatCycles, phaseRad));
    }
    const swings = this.wholeSwings.of(id);
    if (swings.length > 0) measures.firstSwing = swings[0];
    if (this.keepsEverySwing) measures.swings = swings;
    return measures;
  }

  /** About how long a pendulum must be watched, to be judged as one that was watched from the start. */
  secondsToWatch(id: number): number {
    const { world, control } = this.simulation;
    const slot = world.bodies.slotOf(id);
    if (slot === undefined) return 0;
    const driven = [...drivenPendulums(world.bodies)].find(([, ids]) => ids.includes(id));
    if (driven) return (STATES_FOR_A_REPEAT + 1) / driven[0];
    const track = this.tracks[slot];
    const times = track?.landmarks().map(({ time }) => time) ?? [];
    const isAlone = hasOneFreedom(world.bodies, slot) && control.collisionCount === 0 && !track?.isDisturbed;
    if (isAlone || times.length < 2) return 0;
    const judgedCount = world.bodies.assemblyOf(slot) ? JUDGED_COUNT.inAssembly : JUDGED_COUNT.lone;
    return (2 * judgedCount * (times[times.length - 1] - times[0])) / (times.length - 1);
  }

  private trackOf(slot: number): Track {
    const { tracks } = this;
    while (tracks.length <= slot) tracks.push(undefined);
    return (tracks[slot] ??= new Track());
  }

  private forget(slot: number): void {
    this.finder.forget(slot);
    if (slot < this.tracks.length) this.tracks[slot] = undefined;
  }

  private judgedCountOf(slot: number, { isDisturbed }: Track): number {
    if (this.simulation.world.bodies.assemblyOf(slot)) return JUDGED_COUNT.inAssembly;
    return isDisturbed ? JUDGED_COUNT.lone : JUDGED_COUNT.undisturbed;
  }

  private noteLandmark(slot: number, time: number, angle: number, isReversal: boolean): void {
    const { bodies } = this.simulation.world;
    const { rank } = bodies;
    const track = this.trackOf(slot);
    const input = bodies.assemblyOf(slot) ? bodies.revision[slot] : bodies.given.torque[slot];
    if (input !== (track.input ??= input)) track.isDisturbed = true;
    const keptFromTime = track.cycles ? time - MOST_REPEAT_CYCLES / track.cycles.hertz : Infinity;
    track.add(time, angle, isReversal, this.judgedCountOf(slot, track), keptFromTime);
    // A whole swing ends where the next begins.
    if (!isReversal || track.reversalCount < 3 || track.reversalCount % 2 === 0) return;
    if (!this.keepsEverySwing && (track.reversalCount > 3 || this.wholeSwings.has(rank[slot]))) return;
    const swing = track.latestWholeSwing();
    if (swing) this.wholeSwings.add(rank[slot], swing);
  }

  private noteCycle(hertz: number, ids: readonly number[]): void {
    const { bodies, atSeconds } = this.simulation.world;
    for (const slot of ids.flatMap((id) => bodies.slotOf(id) ?? [])) {
      const { angle, velocity } = bodies.motionAt(slot, atSeconds, this.motion);
      const { states } = (this.trackOf(slot).cycles ??= { hertz, states: [] });
      states.push([angle, velocity / (2 * Math.PI * hertz)]);
    }
  }

  private noteAngles(ids: readonly number[]): void {
    const { bodies, atSeconds, now } = this.simulation.world;
    for (const slot of ids.flatMap((id) => bodies.slotOf(id) ?? [])) {
      const { angles } = (this.trackOf(slot).cycleSamples ??= { startTime: secondsOf(now), angles: [] });
      angles.push(bodies.motionAt(slot, atSeconds, this.motion).angle);
    }
  }

  private noteCollision({ pendulum, otherPendulum }: Collision): void {
    this.noteImpact(pendulum, otherPendulum !== undefined);
    this.noteImpact(otherPendulum, true);
  }

  private noteImpact(id: number | undefined, isWithPendulum: boolean): void {
    const slot = id === undefined ? undefined : this.simulation.world.bodies.slotOf(id);
    if (slot === undefined) return;
    if (isWithPendulum) this.trackOf(slot).isDisturbed = true;
    this.finder.sampleImpact(slot);
  }

  /** Returns the slots of the pendulums whose mechanisms they changed. */
  private noteEvents(records: readonly EventRecord[]): Set<number> {
    const { world, now } = this.simulation;
    const { bodies } = world;
    const touched = new Set<number>();
    for (const { event, status } of records) {
      if (status !== 'executed') continue;
      const { setParameter } = event;
      const retuned = setParameter
        ? bodies.allAssemblies().filter((each) => readsParameter(each, setParameter.parameter))
        : [];
      for (const { slots } of retuned) for (const member of slots) touched.add(member);
      const subject = subjectOf(event);
      if (subject?.noun !== 'pendulum' && subject?.noun !== 'cart') continue;
      const slot = subject.noun === 'cart' ? bodies.carriageOf(subject.id) : bodies.slotOf(subject.id);
      if (slot === undefined) continue;
      const { addPendulum, addCart, set, push } = event;
      if (addPendulum || addCart || set?.angle !== undefined || push?.angle) this.forget(slot);
      for (const member of bodies.assemblyOf(slot)?.slots ?? [slot]) touched.add(member);
    }
    const [before, after] = [new Set(this.assemblies), new Set(bodies.allAssemblies())];
    for (const assembly of [...before, ...after])
      if (before.has(assembly) !== after.has(assembly)) for (const slot of assembly.slots) touched.add(slot);
    this.assemblies = bodies.allAssemblies();
    for (const slot of touched) {
      if (bodies.isVacant(slot) || !bodies.isPendulum(slot)) touched.delete(slot);
      else this.finder.noteJolt(slot, secondsOf(now));
    }
    return touched;
  }
}
