// Tells the kernel what lies where in a topology's workspace, in the form of kernel/wasm/assemblies/workspace-layout.ts.
import { MOST_PAIR_CELLS, PAIR_CELL, PLAN_LENGTH } from '../../../kernel/memory-layout.js';
import { PLAN_ADDRESS } from '../../../kernel/kernel.js';
import { PORT } from '../../../parts/coordinates/coordinate-ports.js';
import { cellOfOutput, type OutputPort } from '../../../series/program-inputs-outputs.js';
import type { FlightProgram } from '../equations/flight-program.js';
import { SECONDS_PORT, type Structure } from '../build-parts.js';

const NONE = -1;
/** Of the flight's own cells. The count of terms is before it. */
export const FIRST_WORK_CELL = PAIR_CELL + 1;

/** Nothing if a part needs more of a flight than the kernel does, or there is no room. */
export function pairPlanOf(structure: Structure, program: FlightProgram): Int32Array | undefined {
  const { coordinates, parts, oscillators, ports } = structure;
  if (structure.ownStates || structure.extensibleLinks.length > 0) return undefined;
  if (parts.some((part) => !part.signedSpeed && (!!part.beginPiece || !!part.trustedSeconds || !!part.guards?.length)))
    return undefined;
  const cellOf = (port: OutputPort): number => (port < 0 ? NONE : cellOfOutput(ports.inputs.length, port));
  let ownCell = FIRST_WORK_CELL + program.terms.length;
  const lists = [
    coordinates.flatMap(({ firstPort, speedPort, isAngle }) => [
      ...[PORT.position, PORT.velocity, PORT.sin, PORT.cos].map((port) => firstPort + port),
      ...[cellOf(speedPort), Number(isAngle), ownCell++, ownCell++, ownCell++],
    ]),
    oscillators.flatMap(({ hertzPort, phasePort, sinPort, cosPort }) => [hertzPort, phasePort, sinPort, cosPort]),
    parts.flatMap(({ signedSpeed }) => {
      if (!signedSpeed) return [];
      const { firstPort, parent } = coordinates[signedSpeed.index];
      return [
        signedSpeed.way,
        cellOf(signedSpeed.speed),
        firstPort + PORT.velocity,
        parent ? parent.firstPort + PORT.velocity : NONE,
      ];
    }),
    program.steadyWorks.flatMap(({ place, sign, input, speed }) => [
      FIRST_WORK_CELL + place,
      sign,
      input,
      cellOf(speed),
    ]),
    program.works.flatMap(({ place, summands }) =>
      summands.flatMap(({ scale, a, b, product, lead }, at) => [
        at === summands.length - 1 ? FIRST_WORK_CELL + place : NONE,
        ...[scale, a, b, product].map(cellOf),
        lead,
      ]),
    ),
  ];
  const head = [SECONDS_PORT, ...[program.excess, program.last, program.lastButOne].map(cellOf), program.terms.length];
  let length = head.length + lists.length + 1;
  for (const list of [...lists, []]) {
    head.push(PLAN_ADDRESS + Int32Array.BYTES_PER_ELEMENT * length);
    length += list.length;
  }
  return length <= PLAN_LENGTH && ownCell <= PAIR_CELL + MOST_PAIR_CELLS
    ? Int32Array.from([...head, ...lists.flat()])
    : undefined;
}
