// What servos and winches do when speeds change at a stroke: each keeps its own speed, and works against the momentum
// that it must take up. With Mᵢⱼ = momentᵢ·lengthⱼ·headingᵢ·headingⱼ for a coordinate i below j, all follows from a pose.
import type { Coordinate } from '../../parts/coordinates/coordinate.js';
import { Gearing, type Pose } from '../../parts/pose.js';
import type { Structure } from './build-parts.js';

const own = new Gearing();
const other = new Gearing();

const isBelow = ({ index }: Coordinate, above: Coordinate): boolean => index > above.index && index < above.end;

/** The momentum that a unit of the coordinate's speed gives to all that `carrier` carries, along its own heading. */
function momentumOf(coordinate: Coordinate, gearing: Gearing, carrier: Coordinate): number {
  if (isBelow(coordinate, carrier)) return gearing.moment;
  return coordinate === carrier || isBelow(carrier, coordinate) ? carrier.mass * gearing.length : 0;
}

/** When that coordinate's speed changes by change × scale. */
export function workAgainstKick(
  { drives }: Structure,
  pose: Pose,
  coordinate: Coordinate,
  change: number,
  scale: number,
): number {
  let work = 0;
  for (const drive of drives) {
    if (drive.root !== coordinate.root) continue;
    const { drivenX, drivenY } = drive.gearIn(pose, other);
    const { x, y } = coordinate.gearIn(pose, own);
    work += momentumOf(coordinate, own, drive) * change * scale * (drivenX * x + drivenY * y);
  }
  return work;
}

/** What a coordinate feels when a drive's speed changes by so much. */
export function pushOfJolt(pose: Pose, drive: Coordinate, change: number, coordinate: Coordinate): number {
  const { x, y, length } = drive.gearIn(pose, other);
  coordinate.gearIn(pose, own);
  return -momentumOf(coordinate, own, drive) * length * (own.x * x + own.y * y) * change;
}

/** From the pose before. `changes` are of every speed in the drive's tree, its own included, from the root on. */
export function workOfJolt(
  { coordinates, drives }: Structure,
  pose: Pose,
  root: Coordinate,
  changes: readonly number[],
): number {
  let work = 0;
  for (const drive of drives) {
    if (drive.root !== root) continue;
    let [impulseX, impulseY] = [0, 0];
    changes.forEach((change, at) => {
      const coordinate = coordinates[root.index + at];
      const momentum = momentumOf(coordinate, coordinate.gearIn(pose, own), drive);
      impulseX += momentum * change * own.x;
      impulseY += momentum * change * own.y;
    });
    const { x, y, length, drivenX, drivenY } = drive.gearIn(pose, other);
    const change = changes[drive.index - root.index];
    work += impulseX * (drivenX + (length * x * change) / 2) + impulseY * (drivenY + (length * y * change) / 2);
    if (drive.spin) work += drive.spin.inertiaIn(pose) * change * (pose.speedOf(drive) + change / 2);
  }
  return work;
}
