import { Bodies } from '../dynamics/bodies.js';
import type { Assembly } from '../dynamics/mechanism.js';
import { Motion } from '../dynamics/motion.js';
import { addBlueprint, blueprintOf, setState } from '../dynamics/packed-assembly.js';
import type { World } from '../engine/world.js';
import { PendulumError } from '../model/errors.js';
import type { MotionSample } from '../model/swing-meter.js';
import { secondsOf, TICK_SECONDS } from '../model/time.js';

/** A pendulum's motion since the last sample, had nothing touched its mechanism. It holds only until the next one. */
export type Reflight = (time: number) => MotionSample;

const scratch = new Motion();

/** Flies the latest tick of an assembly again, on a copy, so that the run itself is only looked at. */
export class Reflights {
  private originals: readonly Assembly[] = [];
  /** Has every assembly that was there at the last sample. A copy is made when it is first needed. */
  private copies = new Map<Assembly, { copy: Assembly; plannedTick: number } | undefined>();
  private copiedBodies: Bodies | undefined;
  private start: { tick: number; time: number } | undefined;
  private angles = new Float64Array(0);
  private velocities = new Float64Array(0);

  /** Call it after each sample. */
  noteStart({ bodies, now }: World): void {
    const assemblies = bodies.allAssemblies();
    if (assemblies !== this.originals) {
      this.originals = assemblies;
      this.copies = new Map(assemblies.map((assembly) => [assembly, undefined]));
      this.copiedBodies = undefined;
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

  /** Nothing if the last sample was within a tick, or the assembly has been edited since. */
  of({ bodies, atSeconds }: World, slot: number): Reflight | undefined {
    const { start, copies, angles, velocities } = this;
    const original = bodies.assemblyOf(slot);
    if (!start || !original || !copies.has(original)) return undefined;
    const copied = (this.copiedBodies ??= new Bodies());
    const held = copies.get(original) ?? {
      copy: addBlueprint(copied, blueprintOf(bodies, original, atSeconds)),
      plannedTick: NaN,
    };
    const { copy } = held;
    copies.set(original, held);
    copied.tick = start.tick;
    if (held.plannedTick !== start.tick) {
      const state = original.slots.flatMap((member) => [angles[member], velocities[member]]);
      setState(copied, copy, state);
      try {
        copy.planFree();
      } catch (error) {
        // Untouched, it would have run away.
        if (error instanceof PendulumError) return undefined;
        throw error;
      }
      held.plannedTick = start.tick;
    }
    const copiedSlot = copy.slots[original.slots.indexOf(slot)];
    return (time) => {
      const { angle, velocity } = copy.motionAt(copiedSlot, Math.min(time - start.time, TICK_SECONDS), scratch);
      return { time, angle, angularVelocity: velocity };
    };
  }
}
