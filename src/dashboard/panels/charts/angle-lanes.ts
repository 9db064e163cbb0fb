// Angles have no bound, so one that winds up or stands on end would flatten the rest. Such get a lane of their own.
import { extent, mean } from 'd3-array';
import { wrappedAngle } from '../../../core/basics/physics/vector.js';

export type Values = (number | null)[];

export interface LaidCurve {
  values: Values;
  /** In the upper of two lanes. */
  isApart: boolean;
}

const TURN = 2 * Math.PI;
/** A swing-up covers a whole turn, and a little more as it is caught. */
const WINDING_RANGE = 1.15 * TURN;
/** A curve with less of the chart's height than this is flat. */
const FLAT_SHARE = 1 / 6;

function boundsOf(values: Values): [number, number] {
  const [least = 0, most = 0] = extent(values, (value) => value);
  return [least, most];
}

function rangeOf(curves: Values[]): number {
  const [least, most] = boundsOf(
    curves.flatMap((values) => (values.some((value) => value !== null) ? boundsOf(values) : [])),
  );
  return most - least;
}

export const windsUp = (values: Values): boolean => rangeOf([values]) > WINDING_RANGE;

/** Less the whole turns that it made before. One that stands at 180° or at −180° stays there. */
export function withoutPastTurns(values: Values): Values {
  const [least, most] = boundsOf(values);
  const middle = (least + most) / 2;
  const turns = Math.abs(middle) < 0.75 * TURN ? 0 : Math.round(middle / TURN - 0.1);
  return turns === 0 ? values : values.map((value) => (value === null ? null : value - turns * TURN));
}

/** Into one turn, whose seam is where it seldom is. A null breaks the line there. */
export function wrapped(values: Values): Values {
  const isMostlyUp = (mean(values, (value) => (value === null ? null : Math.cos(value))) ?? 0) < -0.5;
  const middle = isMostlyUp ? Math.PI : 0;
  const inTurn = values.map((value) => (value === null ? null : middle + wrappedAngle(value - middle)));
  return inTurn.map((value, at) =>
    value !== null && Math.abs(value - (inTurn[at - 1] ?? value)) > Math.PI ? null : value,
  );
}

export function laidInLanes(curves: { values: Values; isWheel: boolean }[]): LaidCurve[] {
  const winding = curves.map(({ values, isWheel }) => isWheel || windsUp(values));
  const near = curves.map(({ values }, at) => (winding[at] ? values : withoutPastTurns(values)));
  const high = near.map((values, at) => winding[at] || boundsOf(values).some((bound) => Math.abs(bound) > Math.PI / 2));
  const wheels = curves.map(({ isWheel }) => isWheel);
  const inTurn = near.map((values, at) => (windsUp(values) ? wrapped(values) : near[at]));
  const flattens = (apart: boolean[]) => {
    const lanes = [true, false].map((side) => inTurn.filter((_, at) => apart[at] === side));
    if (lanes.some(({ length }) => length === 0)) return false;
    return apart === wheels || lanes.some((lane) => rangeOf(lane) < FLAT_SHARE * rangeOf(inTurn));
  };
  const apart = [wheels, winding, high].find(flattens) ?? curves.map(() => false);
  // Alone in its lane it flattens nothing, and its turns can be counted.
  const isAlone = (at: number) => apart.filter((side) => side === apart[at]).length === 1;
  return near.map((values, at) => ({ values: isAlone(at) ? values : inTurn[at], isApart: apart[at] }));
}
