// A call whose work can grow returns its count. A long one also hands it in on the way, so that the budget can stop it.
import { spend } from './host-imports.js';

const MOST_UNREPORTED_UNITS = 100_000;

let unreportedUnits = 0;

export function countWork(units: i32): void {
  unreportedUnits += units;
  if (unreportedUnits > MOST_UNREPORTED_UNITS) spend(takeWork());
}

export function takeWork(): i32 {
  const units = unreportedUnits;
  unreportedUnits = 0;
  return units;
}
