// A simulation can go back in time, and then has had more than one past. Three things in its head tell them apart.
//
// The timeline is for clients. It rises whenever what they have been shown may no longer be true: at a load, a reset or
// a rewind, and also when a crash or a failed commit takes back time that was never acknowledged.
//
// The lineage is for the store. It rises only when the past is changed on purpose. A crash leaves it, since the run
// goes the same way again. The journal's serials can be used again after a rewind, so a checkpoint, or a replay that
// is under way, belongs to this run only if its lineage says so.
//
// A parting is where one timeline leaves the one before, counted in collisions. Say that a watcher has seen 9, and the
// run is rewound to just after the 4th. The parting is {collisionCount: 9, sharedCount: 4}, and the watcher goes on
// with the new 5th.
import { idleInterlock } from '../../interlock/master-interlock.js';
import type { Head, Parting } from './store-interface.js';

const KEPT_PARTINGS = 16;

export function firstHead(): Head {
  return { timeline: 0, partings: [], lineage: 0, interlock: idleInterlock(), stopCount: 0 };
}

export function raiseTimeline(head: Head, parting: Parting): void {
  head.timeline++;
  head.partings = [...head.partings, parting].slice(-KEPT_PARTINGS);
}
