/** The complete elliptic integral K, by the arithmetic-geometric mean. */
export function ellipticK(modulus) {
  let [a, b] = [1, Math.sqrt(1 - modulus ** 2)];
  for (let round = 0; round < 10; round++) [a, b] = [(a + b) / 2, Math.sqrt(a * b)];
  return Math.PI / (2 * a);
}

export function exactPeriodSeconds(amplitudeRad, lengthCm = 50, gravity = 9.81) {
  return 4 * ellipticK(Math.sin(amplitudeRad / 2)) * Math.sqrt(lengthCm / 100 / gravity);
}
