import { GAP_PRECISION_CM } from '../../../collision/tolerances.js';
import { length, pivotX, pivotY, skin } from '../columns.js';
import { motion } from '../flight/motion.js';
import { lookAt } from '../flight/pair-legs.js';
import { GAP_COST } from '../host-imports.js';
import { firstOf, secondOf } from '../two-lane-helpers.js';
import { countWork } from '../work-counter.js';

/** How two discs face each other, as collision/geometry/manifold.ts has it. ../../kernel.ts reads it in this order. */
class Discs {
  normalX!: f64;
  normalY!: f64;
  gap!: f64;
  leverA!: f64;
  leverB!: f64;
  x!: f64;
  y!: f64;
  partingSpeed!: f64;
}

export const discs = changetype<Discs>(memory.data(offsetof<Discs>(), 8));

/** Two that are in no assembly. */
export function measureDiscs(a: i32, b: i32, atSeconds: f64): void {
  countWork(GAP_COST);
  lookAt(a, b, atSeconds);
  const sin = motion.sin;
  const cos = motion.cos;
  faceDiscs(
    a,
    b,
    firstOf(sin),
    firstOf(cos),
    secondOf(sin),
    secondOf(cos),
    pivotX[b] - pivotX[a],
    pivotY[b] - pivotY[a],
  );
  discs.partingSpeed = discs.leverA * firstOf(motion.velocity) + discs.leverB * secondOf(motion.velocity);
}

/** All but the speed, from the angles and from where the second pivot is from the first. */
export function faceDiscs(
  a: i32,
  b: i32,
  sinA: f64,
  cosA: f64,
  sinB: f64,
  cosB: f64,
  pivotsX: f64,
  pivotsY: f64,
): void {
  const armAX = length[a] * sinA;
  const armAY = -length[a] * cosA;
  const armBX = length[b] * sinB;
  const armBY = -length[b] * cosB;
  // Grouped so that like pendulums swinging together keep their gap exactly.
  const apartX = pivotsX + (armBX - armAX);
  const apartY = pivotsY + (armBY - armAY);
  const distance = Math.sqrt(apartX * apartX + apartY * apartY);
  // Where the centres coincide, the first is to go toward −x, along its swing.
  const normalX = distance > GAP_PRECISION_CM ? apartX / distance : Math.abs(cosA);
  const normalY = distance > GAP_PRECISION_CM ? apartY / distance : cosA < 0 ? -sinA : sinA;
  const gap = distance - (skin[a] + skin[b]);
  discs.normalX = normalX;
  discs.normalY = normalY;
  discs.gap = gap;
  discs.leverA = armAY * normalX - armAX * normalY;
  discs.leverB = armBX * normalY - armBY * normalX;
  discs.x = armAX + normalX * (skin[a] + gap / 2);
  discs.y = armAY + normalY * (skin[a] + gap / 2);
}
