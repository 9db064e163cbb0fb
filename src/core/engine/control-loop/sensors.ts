// What the sensors have read. Reading only looks, so it never shows in the motion's bits.
import { Motion } from '../../basics/physics/body-motion.js';
import { delaySamplesOf, type BodyId, type Sensor } from '../../model/control-loop-types.js';
import { COST, spend } from '../../basics/work-budget.js';
import { slotOfBody } from '../find-in-world.js';
import type { World } from '../world.js';
import { gaussianAt, noiseKeyOf } from '../../basics/keyed-random.js';
import type { SavedSensor } from './snapshot-format.js';

interface Fitted extends SavedSensor {
  noiseKey: number;
}

export interface Measurement {
  value: number;
  rate: number;
}

const motion = new Motion();

export class Sensors {
  private readonly byBody = new Map<BodyId, Fitted>();

  constructor(
    private readonly seed: number,
    private readonly sampleRate: number,
  ) {}

  get count(): number {
    return this.byBody.size;
  }

  get ids(): BodyId[] {
    return [...this.byBody.keys()];
  }

  /** Without a sensor, takes away the one that it has. */
  fit(id: BodyId, sensor: Sensor | undefined, readings: number[] = []): void {
    if (sensor) this.byBody.set(id, { id, sensor, readings, noiseKey: noiseKeyOf(this.seed, id) });
    else this.byBody.delete(id);
  }

  sensorOf(id: BodyId): Sensor | undefined {
    return this.byBody.get(id)?.sensor;
  }

  read(world: World, sample: number): void {
    spend(COST.gap * this.count);
    // Then most mechanisms are about to be read.
    if (this.count >= world.bodies.allAssemblies().length) world.glimpseAll();
    for (const each of this.byBody.values()) this.readOne(each, world, sample);
  }

  /** Those that have been read forget it, and read again. */
  readAfresh(ids: readonly BodyId[], world: World, sample: number): void {
    for (const id of ids) {
      const each = this.byBody.get(id);
      if (each?.readings.splice(0).length) this.readOne(each, world, sample);
    }
  }

  /** Absent until its first sample. */
  measurementOf(id: BodyId): Measurement | undefined {
    const readings = this.byBody.get(id)?.readings;
    return readings?.length ? { value: readings[1], rate: (readings[1] - readings[0]) * this.sampleRate } : undefined;
  }

  /** Adds its latest reading to each body that has one. A cart on a rail has no `angle`. */
  annotate(states: readonly { id: BodyId; angle?: number }[]): void {
    if (this.count === 0) return;
    for (const state of states) {
      const { value, rate } = this.measurementOf(state.id) ?? {};
      if (value === undefined) continue;
      if (state.angle === undefined) Object.assign(state, { measuredPosition: value, measuredVelocity: rate });
      else Object.assign(state, { measuredAngle: value, measuredAngularVelocity: rate });
    }
  }

  saved(): SavedSensor[] {
    return [...this.byBody.values()].map(({ id, sensor, readings }) => ({ id, sensor, readings: [...readings] }));
  }

  private readOne({ id, sensor, readings, noiseKey }: Fitted, { bodies, atSeconds }: World, sample: number): void {
    const { noise = 0, resolution = 0 } = sensor;
    const exact = bodies.motionAt(slotOfBody(bodies, id), atSeconds, motion).angle;
    const noisy = noise > 0 ? exact + noise * gaussianAt(noiseKey, sample) : exact;
    // Adding 0 turns −0 into 0, which is what JSON would give back.
    const reading = (resolution > 0 ? Math.round(noisy / resolution) * resolution : noisy) + 0;
    readings.shift();
    // The first reading stands for all the time before it.
    do readings.push(reading);
    while (readings.length < delaySamplesOf(sensor, this.sampleRate) + 2);
  }
}
