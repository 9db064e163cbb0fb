import { simulationService } from '../../dist/cluster/rpc/protos.js';
import { mediansInTurn, millisecondsOf, repeated, reportTarget, rounded } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';
import { ECHO, openStream, withResponders } from './bare.js';
import { withSimulation } from './simulation.js';

/** Each step changes all five torques, so that it needs the disk, and no flight made ahead is of use. */
export const benchStep = (cluster) =>
  withResponders(['grpc'], (ports) =>
    withSimulation(cluster, scenarioOf(SCENES.apart(5)), async (_, simulation) => {
      const echoes = ports.map((port) => openStream(`127.0.0.1:${port}`, ECHO));
      const steps = openStream(cluster.masterAddress, simulationService.methods.Step);
      const bareRound = () => Promise.all(echoes.map((echo) => echo.exchange(Buffer.alloc(100))));
      const step = (index) =>
        steps.exchange({
          simulation,
          torques: [0, 1, 2, 3, 4].map((pendulum) => ({ pendulum, torque: Math.sin(index) })),
        });
      const timed = (work) => () => repeated(500, (index) => millisecondsOf(() => work(index)));
      const [bareMs, stepMs] = await mediansInTurn(10, [timed(bareRound), timed(step)]);
      for (const stream of [steps, ...echoes]) stream.close();
      console.log(`A bare round takes ${rounded(bareMs)} ms, and a durable Step ${rounded(stepMs)} ms.`);
      reportTarget('Step over a bare round', stepMs / bareMs, { atMost: 5 });
    }),
  );
