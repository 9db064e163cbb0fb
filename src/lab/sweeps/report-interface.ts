import { type ShownUnit, ShownUnits, unitSpelt } from '../../core/scenario/display-units.js';
import type { Axis } from './parse-axis.js';
import type { GridPoint } from './grid.js';
import type { Row } from './result-rows.js';

/** One form of a sweep's results. It gets the runs in order. */
export interface Report {
  add(point: GridPoint, rows: Row[]): unknown;
  /** Also after a run has failed. */
  finish(isWhole: boolean): unknown;
}

/** For a legend, where a value in any other unit would have endless digits. */
export const typedUnitOf = (axis: Axis): ShownUnit => unitOfAxis(axis, new ShownUnits());

export function unitOfAxis({ typedUnit, unit }: Axis, units: ShownUnits): ShownUnit {
  return (typedUnit && unit && unitSpelt(typedUnit, unit)) || units.of(unit);
}
