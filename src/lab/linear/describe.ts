// Words for the parts of a model, for its summary and its figures.
import { bodyIn, briefly, fieldIn, SI_UNITS } from './names.js';
import type { Mode } from './types.js';

export function describeMode({ kind, frequency, dampingRatio, eigenvalue }: Mode, digits = 4): string {
  const rate = Math.abs(eigenvalue.real);
  if (kind === 'rigid') return 'nothing pulls it back';
  if (kind === 'decay') return `decays, time constant ${briefly(1 / rate, 3)} s`;
  if (kind === 'growth') return `grows, time constant ${briefly(1 / rate, 3)} s`;
  return `${briefly(frequency, digits)} Hz${dampingRatio ? `, damping ratio ${briefly(dampingRatio, 2)}` : ''}`;
}

export const unitOf = (name: string): string => SI_UNITS[fieldIn(name)];

/** Such as "angle of pendulum 0". */
export function inWords(name: string): string {
  const body = bodyIn(name);
  const field = fieldIn(name).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return `${field} of ${body.startsWith('cart.') ? `“${body.slice('cart.'.length)}”` : `pendulum ${body}`}`;
}
