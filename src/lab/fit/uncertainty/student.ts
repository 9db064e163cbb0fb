// Few values often scatter less than they should, so a deviation that is judged from them is widened by Student's t.
import { sum } from 'd3-array';

/** Cornish and Fisher's series in 1/degrees, for the t within which 68.3% lie, and 91%. */
const SERIES = { withinOne: [1, 1 / 2, 1 / 4, 1 / 16], withinTwo: [1.695, 1.642, 1.595, 1.157, 0.545] };

/** One such deviation holds the truth 68% of the time. Under four degrees it holds more, so that two still hold 90%. */
export function studentFactor(degrees: number): number {
  const tOf = (series: number[]) => sum(series, (coefficient, power) => coefficient / degrees ** power);
  return Math.max(tOf(SERIES.withinOne), tOf(SERIES.withinTwo) / 2);
}
