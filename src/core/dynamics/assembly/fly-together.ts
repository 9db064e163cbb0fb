import type { PendulumError } from '../../basics/errors.js';
import type { Assembly } from '../mechanism.js';
import { Batch } from './flight/batch.js';
import type { GeneralAssembly } from './general-assembly.js';

/** A list of assemblies is never changed, so its batch is worth keeping. */
const batches = new WeakMap<readonly Assembly[], Batch>();

/** `planFree` for each, and to the same bits. Returns those that could not be flown, in the list's order. */
export function tryFreeTogether(assemblies: readonly Assembly[]): [Assembly, PendulumError][] {
  const general = assemblies as readonly GeneralAssembly[];
  let batch = batches.get(assemblies);
  if (!batch) batches.set(assemblies, (batch = new Batch(general.map(({ leg }) => leg))));
  const failures = batch.planFree();
  if (!failures) return [];
  return general.flatMap((assembly) => {
    const error = failures.get(assembly.leg);
    return error ? [[assembly, error]] : [];
  });
}

export function planFreeTogether(assemblies: readonly Assembly[]): void {
  if (assemblies.length === 0) return;
  const failures = tryFreeTogether(assemblies);
  if (failures.length > 0) throw failures[0][1];
}
