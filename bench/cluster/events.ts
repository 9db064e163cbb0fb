import { mediansInTurn, millisecondsOf, reportTarget, rounded } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';
import { withSimulation } from './simulation.js';

const SECONDS = 10;

/** From adding them, in no order of time, until all have run. */
const microsecondsPerEvent = (cluster, count) =>
  withSimulation(cluster, scenarioOf(SCENES.apart(5)), async (call) => {
    const events = Array.from({ length: count }, (_, index) => ({
      time: SECONDS * ((index * Math.SQRT2 + 0.5) % 1),
      push: { pendulum: index % 5, angularVelocity: 1e-3 * Math.sin(index) },
    }));
    const ms = await millisecondsOf(async () => {
      await call('AddEvents', { events });
      const { eventsExecuted } = await call('AdvanceTime', { seconds: SECONDS });
      if (eventsExecuted !== count) throw new Error(`only ${eventsExecuted} of ${count} events ran`);
    });
    return (1000 * ms) / count;
  });

export async function benchEvents(cluster) {
  const [few, many] = await mediansInTurn(
    5,
    [10_000, 100_000].map((count) => () => microsecondsPerEvent(cluster, count)),
  );
  console.log(`An event costs ${rounded(few)} µs among 10000, and ${rounded(many)} µs among 100000.`);
  reportTarget('cost among 100000 over 10000', many / few, { atMost: 2 });
}
