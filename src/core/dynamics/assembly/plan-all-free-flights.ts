// Plans every assembly's free leg at the start of a tick, those of one topology as a batch.
import type { PendulumError } from '../../basics/errors.js';
import type { Assembly } from '../mechanism.js';
import type { FlightProgram } from './equations/flight-program.js';
import { Batch } from './flight/same-topology-batch.js';
import type { Leg } from './flight/planned-leg.js';
import type { GeneralAssembly } from './general-assembly.js';

/** A list of assemblies is never changed, so its batches are worth keeping. */
const batchesByList = new WeakMap<readonly Assembly[], Batch[]>();
const failures = new Map<Leg, PendulumError>();

// eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- every assembly that flies is one
const legOf = (assembly: Assembly): Leg => (assembly as GeneralAssembly).leg;

function batchesOf(assemblies: readonly Assembly[]): Batch[] {
  const byProgram = new Map<FlightProgram, Leg[]>();
  for (const leg of assemblies.map(legOf)) {
    const alike = byProgram.get(leg.flightProgram);
    if (alike) alike.push(leg);
    else byProgram.set(leg.flightProgram, [leg]);
  }
  return [...byProgram.values()].map((legs) => new Batch(legs));
}

/** `planFree` for each, and to the same bits. Returns those that could not be flown, in the list's order. */
export function tryFreeTogether(assemblies: readonly Assembly[]): [Assembly, PendulumError][] {
  let batches = batchesByList.get(assemblies);
  if (!batches) batchesByList.set(assemblies, (batches = batchesOf(assemblies)));
  if (failures.size > 0) failures.clear();
  for (const batch of batches) batch.planFree(failures);
  if (failures.size === 0) return [];
  return assemblies.flatMap((assembly) => {
    const error = failures.get(legOf(assembly));
    return error ? [[assembly, error]] : [];
  });
}

export function planFreeTogether(assemblies: readonly Assembly[]): void {
  if (assemblies.length === 0) return;
  const failed = tryFreeTogether(assemblies);
  if (failed.length > 0) throw failed[0][1];
}
