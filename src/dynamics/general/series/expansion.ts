// The Taylor series of a mechanism's motion from the scratch's pose, a term at a time, by loops.
//
// Let a link's arm be the acceleration of the unit vector (sin θ, −cos θ) along it, and a cart's its own acceleration.
// The arms above a link, each times its length, add up to its pivot's acceleration. The arms below it, each times its
// moment, add up to the force that they ask of its bob. With weight and springs these make its load, and then
//   inertia·θ″ + (cos θ, sin θ)·load = the torques at its joints      load = moment·pivot + length·below + …
// That is four products of series a link, with the two that give the sine and cosine, and so a cost linear in the links.
//
// Term k of an arm holds term k of θ″ only as θ″ₖ·(cos θ, sin θ)₀. So the equations are first worked out without it, what
// they lack is M₀·θ″ₖ, and one factorisation serves all terms.
import { factorise, holdingForce, solve } from '../mass-matrix.js';
import { MOST_TERMS, scratch } from '../scratch.js';
import type { Coordinate, Structure } from '../structure.js';
import { pullSprings } from './springs.js';
import { atJoint, isStuck, jointSpeed, solveWithFriction } from './sticking.js';
import { isEnough, LEAST_TERMS, RADIANS_PER_CM } from './truncation.js';
import { angularFrequencyOf } from './waves.js';

/** Fills in the series, of which the waves' are given. Returns how many terms the speeds have. */
export function expandByLoops(structure: Structure, wantedSeconds: number): number {
  const { coordinates, springs, rough, hasFriction, pace } = structure;
  const { sizes, holds } = scratch;
  const count = coordinates.length;
  begin(structure);
  // A wave or a motion too small to show in the sizes is followed as closely as one of a radian.
  let leastSize = (sizes[1] = pace);
  for (let k = 0; ; k++) {
    const terms = k + 2;
    if (springs.length > 0) pullSprings(structure, k);
    beginArms(coordinates, k);
    gatherLoads(structure, k);
    findResiduals(coordinates, k);
    if (k === 0 && hasFriction) solveWithFriction(structure);
    else {
      if (k === 0) factorise(coordinates, 0, count);
      solve(coordinates, 0, count);
    }
    for (const joint of rough) if (isStuck(joint)) holds[joint.at + k] = holdingForce(joint);
    sizes[terms] = leastSize = leastSize * pace * (1 / terms);
    completeArms(coordinates, k);
    gatherLoads(structure, k);
    if (terms === MOST_TERMS || (terms >= LEAST_TERMS && isEnough(terms, wantedSeconds))) return terms;
  }
}

function begin({ coordinates, rough }: Structure): void {
  const { velocity, sin, cos, speeds, sines, cosines, freedom, way } = scratch;
  for (const { index, at, isServo } of coordinates) {
    speeds[at] = velocity[index];
    sines[at] = sin[index];
    cosines[at] = cos[index];
    sines[at + 1] = velocity[index] * cos[index];
    cosines[at + 1] = -(velocity[index] * sin[index]);
    freedom[index] = isServo ? 0 : 1;
  }
  for (const joint of rough) way[joint.index] = Math.sign(atJoint(velocity, joint));
}

/** All of term k that the terms before it settle. */
function beginArms(coordinates: readonly Coordinate[], k: number): void {
  const { speeds, sines, cosines, waves, steady, armX, armY } = scratch;
  for (const coordinate of coordinates) {
    const { index, at } = coordinate;
    let x = 0;
    let y = 0;
    if (!coordinate.isCart) {
      // The newest terms come last, here and below, so that the processor can start on the rest early.
      for (let j = 1; j <= k; j++) {
        x += speeds[at + j] * cosines[at + k + 1 - j];
        y += speeds[at + j] * sines[at + k + 1 - j];
      }
      x = (k + 1) * (x + speeds[at] * cosines[at + k + 1]);
      y = (k + 1) * (y + speeds[at] * sines[at + k + 1]);
    } else if (coordinate.isServo) {
      const frequency = angularFrequencyOf(coordinate);
      const shake = coordinate.hasWave ? -(frequency * frequency) * waves[at + k] : 0;
      x = (k === 0 ? steady[index] : 0) + coordinate.shakeX * shake;
      y = coordinate.shakeY * shake;
    }
    armX[index] = x;
    armY[index] = y;
  }
}

