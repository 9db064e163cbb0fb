// Flies a past tick of an assembly again, on a copy, so that the run itself is only looked at. Nothing is flown until
// it is asked for, since only the last few of a run's reversals are.
import { Bodies } from '../../dynamics/bodies.js';
import type { Assembly } from '../../dynamics/mechanism.js';
import { Motion } from '../../dynamics/motion.js';
import { addBlueprint, type Blueprint, blueprintOf, setState } from '../../dynamics/packed-assembly.js';
import type { World } from '../world.js';
import { PendulumError } from '../../model/errors.js';
import type { MotionSample } from '../../model/swings.js';
import { secondsOf, TICK_SECONDS } from '../../model/time.js';
import type { Path } from './paths.js';

/** Is given a pendulum's motion since a sample, had nothing touched its mechanism. It must not keep that. */
export type Narrower = (motionAt: (time: number) => MotionSample) => Path | undefined;

/** One tick of one assembly. A single flight answers all its pendulums' questions. */
interface Reflight {
  blueprint: Blueprint;
  start: { tick: number; time: number };
  state: number[];
  unanswered: { id: number; narrow: Narrower; answer?: Path }[];
}

const scratch = new Motion();

export class Reflights {
  private originals: readonly Assembly[] = [];
  /** Has every assembly that was there at the last sample. */
  private latest = new Map<Assembly, Reflight | undefined>();
  private start: Reflight['start'] | undefined;
  private angles = new Float64Array(0);
  private velocities = new Float64Array(0);
  private copy: { blueprint: Blueprint; bodies: Bodies; assembly: Assembly } | undefined;

  /** Call it after each sample. */
  noteStart({ bodies, now }: World): void {
    const assemblies = bodies.allAssemblies();
    if (assemblies !== this.originals) {
      this.originals = assemblies;
      this.latest = new Map(assemblies.map((assembly) => [assembly, this.latest.get(assembly)]));
    }
    this.start = assemblies.length > 0 && now.thirds === 0 ? { tick: now.tick, time: secondsOf(now) } : undefined;
    if (!this.start) return;
    if (this.angles.length !== bodies.angle.length) {
      this.angles = new Float64Array(bodies.angle.length);
      this.velocities = new Float64Array(bodies.angle.length);
    }
    this.angles.set(bodies.angle);
    this.velocities.set(bodies.velocity);
  }

  /** Returns what gets the answer; or nothing, if the last sample was within a tick or the assembly is edited since. */
  ask({ bodies, atSeconds }: World, slot: number, narrow: Narrower): Path['narrowed'] {
    const { start, latest, angles, velocities } = this;
    const assembly = bodies.assemblyOf(slot);
    if (!start || !assembly || !latest.has(assembly)) return undefined;
    let reflight = latest.get(assembly);
    if (reflight?.start !== start) {
      const blueprint = reflight?.blueprint ?? blueprintOf(bodies, assembly, atSeconds);
      const state: number[] = [];
      for (const member of assembly.slots) state.push(angles[member], velocities[member]);
      latest.set(assembly, (reflight = { blueprint, start, state, unanswered: [] }));
    }
    const question: Reflight['unanswered'][number] = { id: bodies.rank[slot], narrow };
    reflight.unanswered.push(question);
    return () => {
      this.answer(reflight);
      return question.answer;
    };
  }

  private answer({ blueprint, start, state, unanswered }: Reflight): void {
    const questions = unanswered.splice(0);
    if (questions.length === 0) return;
    if (this.copy?.blueprint !== blueprint) {
      const bodies = new Bodies();
      this.copy = { blueprint, bodies, assembly: addBlueprint(bodies, blueprint) };
    }
    const { bodies, assembly } = this.copy;
    bodies.tick = start.tick;
    setState(bodies, assembly, state);
    try {
      assembly.planFree();
    } catch (error) {
      // Untouched, it would have run away.
      if (error instanceof PendulumError) return;
      throw error;
    }
    for (const question of questions) {
      const slot = bodies.slotOf(question.id);
      if (slot === undefined) throw new Error('a pendulum is missing from the copy of its assembly');
      question.answer = question.narrow((time) => {
        const { angle, velocity } = assembly.motionAt(slot, Math.min(time - start.time, TICK_SECONDS), scratch);
        return { time, angle, angularVelocity: velocity };
      });
    }
  }
}
