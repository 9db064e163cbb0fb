import { mediansInTurn, millisecondsOf, repeated, reportTarget, rounded } from '../figures.js';
import { SCENES } from '../rows/scenes.js';
import { bareMqttClient, withResponders } from './bare.js';
import { withSimulation } from './simulation.js';

const STOPS_A_ROUND = 200;
const scenario = { maxTime: 0, onCollision: 'stop-and-resume', pendulums: SCENES.row(5) };

/** Both exchanges go through the cluster's broker. */
export const benchAcks = (cluster) =>
  withResponders(['mqtt', cluster.mqttUrl], () =>
    withSimulation(cluster, scenario, async (call) => {
      const client = await bareMqttClient(cluster.mqttUrl);
      await client.subscribeAsync('bare/ack');
      const bareExchange = () =>
        new Promise((resolve) => {
          let ackCount = 0;
          client.removeAllListeners('message').on('message', () => ++ackCount === 5 && resolve(undefined));
          client.publish('bare/stop', JSON.stringify({ type: 'stop', timestamp: Date.now() }), { qos: 1 });
        });
      const stop = async () => {
        const { state } = await call('AdvanceTime', { seconds: 100, untilCollision: true });
        return [state.lastStop.stopId, Math.max(...state.lastStop.acks.map(({ stoppedMs }) => stoppedMs))];
      };
      const [bareMs, stopMs] = await mediansInTurn(10, [
        () => repeated(STOPS_A_ROUND, () => millisecondsOf(bareExchange)),
        // A collision of a pair that has just touched makes no new stop.
        async () => [...new Map(await repeated(STOPS_A_ROUND, stop)).values()],
      ]);
      await client.endAsync();
      console.log(`Bare clients take ${rounded(bareMs)} ms, and the interlock ${rounded(stopMs)} ms.`);
      reportTarget('stop to all acks, over bare clients', stopMs / bareMs, { atMost: 2 });
    }),
  );
