// The least that a simulation can do: semi-implicit Euler on typed arrays, with no contacts.
export function create(pendulums) {
  const angles = Float64Array.from(pendulums, ({ angle }) => angle);
  const velocities = Float64Array.from(pendulums, ({ angularVelocity }) => angularVelocity);
  const stiffnesses = Float64Array.from(pendulums, ({ length }) => 981 / length);
  function tick() {
    for (let index = 0; index < angles.length; index++) {
      velocities[index] -= stiffnesses[index] * Math.sin(angles[index]) * (1 / 60);
      angles[index] += velocities[index] * (1 / 60);
    }
  }
  return {
    advance(ticks) {
      for (let done = 0; done < ticks; done++) tick();
    },
    swings: () => Array.from(angles, (angle, index) => ({ angle, angularVelocity: velocities[index] })),
  };
}
