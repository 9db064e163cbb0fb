import { LuDecomposition, Matrix } from 'ml-matrix';
import type { Complex, LinearModel } from '../types.js';
import { withImaginaryDiagonal } from './poles.js';

/** The phase at an undamped resonance could jump either way. A trace of damping makes it go as a real machine's does. */
const LEAST_DAMPING_RATIO = 1e-7;

/** Gives C·(sI − A)⁻¹·B of one input, by output. For a sampled model, z takes the place of s. */
export function responseTo(input: number, { A, B, C, samplePeriod }: LinearModel): (hertz: number) => Complex[] {
  const reached = new Set(B.flatMap((row, at) => (row[input] === 0 ? [] : at)));
  for (const column of reached) A.forEach((row, at) => row[column] !== 0 && reached.add(at));
  const places = [...reached];
  if (places.length === 0) return () => C.map(() => ({ real: 0, imaginary: 0 }));
  const a = new Matrix(A).selection(places, places);
  const b = Matrix.columnVector([...places.map((at) => B[at][input]), ...places.map(() => 0)]);
  return (hertz) => {
    const speed = 2 * Math.PI * hertz;
    const growth = LEAST_DAMPING_RATIO * speed;
    const [real, imaginary] =
      samplePeriod === undefined
        ? [growth, speed]
        : [Math.cos, Math.sin].map((wave) => Math.exp(growth * samplePeriod) * wave(speed * samplePeriod));
    const whole = withImaginaryDiagonal(Matrix.eye(a.rows, a.rows, real).sub(a), imaginary);
    const states = new LuDecomposition(whole).solve(b).to1DArray();
    const read = (row: number[], first: number) =>
      places.reduce((sum, at, place) => sum + row[at] * states[first + place], 0);
    return C.map((row) => ({ real: read(row, 0), imaginary: read(row, a.rows) }));
  };
}
