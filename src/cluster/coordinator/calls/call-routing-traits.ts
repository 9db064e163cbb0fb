// What the main thread knows of a call without reading its request: who may make it, and where it must go.
import { PendulumError } from '../../../core/basics/errors.js';

/** "token" is any valid one; "read", "copy" and "control" are on the simulation that the request names. */
export type Need = 'token' | 'read' | 'copy' | 'control' | 'cluster';

/** The few fields by which a request is routed. */
export interface Heading {
  simulation?: string;
  name?: string;
  /** Only whether it is there. */
  scenario?: unknown;
}

export interface CallTraits {
  need: Need;
  /** The limit that it counts toward, if it is a stream. */
  stream?: 'watchers' | 'pastReaders' | 'controllers' | 'mqtt';
  /** For a call that is no method of the contracts: whose messages it has, or that it has plain data. A list is encoded item by item. */
  encodedAs?: 'Control' | 'nothing';
  /** How many of a stream's items may be computed before they are read. Default 1. */
  itemsAtOnce?: number;
  /** The field that names the simulation that it makes. */
  creates?: 'simulation' | 'name';
  /** It needs nothing of the simulation as it was, so it is a way out for a damaged default one. */
  replacesAll?: boolean;
  /** With this field, any worker can answer it. */
  needsNoSimulationWith?: 'scenario';
}

export function alreadyExists(name: string): PendulumError {
  return new PendulumError(
    'ALREADY_EXISTS',
    `the new simulation's name is "${name}", which exists; it must be a new one`,
  );
}
