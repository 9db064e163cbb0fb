// The energy that comes and goes in a flight. Each term is the integral of its own force times its own speed, so the
// ledger's balance is a check on the series.
import type { Ledger } from '../../ledger.js';
import { scratch, STRIDE } from '../scratch.js';
import { productIntegral, RECIPROCALS } from '../series/polynomial.js';
import { jointSpeed } from '../series/sticking.js';
import type { Coordinate, Structure } from '../structure.js';

/** Where each term lies in a list of them. */
const [TORQUE, DRIVE, FORCE, SERVO, DAMPING, DRAG, FRICTION, RESTING] = [0, 1, 2, 3, 4, 5, 6, 7];
export const WORK_TERMS = 8;

const speed = new Float64Array(STRIDE);

export function bookWork(work: ArrayLike<number>, ledger: Ledger): void {
  ledger.torqueWork += work[TORQUE];
  ledger.driveWork += work[DRIVE];
  ledger.forceWork += work[FORCE];
  ledger.servoWork += work[SERVO];
  ledger.dampingLoss += work[DAMPING];
  ledger.dragLoss += work[DRAG];
  ledger.frictionLoss += work[FRICTION];
  ledger.restingLoss += work[RESTING];
}

/** Adds that of the first so many seconds of the piece whose series are in the scratch. */
export function addWork(
  { coordinates, springs }: Structure,
  restingForces: readonly number[] | undefined,
  terms: number,
  seconds: number,
  work: Float64Array,
): void {
  const { speeds, lengths } = scratch;
  for (let index = 0; index < coordinates.length; index++) {
    const coordinate = coordinates[index];
    if (coordinate.isServo) work[SERVO] += servoWork(coordinate, terms, seconds);
    else addJointWork(coordinate, terms, seconds, work);
    if (restingForces) work[RESTING] -= restingForces[index] * integral(speeds, coordinate.at, terms, seconds);
  }
  for (const { at, damping } of springs) {
    if (damping === 0) continue;
    for (let k = 0; k < terms - 1; k++) speed[k] = (k + 1) * lengths[at + k + 1];
    work[DAMPING] += damping * productIntegral(speed, 0, speed, 0, terms - 1, seconds);
  }
}

function integral(series: Float64Array, at: number, terms: number, seconds: number): number {
  let sum = 0;
  for (let k = terms - 1; k >= 0; k--) sum = sum * seconds + series[at + k] * RECIPROCALS[k];
  return sum * seconds;
}

function addJointWork(joint: Coordinate, terms: number, seconds: number, work: Float64Array): void {
  const { index, at, isCart, force, drive, damping, drag, friction } = joint;
  const { waves, squares, way } = scratch;
  if (force === 0 && drive === 0 && damping === 0 && drag === 0 && friction === 0) return;
  for (let k = 0; k < terms; k++) speed[k] = jointSpeed(joint, k);
  if (force !== 0) work[isCart ? FORCE : TORQUE] += force * integral(speed, 0, terms, seconds);
  if (friction !== 0) work[FRICTION] += way[index] * friction * integral(speed, 0, terms, seconds);
  if (drive !== 0) work[DRIVE] += drive * productIntegral(waves, at, speed, 0, terms, seconds);
  if (damping !== 0) work[DAMPING] += damping * productIntegral(speed, 0, speed, 0, terms, seconds);
  if (drag !== 0) work[DRAG] += way[index] * drag * productIntegral(squares, at, speed, 0, terms - 1, seconds);
}

/** As if no contact acted: the pipeline adds the contacts' share. */
function servoWork({ at, hasWave, shakeX, shakeY }: Coordinate, terms: number, seconds: number): number {
  const { speeds, loadsX, loadsY, waves } = scratch;
  const ofTravel = productIntegral(loadsX, at, speeds, at, terms - 1, seconds);
  if (!hasWave) return ofTravel;
  for (let k = 0; k < terms - 1; k++) speed[k] = (k + 1) * waves[at + k + 1];
  return (
    ofTravel +
    shakeX * productIntegral(loadsX, at, speed, 0, terms - 1, seconds) +
    shakeY * productIntegral(loadsY, at, speed, 0, terms - 1, seconds)
  );
}
