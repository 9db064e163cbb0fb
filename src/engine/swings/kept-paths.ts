import type { SoloFlight } from '../../dynamics/mechanism.js';
import { flownPath, type Path } from './paths.js';

/** From one sample to the next. It is reused, so that its numbers are never boxed. */
export class Leg {
  time = NaN;
  angle = NaN;
  velocity = NaN;
  endTime = NaN;
  endAngle = NaN;
  endVelocity = NaN;
  /** Of the first impact or event in it; otherwise Infinity. */
  impactTime = NaN;

  get hasImpact(): boolean {
    return this.impactTime <= this.endTime;
  }
}

/** `endAngle` is NaN if an impact ends the path. */
const FIELD = { time: 0, angle: 1, velocity: 2, endTime: 3, endAngle: 4, endVelocity: 5 } as const;
const FIELD_COUNT = 6;

/**
 * A few paths for each slot, by their place among that slot's. Nearly all are dropped unread, so those that can be flown
 * again from the slot's forces are kept as bare numbers, and become a `Path` only when asked for.
 */
export class KeptPaths {
  private numbers = new Float64Array(0);
  /** By slot. */
  private readonly flights: (SoloFlight | undefined)[] = [];
  /** Those that are more than their numbers. */
  private readonly built = new Map<number, Path>();

  constructor(private readonly placeCount: number) {}

  growTo(slotCount: number): void {
    const grown = new Float64Array(slotCount * this.placeCount * FIELD_COUNT);
    grown.set(this.numbers);
    this.numbers = grown;
    this.flights.length = slotCount;
  }

  flightOf(slot: number): SoloFlight | undefined {
    return this.flights[slot];
  }

  /** For the paths to come. Those at `placesInUse` keep the flight that they had. */
  setFlight(slot: number, flight: SoloFlight | undefined, placesInUse: readonly number[]): void {
    for (const place of placesInUse) this.built.set(slot * this.placeCount + place, this.pathAt(slot, place));
    this.flights[slot] = flight;
  }

  /** `path` is for a slot that has no flight. */
  keep(slot: number, place: number, leg: Leg, path: Path | undefined): void {
    const { numbers } = this;
    const index = slot * this.placeCount + place;
    const at = index * FIELD_COUNT;
    numbers[at + FIELD.time] = leg.time;
    numbers[at + FIELD.angle] = leg.angle;
    numbers[at + FIELD.velocity] = leg.velocity;
    numbers[at + FIELD.endTime] = Math.min(leg.impactTime, leg.endTime);
    numbers[at + FIELD.endAngle] = leg.hasImpact ? NaN : leg.endAngle;
    numbers[at + FIELD.endVelocity] = leg.endVelocity;
    if (path) this.built.set(index, path);
    else if (this.built.size > 0) this.built.delete(index);
  }

  hasImpact(slot: number, place: number): boolean {
    return Number.isNaN(this.read(slot, place, FIELD.endAngle));
  }

  startTimeOf(slot: number, place: number): number {
    return this.read(slot, place, FIELD.time);
  }

  pathAt(slot: number, place: number): Path {
    const built = this.built.get(slot * this.placeCount + place);
    if (built) return built;
    const flight = this.flights[slot];
    if (!flight) throw new Error('a path was kept with no way to fly it');
    const sampleAt = (field: number) => ({
      time: this.read(slot, place, field),
      angle: this.read(slot, place, field + FIELD.angle),
      angularVelocity: this.read(slot, place, field + FIELD.velocity),
    });
    return flownPath(sampleAt(FIELD.time), sampleAt(FIELD.endTime), this.hasImpact(slot, place), flight);
  }

  private read(slot: number, place: number, field: number): number {
    return this.numbers[(slot * this.placeCount + place) * FIELD_COUNT + field];
  }
}
