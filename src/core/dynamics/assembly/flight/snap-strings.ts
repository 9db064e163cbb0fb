// A string that reaches its length on the way out is snapped by an impulse along it. Every taut string of its tree may
// pull too, or go slack: the impulses are those that would just leave none of them lengthening, times 1 + restitution.
import { COST, spend } from '../../../basics/work-budget.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import type { Tether } from '../../../parts/length/tether.js';
import type { LanePose } from '../../../parts/pose.js';
import type { Workspace } from '../../../series/programs/program-memory.js';
import type { Structure } from '../build-parts.js';
import { workAgainstKick } from '../driven-work.js';
import type { MassMatrix } from '../impulse-response.js';

/** A string this near to its length, and this slow, is taut. */
const TAUT_CM = 1e-9;
const NOISE_CM_PER_SECOND = 1e-9;
/** A slower rebound is absorbed, as a bob's on a floor is. Else the bounces would have no end. */
const LEAST_REBOUND_CM_PER_SECOND = 0.01;

/** Strings may snap each other in turn. After so many rounds, they all end it together, with no rebound. */
const MOST_ROUNDS = 64;

interface Strung {
  structure: Structure;
  massMatrix: MassMatrix;
}

/** Energies, in the core's unit. */
export interface Snapped {
  loss: number;
  drivenWork: number;
}

/** Changes the lane's speeds so that no string at its length is lengthening. Returns nothing if none was. */
export function snapStrings(strung: Strung, pose: LanePose, workspace: Workspace): Snapped | undefined {
  let total: Snapped | undefined;
  for (let round = 0, lead; (lead = fastestToSnap(strung.structure.tethers, pose)); round++)
    snap(lead, round >= MOST_ROUNDS, strung, pose, workspace, (total ??= { loss: 0, drivenWork: 0 }));
  return total;
}

function fastestToSnap(tethers: readonly Tether[], pose: LanePose): Tether | undefined {
  let found: Tether | undefined;
  let topSpeed = 0;
  for (const tether of tethers) {
    const speed = pose.speedOf(tether.stretch);
    if (speed > topSpeed && pose.positionOf(tether.stretch) >= 0) [found, topSpeed] = [tether, speed];
  }
  return found;
}

/** Another string that lengthens with a restitution of its own is left for a later round. */
function snap(
  lead: Tether,
  isLast: boolean,
  { structure, massMatrix }: Strung,
  pose: LanePose,
  workspace: Workspace,
  total: Snapped,
): void {
  const { lane } = pose;
  const { root } = lead.stretch;
  const tree = structure.coordinates.slice(root.index, root.end);
  const stretches = structure.tethers.flatMap(({ stretch, restitution }) => {
    const speed = pose.speedOf(stretch);
    const takesPart =
      isLast || Math.abs(speed) <= NOISE_CM_PER_SECOND || (speed > 0 && restitution === lead.restitution);
    return stretch.root === root && pose.positionOf(stretch) >= -TAUT_CM && takesPart ? stretch : [];
  });
  const speeds = stretches.map((stretch) => pose.speedOf(stretch));
  const inputs = lane.inputs();
  const responses = massMatrix.respondFreely(
    inputs,
    root,
    stretches.map((stretch) => tree.map((each) => Number(each === stretch))),
  );
  // All compiled programs share one workspace.
  lane.enter(workspace, inputs);

  const impulses = haltingImpulses(
    responses.map((response) => stretches.map(({ index }) => response[index - root.index])),
    speeds,
  );
  const isLively = !isLast && lead.restitution * pose.speedOf(lead.stretch) > LEAST_REBOUND_CM_PER_SECOND;
  const restitution = isLively ? lead.restitution : 0;
  tree.forEach((coordinate, at) => {
    const change =
      -(1 + restitution) * impulses.reduce((sum, impulse, string) => sum + impulse * responses[string][at], 0);
    total.drivenWork += workAgainstKick(structure, pose, coordinate, change, 1);
    lane.set(coordinate.firstPort + PORT.velocity, pose.speedOf(coordinate) + change);
  });
  for (const stretch of stretches) {
    if (pose.speedOf(stretch) < -NOISE_CM_PER_SECOND) continue;
    lane.set(stretch.firstPort + PORT.position, 0);
    lane.set(stretch.firstPort + PORT.velocity, 0);
  }
  const halted = impulses.reduce((sum, impulse, string) => sum + (impulse * speeds[string]) / 2, 0);
  total.loss += (1 - restitution * restitution) * halted;
}

/** p ≥ 0 with speeds − coupling·p ≤ 0, and one of the two 0 in each row. Changing the first row that is wrong cannot cycle. */
function haltingImpulses(coupling: readonly number[][], speeds: readonly number[]): number[] {
  const isPulling = speeds.map(() => true);
  for (let left = 16 * speeds.length; ; left--) {
    const impulses = solved(coupling, speeds, isPulling);
    const leftOver = (row: number): number =>
      coupling[row].reduce((rest, entry, at) => rest - entry * impulses[at], speeds[row]);
    const wrong = isPulling.findIndex((pulls, row) =>
      pulls ? impulses[row] < 0 : leftOver(row) > NOISE_CM_PER_SECOND,
    );
    if (wrong < 0 || left === 0) return impulses;
    isPulling[wrong] = !isPulling[wrong];
  }
}

/** By elimination, which needs no pivoting for an inverse mass. The rows that are not used give 0. */
function solved(coupling: readonly number[][], speeds: readonly number[], isUsed: readonly boolean[]): number[] {
  const count = speeds.length;
  spend(COST.product * count * count * count);
  const rows = coupling.map((row, at) =>
    isUsed[at] ? [...row, speeds[at]] : [...row.map((_, column) => Number(column === at)), 0],
  );
  rows.forEach((pivotRow, pivot) => {
    for (const row of rows) {
      const factor = row === pivotRow ? 0 : row[pivot] / pivotRow[pivot];
      if (factor !== 0) for (let column = pivot; column <= count; column++) row[column] -= factor * pivotRow[column];
    }
  });
  return rows.map((row, at) => row[count] / row[at]);
}
