// What the JavaScript may call, as ../kernel.ts declares it.
export { beginPairFlight, goOnWithPairFlight } from './assemblies/pair-flight.js';
export { plan } from './assemblies/workspace-layout.js';
export * from './columns.js';
export { velocity as angularVelocity } from './columns.js';
export {
  beginSweeping,
  boundAllLone,
  boundLonePair,
  findNeighbours,
  findPairs,
  followLonePair,
} from './contacts/broad-phase.js';
export {
  findCloseNeighbours,
  followBox,
  noteAllWidths,
  notePlaces,
  setBox,
  sortBoxes,
} from './contacts/broad-phase.js';
export { sweepDiscs } from './contacts/disc-sweep.js';
export { discs, faceDiscs } from './contacts/discs.js';
export { warmth, warmUp } from './contacts/cache-prefetch.js';
export { motion } from './flight/motion.js';
export { bookFlight, completeLoneLegs, cutLeg, cutLegAt, finishLoneLegs, flyAlone } from './flight/legs.js';
export { flyListedToTickEnd, flyLoneToTickEnd, lookAtPair, planFreeLegs, planLeg } from './flight/legs.js';
export { results } from './results-for-javascript.js';
export { takeWork } from './work-counter.js';
