import type { ShownUnit, ShownUnits } from '../../core/scenario/display-units.js';
import { unitSpelt } from '../../core/scenario/display-units.js';
import type { Axis } from './parse-axis.js';
import type { GridPoint } from './grid.js';
import type { Row } from './result-rows.js';

/** One form of a sweep's results. It gets the runs in order. */
export interface Report {
  add(point: GridPoint, rows: Row[]): unknown;
  /** Also after a run has failed. */
  finish(isWhole: boolean): unknown;
}

export function unitOfAxis({ typedUnit, unit }: Axis, units: ShownUnits): ShownUnit {
  return (typedUnit && unit && unitSpelt(typedUnit, unit)) || units.of(unit);
}
