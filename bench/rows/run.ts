// What `pendulum run` does: the same, and it measures every pendulum's swing. A sampler holds it between advances.
import { runScenario } from '../../dist/library/index.js';
import { scenarioOf, STRIDE_TICKS } from './scenes.js';

export async function create(pendulums) {
  let [leftTicks, arrive, release, swings] = [STRIDE_TICKS];
  const arrival = () => new Promise((resolve) => (arrive = resolve));
  const ids = [];
  function onSample(sample) {
    swings = sample.pendulums;
    if ((leftTicks -= STRIDE_TICKS) > 0) return undefined;
    arrive();
    return new Promise((resolve) => (release = resolve));
  }
  function advance(ticks) {
    leftTicks = ticks;
    release();
    return arrival();
  }
  const started = arrival();
  const samplers = [{ rate: 60 / STRIDE_TICKS, pendulums: ids, onSample }];
  void runScenario({ ...scenarioOf(pendulums), maxTime: 1e9 }, { samplers });
  await started;
  return {
    advance,
    async swings() {
      for (const id of pendulums.keys()) ids.push(id);
      await advance(STRIDE_TICKS);
      return swings;
    },
  };
}
