// What the JavaScript may call, as ../kernel.ts declares it.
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
export { warmth, warmUp } from './contacts/warm-up.js';
export { motion } from './flight/motion.js';
export { bookFlight, completeLoneSteps, cutStep, cutStepAt, finishLoneSteps, flyAlone } from './flight/steps.js';
export { flyListedToTickEnd, flyLoneToTickEnd, lookAtPair, planFreeSteps, planStep } from './flight/steps.js';
export { results } from './results.js';
export { takeWork } from './work.js';
