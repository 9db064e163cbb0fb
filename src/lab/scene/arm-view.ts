// How an arm, which turns about a vertical axis, is put into a flat picture: seen from a little above, with heights true.
import type { Vector } from '../../core/basics/physics/vector.js';

/** The picture sinks by this share of the way toward the viewer. */
export const TILT = 0.36;
/** At angle 0 an arm points this far to the viewer's right, so that it hides neither its axis nor its pendulum. */
const BEARING_AT_ZERO_RAD = 0.7;
/** A plane that is seen edge on is taken to be this wide, so that a pointer still names a point of it. */
const LEAST_FACING = 0.2;

/** Enough to place the plane in which its pendulums swing. */
export interface ArmPlace {
  axisX: number;
  armLength: number;
  angle: number;
}

/** 1 when its plane is seen from the front, and −1 when from behind, past the axis. */
export const facingOf = ({ angle }: ArmPlace): number => Math.cos(angle + BEARING_AT_ZERO_RAD);

/** Where the picture has a point of the arm's plane. With no arm, the plane is the picture. */
export function pictured(point: Vector, arm: ArmPlace | undefined): Vector {
  if (!arm) return point;
  const [cos, sin] = [facingOf(arm), Math.sin(arm.angle + BEARING_AT_ZERO_RAD)];
  return {
    x: arm.axisX + arm.armLength * sin + point.x * cos,
    y: point.y - TILT * (arm.armLength * cos - point.x * sin),
  };
}

/** How the picture has a step that goes `along` the arm's plane, and `outward` along the arm. */
export function picturedStep(along: Vector, outward: number, arm: ArmPlace | undefined): Vector {
  return pictured(along, arm && { axisX: 0, armLength: outward, angle: arm.angle });
}

/** The reverse of `pictured`. */
export function inPlane(point: Vector, arm: ArmPlace | undefined): Vector {
  if (!arm) return point;
  const facing = facingOf(arm);
  const x =
    (point.x - pictured({ x: 0, y: 0 }, arm).x) / (facing < 0 ? -1 : 1) / Math.max(LEAST_FACING, Math.abs(facing));
  return { x, y: point.y - pictured({ x, y: 0 }, arm).y };
}

/** The angle at which an arm at that height points to a point of the picture. */
export function armAngleToward({ x, y }: Vector, { axisX }: ArmPlace, heightCm: number): number {
  return Math.atan2(x - axisX, (heightCm - y) / TILT) - BEARING_AT_ZERO_RAD;
}