/** A cart's load is the force that moves it and all that it carries. */
function gatherLoads({ coordinates, springs }: Structure, k: number): void {
  const { armX, armY, pivotX, pivotY, belowX, belowY, loadsX, loadsY } = scratch;
  const { pullX, pullY, pullMomentX, pullMomentY } = scratch;
  const hasSprings = springs.length > 0;
  for (const { index, holder } of coordinates) {
    pivotX[index] = holder ? pivotX[holder.index] + holder.length * armX[holder.index] : 0;
    pivotY[index] = holder ? pivotY[holder.index] + holder.length * armY[holder.index] : 0;
    belowX[index] = belowY[index] = 0;
  }
  for (let index = coordinates.length - 1; index >= 0; index--) {
    const { at, holder, isCart, length, mass, moment, weight, weightMoment } = coordinates[index];
    let x = isCart ? mass * armX[index] + belowX[index] : moment * pivotX[index] + length * belowX[index];
    let y = isCart ? mass * armY[index] + belowY[index] : moment * pivotY[index] + length * belowY[index];
    if (k === 0) y += isCart ? weight : weightMoment;
    if (hasSprings) {
      x -= pullMomentX[index];
      y -= pullMomentY[index];
      belowX[index] -= pullX[index];
      belowY[index] -= pullY[index];
    }
    loadsX[at + k] = x;
    loadsY[at + k] = y;
    if (!holder) continue;
    belowX[holder.index] += moment * armX[index] + belowX[index];
    belowY[holder.index] += moment * armY[index] + belowY[index];
  }
}

function findResiduals(coordinates: readonly Coordinate[], k: number): void {
  const { sines, cosines, loadsX, loadsY, steady, residual } = scratch;
  for (const coordinate of coordinates) {
    const { index, at, parent } = coordinate;
    let x = loadsX[at + k];
    let y = 0;
    if (!coordinate.isCart) {
      x = 0;
      for (let j = k; j >= 0; j--) {
        x += cosines[at + j] * loadsX[at + k - j];
        y += sines[at + j] * loadsY[at + k - j];
      }
    }
    const force = jointForce(coordinate, k);
    residual[index] = (k === 0 ? steady[index] : 0) + force - (x + y);
    if (parent) residual[parent.index] -= force;
  }
}

/** Term k of the forces at a joint that vary smoothly. */
function jointForce(joint: Coordinate, k: number): number {
  const { index, at, damping, drive, drag, friction } = joint;
  const { waves, squares, way } = scratch;
  let force = 0;
  if (drive !== 0) force += drive * waves[at + k];
  if (damping !== 0) force -= damping * jointSpeed(joint, k);
  if (drag === 0) return force;
  // From rest, the first term that is not 0 tells the way, and does so before the square has any.
  if (friction === 0 && way[index] === 0) way[index] = Math.sign(jointSpeed(joint, k));
  let square = 0;
  for (let j = 0; j <= k; j++) square += jointSpeed(joint, j) * jointSpeed(joint, k - j);
  squares[at + k] = square;
  return force - way[index] * drag * square;
}

/** Takes in the accelerations that were solved for. */
function completeArms(coordinates: readonly Coordinate[], k: number): void {
  const { speeds, sines, cosines, steady, solution, armX, armY, sizes } = scratch;
  const once = 1 / (k + 1);
  const twice = 1 / ((k + 1) * (k + 2));
  let largest = sizes[k + 2];
  for (const { index, at, isCart, isServo } of coordinates) {
    const acceleration = solution[index];
    speeds[at + k + 1] = isServo && k === 0 ? steady[index] : acceleration * once;
    let size: number;
    if (isCart) {
      armX[index] += acceleration;
      size = Math.abs(acceleration) * (twice * RADIANS_PER_CM);
    } else {
      sines[at + k + 2] = (armX[index] += acceleration * cosines[at]) * twice;
      cosines[at + k + 2] = (armY[index] += acceleration * sines[at]) * -twice;
      size = Math.abs(sines[at + k + 2]) + Math.abs(cosines[at + k + 2]);
    }
    if (size > largest) largest = size;
  }
  sizes[k + 2] = largest;
}
