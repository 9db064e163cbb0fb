// Plans many assemblies' free legs, and looks into them, those of one topology as a batch.
import type { PendulumError } from '../../basics/errors.js';
import type { Assembly } from '../mechanism.js';
import type { FlightProgram } from './equations/flight-program.js';
import { Batch } from './flight/same-topology-batch.js';
import type { Leg } from './flight/planned-leg.js';
import type { GeneralAssembly } from './general-assembly.js';
import { TICK_SECONDS } from '../../basics/time.js';
import type { Bodies } from '../bodies/bodies.js';

/** A list of assemblies is never changed, so its batches are worth keeping. */
const batchesByList = new WeakMap<readonly Assembly[], Batch[]>();
/** In mid-tick, fewer are flown faster one by one, each keeping its path for the next look. */
const FEWEST_TOGETHER = 8;
const LEAST_SHARE_TOGETHER = 0.05;
const failures = new Map<Leg, PendulumError>();

// eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- every assembly that flies is one
const legOf = (assembly: Assembly): Leg => (assembly as GeneralAssembly).leg;

const isEvery = (): boolean => true;
const isCut = ({ endSeconds }: Leg): boolean => endSeconds < TICK_SECONDS;

function batchesOf(assemblies: readonly Assembly[]): Batch[] {
  const known = batchesByList.get(assemblies);
  if (known) return known;
  const byProgram = new Map<FlightProgram, Leg[]>();
  for (const leg of assemblies.map(legOf)) {
    const alike = byProgram.get(leg.flightProgram);
    if (alike) alike.push(leg);
    else byProgram.set(leg.flightProgram, [leg]);
  }
  const batches = [...byProgram.values()].map((legs) => new Batch(legs));
  batchesByList.set(assemblies, batches);
  return batches;
}

/** `planFree` for each, and to the same bits. Returns those that could not be flown, in the list's order. */
export function tryFreeTogether(
  assemblies: readonly Assembly[],
  isWanted: (leg: Leg) => boolean = isEvery,
): [Assembly, PendulumError][] {
  if (failures.size > 0) failures.clear();
  for (const batch of batchesOf(assemblies)) batch.planFree(isWanted, failures);
  if (failures.size === 0) return [];
  return assemblies.flatMap((assembly) => {
    const error = failures.get(legOf(assembly));
    return error ? [[assembly, error]] : [];
  });
}

export function planFreeTogether(assemblies: readonly Assembly[], isWanted: (leg: Leg) => boolean = isEvery): void {
  if (assemblies.length === 0) return;
  const failed = tryFreeTogether(assemblies, isWanted);
  if (failed.length > 0) throw failed[0][1];
}

/** `planFree` for some of them, which are all those that have been cut in mid-tick. */
export function replanFree(bodies: Bodies, cut: readonly Assembly[]): void {
  // After an edit, even listing them all costs more than a few flights.
  const areMany = cut.length >= FEWEST_TOGETHER && cut.length >= LEAST_SHARE_TOGETHER * bodies.pendulumCount;
  if (areMany) planFreeTogether(bodies.allAssemblies(), isCut);
  else for (const assembly of cut) assembly.planFree();
}

/** Call before most of them are read or cut at that moment of the tick. It changes no bit. */
export function glimpseAll(assemblies: readonly Assembly[], atSeconds: number): void {
  if (atSeconds === 0 || assemblies.length < FEWEST_TOGETHER) return;
  for (const batch of batchesOf(assemblies)) batch.glimpse(atSeconds);
}
