// The first harmonic of a driven swing that has settled: its amplitude, and its lag behind the drive.
import { bearingOf } from '../../core/basics/physics/elementary-functions.js';
import { sinCos } from '../../core/basics/physics/trig.js';
import type { Bodies } from '../../core/dynamics/bodies/bodies.js';
import { TURN_RAD } from '../../core/basics/physics/unit-factors.js';
import type { SteadyResponse } from '../../core/model/swing-types.js';

/** The angle is sampled so often, over so many of the run's last cycles. */
export const SAMPLES_PER_CYCLE = 32;
export const SAMPLED_CYCLES = 12;
/** By this share of itself the harmonic may differ from what it was some cycles before. */
export const MOST_DRIFT = 2e-3;
/** Lags start here, so that neither 0 nor half a turn is at the seam. */
const LEAST_LAG_RAD = -TURN_RAD / 4;

/** Even samples of an angle. */
export interface CycleSamples {
  startTime: number;
  angles: number[];
}

/** At time 0, as a sine, of the drive that has this frequency: the pendulum's own, or else its mechanism's first. */
export function drivePhaseOf(bodies: Bodies, slot: number, hertz: number): number | undefined {
  const drives = [slot, ...(bodies.assemblyOf(slot)?.slots ?? [])].flatMap((member): (number | undefined)[][] => {
    const cart = bodies.cartIn(member)?.fields;
    if (cart) return [cart.shakeX, cart.shakeY].map((shake) => [shake, cart.shakeFrequency, cart.shakePhase]);
    if (!bodies.isPendulum(member)) return [];
    const { driveTorque, driveFrequency, drivePhase } = bodies.given;
    const { pump, pumpFrequency, pumpPhase } = bodies.partFieldsIn(member) ?? {};
    return [
      [driveTorque[member], driveFrequency[member], drivePhase[member] + TURN_RAD / 4],
      [pump, pumpFrequency, pumpPhase],
    ];
  });
  const drive = drives.find(([strength, frequency]) => strength && frequency === hertz);
  if (!drive) return undefined;
  const [strength = 0, , phaseRad = 0] = drive;
  return strength < 0 ? phaseRad + TURN_RAD / 2 : phaseRad;
}

/**
 * A swing that takes several cycles to repeat may be mostly at a fraction of the drive's frequency, as a pumped one is at
 * half. That is then its first harmonic, and its lag is still in the drive's phase.
 */
export function steadyResponseOf(
  { startTime, angles }: CycleSamples,
  hertz: number,
  repeatCycles: number,
  drivePhaseRad: number,
): SteadyResponse | undefined {
  const count = repeatCycles * SAMPLES_PER_CYCLE;
  const spareCycles = Math.floor((angles.length - count) / SAMPLES_PER_CYCLE);
  if (spareCycles < 1) return undefined;
  const harmonicOf = (cycles: number, cyclesBack: number) => {
    const end = angles.length - cyclesBack * SAMPLES_PER_CYCLE;
    let [sine, cosine] = [0, 0];
    for (let index = end - count; index < end; index++) {
      const phaseRad = (TURN_RAD * (hertz * startTime + index / SAMPLES_PER_CYCLE) + drivePhaseRad) / cycles;
      const { sin, cos } = sinCos({ angle: phaseRad, sin: 0, cos: 0 });
      sine += (2 * angles[index] * sin) / count;
      cosine += (2 * angles[index] * cos) / count;
    }
    return { cycles, sine, cosine, amplitude: Math.sqrt(sine * sine + cosine * cosine) };
  };
  const divisors = Array.from({ length: repeatCycles }, (_, index) => index + 1).filter((n) => repeatCycles % n === 0);
  const { cycles, sine, cosine, amplitude } = divisors
    .map((divisor) => harmonicOf(divisor, 0))
    .reduce((strongest, each) => (each.amplitude > strongest.amplitude ? each : strongest));
  const earlier = harmonicOf(cycles, Math.ceil(spareCycles / 3));
  if (!(Math.hypot(sine - earlier.sine, cosine - earlier.cosine) < MOST_DRIFT * amplitude)) return undefined;
  const lagRad = cycles * bearingOf(-cosine, -sine);
  return {
    steadyAmplitude: amplitude,
    steadyPhase: lagRad - TURN_RAD * Math.floor((lagRad - LEAST_LAG_RAD) / TURN_RAD),
    steadyFrequency: hertz / cycles,
  };
}
