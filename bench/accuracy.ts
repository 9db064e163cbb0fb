// The worst error in each family of reference cases, and the energy that an elastic cradle keeps.
import { bounce, cradle, energyOf } from '../test/support/contact-scenes.js';
import { referenceCases, runInProcess } from '../test/support/reference.js';

const worstOf = {};
for (const { name, scenario, expect: expected } of referenceCases) {
  const result = await runInProcess(scenario);
  const errors = [
    ...(expected.collisions ?? []).map(({ time }, index) => result.collisions[index].time - time),
    ...expected.pendulums.flatMap(({ id, angle, angularVelocity }) => {
      const actual = result.pendulums.find((pendulum) => pendulum.id === id);
      return [actual.angle - angle, actual.angularVelocity - angularVelocity];
    }),
  ];
  const [family] = name.split('-');
  worstOf[family] = Math.max(worstOf[family] ?? 0, ...errors.map(Math.abs));
}
for (const [family, worst] of Object.entries(worstOf)) console.log(`${family} cases: ${worst.toExponential(1)}`);

for (const gapCm of [0, 0.001]) {
  const state = bounce({ pendulums: cradle(5, gapCm) })
    .to(600)
    .state();
  const drift = energyOf(state) / state.energy.initial - 1;
  console.log(`cradle with gaps of ${gapCm} cm, relative change of energy in 600 s: ${drift.toExponential(1)}`);
}
