// The Taylor piece of order 12 for a pendulum with no damping and no drive, in two thirds of the arithmetic.
//
// With u = t/h and k = stiffness·h², write w = dθ/du = Σ wₙuⁿ and k·cos θ = Σ qₙuⁿ. Then w″ = −k·cos θ·w, and since
// energy is kept, k·cos θ − w²/2 is constant. So no sine is needed beyond the first:
//   qₙ = ½·Σⱼ wⱼ·wₙ₋ⱼ      (n + 1)·(n + 2)·wₙ₊₂ = −Σⱼ qⱼ·wₙ₋ⱼ
'use lanes';
import { motion } from './motion.js';

export function idealPiece(stiffness: number, h: number, isFlying: boolean): void {
  const k = stiffness * h * h;
  const q0 = k * motion.cos;
  const w0 = motion.velocity * h;
  const w1 = -k * motion.sin;
  const q1 = w0 * w1;
  const w2 = q0 * w0 * (-1 / 2);
  const w3 = (q0 * w1 + q1 * w0) * (-1 / 6);
  const q2 = 0.5 * w1 * w1 + w0 * w2;
  const q3 = w1 * w2 + w0 * w3;
  const w4 = (q1 * w1 + q0 * w2 + q2 * w0) * (-1 / 12);
  const w5 = (q1 * w2 + q2 * w1 + q0 * w3 + q3 * w0) * (-1 / 20);
  const q4 = 0.5 * w2 * w2 + w1 * w3 + w0 * w4;
  const q5 = w2 * w3 + w1 * w4 + w0 * w5;
  const w6 = (q2 * w2 + q1 * w3 + q3 * w1 + (q0 * w4 + q4 * w0)) * (-1 / 30);
  const w7 = (q2 * w3 + q3 * w2 + q1 * w4 + q4 * w1 + (q0 * w5 + q5 * w0)) * (-1 / 42);
  const q6 = 0.5 * w3 * w3 + w2 * w4 + w1 * w5 + w0 * w6;
  const q7 = w3 * w4 + w2 * w5 + w1 * w6 + w0 * w7;
  const w8 = (q3 * w3 + q2 * w4 + q4 * w2 + q1 * w5 + q5 * w1 + (q0 * w6 + q6 * w0)) * (-1 / 56);
  const w9 = (q3 * w4 + q4 * w3 + q2 * w5 + q5 * w2 + q1 * w6 + q6 * w1 + (q0 * w7 + q7 * w0)) * (-1 / 72);
  const q8 = 0.5 * w4 * w4 + w3 * w5 + w2 * w6 + w1 * w7 + w0 * w8;
  const q9 = w4 * w5 + w3 * w6 + w2 * w7 + w1 * w8 + w0 * w9;
  const w10 = (q4 * w4 + q3 * w5 + q5 * w3 + q2 * w6 + q6 * w2 + q1 * w7 + q7 * w1 + (q0 * w8 + q8 * w0)) * (-1 / 90);
  const w11 =
    (q4 * w5 + q5 * w4 + q3 * w6 + q6 * w3 + q2 * w7 + q7 * w2 + q1 * w8 + q8 * w1 + (q0 * w9 + q9 * w0)) * (-1 / 110);

  // The small terms are summed apart, to lose the least to rounding.
  const lowTerms = w5 * (1 / 6) + w4 * (1 / 5) + w3 * (1 / 4) + w2 * (1 / 3) + w1 * (1 / 2);
  const highTerms = w6 * (1 / 7) + w7 * (1 / 8) + w8 * (1 / 9) + w9 * (1 / 10) + w10 * (1 / 11) + w11 * (1 / 12);
  const gain = (w6 + w7 + w8 + w9 + w10 + w11 + (w5 + w4 + w3 + w2) + w1) * (1 / h);
  motion.angle = isFlying ? motion.angle + (highTerms + lowTerms + w0) : motion.angle;
  motion.velocity = isFlying ? motion.velocity + gain : motion.velocity;
}
