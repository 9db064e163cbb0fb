import type { Scenario } from '../model/scenario.js';
import type { Bodies } from './bodies.js';
import { GeneralAssembly } from './general/general-assembly.js';
import type { Assembly, Part } from './mechanism.js';
import { partsOf } from './parts.js';

/** A way to move what the simple equation cannot. */
export interface AssemblyKind {
  partsOf(scenario: Scenario): Part[];
  /** Whether the pendulum needs this kind even when nothing is joined to it. It is asked of every pendulum. */
  claims(bodies: Bodies, slot: number): boolean;
  /** For slots by rank, on a step of no length, and parts by key. Nothing if they are not of this kind. */
  build(bodies: Bodies, slots: readonly number[], parts: readonly Part[]): Assembly | undefined;
}

const GENERAL: AssemblyKind = {
  partsOf,
  claims: ({ given }, slot) =>
    given.rodMass[slot] !== 0 ||
    given.massOffset[slot] !== 0 ||
    given.inertia[slot] !== 0 ||
    given.drag[slot] !== 0 ||
    given.friction[slot] !== 0 ||
    given.driveTorque[slot] !== 0,
  build: (bodies, slots, parts) => new GeneralAssembly(bodies, slots, parts),
};

/** The first that builds a mechanism gets it. */
export const ASSEMBLY_KINDS: AssemblyKind[] = [GENERAL];
