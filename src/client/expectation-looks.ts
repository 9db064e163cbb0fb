// Shows an ExpectationCheck what it needs of a run on a master.
import type { MasterApi } from '../coordinator/api.js';
import { readPages } from '../model/pages.js';
import type { ExpectationCheck } from '../scenario/expect/check.js';
import { readState } from './pages.js';

export interface CheckedRun {
  master: MasterApi;
  simulation: string;
  signal: AbortSignal | undefined;
}

export async function showMoment(check: ExpectationCheck, time: number, run: CheckedRun): Promise<void> {
  const { master, simulation, signal } = run;
  if (check.nextTime > time) return;
  // No ids would mean all pendulums, where only carts are wanted.
  const ids = check.idsDueAt(time);
  check.look(time, await readState(master, { simulation, pendulums: ids.length > 0 ? ids : [0] }, signal));
}

export async function showPast(check: ExpectationCheck, { master, simulation, signal }: CheckedRun): Promise<void> {
  const { collisions } = await master.call('ListCollisions', { simulation, pageSize: 1 }, signal);
  const pages = await readPages((pageToken) => master.call('ListStops', { simulation, pageToken }, signal));
  check.firstCollision = collisions.at(0);
  check.stops = pages.flatMap(({ stops }) => stops);
}
