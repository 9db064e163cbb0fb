// What Python keeps here between calls, such as a simulation, by a handle.
import { PendulumError } from '../core/basics/errors.js';

/** What answers `Child.exchange`. Both arrays may be used again once the reply is written. */
export interface Exchanger {
  exchange(doubles: Float64Array): Float64Array;
}

const held = new Map<number, object>();
let latestHandle = 0;

export function hold(object: object): number {
  held.set(++latestHandle, object);
  return latestHandle;
}

export function heldBy(handle: number): object {
  const object = held.get(handle);
  if (!object) throw new PendulumError('FAILED_PRECONDITION', 'it has been closed');
  return object;
}

export function release(handle: number): void {
  held.delete(handle);
}
