// One piece of θ″ = −stiffness·sin θ − damping·θ′ + drive, by its Taylor series of order 12.
//
// Over a piece of length h, with u = t/h, write dθ/du = Σ dₙuⁿ⁻¹, sin θ = Σ sₙuⁿ and cos θ = Σ cₙuⁿ. Since
// (sin θ)′ = θ′·cos θ and (cos θ)′ = −θ′·sin θ, each coefficient follows from those before it:
//   n·sₙ = Σⱼ dⱼ·cₙ₋ⱼ      n·cₙ = −Σⱼ dⱼ·sₙ₋ⱼ      (n + 1)·dₙ₊₂ = −stiffness·h²·sₙ − damping·h·dₙ₊₁
// Each sum takes its newest terms last, so that the processor can work on several orders at once.
'use lanes';
import { motion } from './motion.js';

// Four-point Gauss–Legendre quadrature on [0, 1].
const NODES: f64[] = [0.06943184420297371, 0.33000947820757187, 0.6699905217924281, 0.9305681557970262];
const WEIGHTS: f64[] = [0.17392742256872692, 0.32607257743127305, 0.32607257743127305, 0.17392742256872692];

/** @noinline */
export function dampedPiece(stiffness: number, damping: number, drive: number, h: number, isFlying: boolean): void {
  const k = stiffness * h * h;
  const b = damping * h;
  const s0 = motion.sin;
  const c0 = motion.cos;
  const d1 = motion.velocity * h;
  const d2 = (drive - stiffness * s0) * h * h - b * d1;
  const s1 = d1 * c0;
  const c1 = -d1 * s0;
  const d3 = (k * s1 + b * d2) * (-1 / 2);
  const s2 = (d2 * c0 + d1 * c1) * (1 / 2);
  const c2 = (d2 * s0 + d1 * s1) * (-1 / 2);
  const d4 = (k * s2 + b * d3) * (-1 / 3);
  const s3 = (d2 * c1 + (d3 * c0 + d1 * c2)) * (1 / 3);
  const c3 = (d2 * s1 + (d3 * s0 + d1 * s2)) * (-1 / 3);
  const d5 = (k * s3 + b * d4) * (-1 / 4);
  const s4 = (d3 * c1 + d2 * c2 + (d4 * c0 + d1 * c3)) * (1 / 4);
  const c4 = (d3 * s1 + d2 * s2 + (d4 * s0 + d1 * s3)) * (-1 / 4);
  const d6 = (k * s4 + b * d5) * (-1 / 5);
  const s5 = (d4 * c1 + d3 * c2 + d2 * c3 + (d5 * c0 + d1 * c4)) * (1 / 5);
  const c5 = (d4 * s1 + d3 * s2 + d2 * s3 + (d5 * s0 + d1 * s4)) * (-1 / 5);
  const d7 = (k * s5 + b * d6) * (-1 / 6);
  const s6 = (d5 * c1 + d4 * c2 + d3 * c3 + d2 * c4 + (d6 * c0 + d1 * c5)) * (1 / 6);
  const c6 = (d5 * s1 + d4 * s2 + d3 * s3 + d2 * s4 + (d6 * s0 + d1 * s5)) * (-1 / 6);
  const d8 = (k * s6 + b * d7) * (-1 / 7);
  const s7 = (d6 * c1 + d5 * c2 + d4 * c3 + d3 * c4 + d2 * c5 + (d7 * c0 + d1 * c6)) * (1 / 7);
  const c7 = (d6 * s1 + d5 * s2 + d4 * s3 + d3 * s4 + d2 * s5 + (d7 * s0 + d1 * s6)) * (-1 / 7);
  const d9 = (k * s7 + b * d8) * (-1 / 8);
  const s8 = (d7 * c1 + d6 * c2 + d5 * c3 + d4 * c4 + d3 * c5 + d2 * c6 + (d8 * c0 + d1 * c7)) * (1 / 8);
  const c8 = (d7 * s1 + d6 * s2 + d5 * s3 + d4 * s4 + d3 * s5 + d2 * s6 + (d8 * s0 + d1 * s7)) * (-1 / 8);
  const d10 = (k * s8 + b * d9) * (-1 / 9);
  const s9 = (d8 * c1 + d7 * c2 + d6 * c3 + d5 * c4 + d4 * c5 + d3 * c6 + d2 * c7 + (d9 * c0 + d1 * c8)) * (1 / 9);
  const c9 = (d8 * s1 + d7 * s2 + d6 * s3 + d5 * s4 + d4 * s5 + d3 * s6 + d2 * s7 + (d9 * s0 + d1 * s8)) * (-1 / 9);
  const d11 = (k * s9 + b * d10) * (-1 / 10);
  const s10 =
    (d9 * c1 + d8 * c2 + d7 * c3 + d6 * c4 + d5 * c5 + d4 * c6 + d3 * c7 + d2 * c8 + (d10 * c0 + d1 * c9)) * (1 / 10);
  const d12 = (k * s10 + b * d11) * (-1 / 11);

  // The small terms are summed apart, to lose the least to rounding.
  const highTerms = d7 * (1 / 7) + d8 * (1 / 8) + d9 * (1 / 9) + d10 * (1 / 10) + d11 * (1 / 11) + d12 * (1 / 12);
  const turn = highTerms + (d6 * (1 / 6) + d5 * (1 / 5) + d4 * (1 / 4) + d3 * (1 / 3) + d2 * (1 / 2)) + d1;
  const gain = (d7 + d8 + d9 + d10 + d11 + d12 + (d6 + d5 + d4 + d3) + d2) * (1 / h);
  motion.angle = isFlying ? motion.angle + turn : motion.angle;
  motion.velocity = isFlying ? motion.velocity + gain : motion.velocity;

  const isDamped = isFlying && damping !== 0;
  if (!isDamped) return;
  let squares = motion.squares;
  for (let node = 0; node < NODES.length; node++) {
    const u = NODES[node];
    const tail = d7 + u * (d8 + u * (d9 + u * (d10 + u * (d11 + u * d12))));
    const slope = d1 + u * (d2 + u * (d3 + u * (d4 + u * (d5 + u * (d6 + u * tail)))));
    squares = squares + (WEIGHTS[node] * slope * slope) / h;
  }
  motion.squares = isDamped ? squares : motion.squares;
}
