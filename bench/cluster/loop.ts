// A real-time loop on loopback. LOOP_SECONDS shortens the run at 200 Hz, and those of the search in proportion.
import { setTimeout as sleep } from 'node:timers/promises';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { systemClock } from '../../dist/cluster/rpc/system-clock.js';
import { reportTarget, rounded } from '../figures.js';
import { bareMqttClient, ECHO, openStream, withResponders } from './bare.js';

const SECONDS = Number(process.env.LOOP_SECONDS ?? 60);
const TARGET_RATE = 200;
const RATES = [50, 100, TARGET_RATE, 500, 1_000, 2_000, 5_000, 10_000];
const MOST_BAD_PERCENT = 0.1;
const simulation = 'bench';

const commandFor = ({ sample, pendulums: [{ angle, angularVelocity }] }) => ({
  sample,
  torques: [{ pendulum: 0, torque: Math.sin(sample / 100) - 2 * angle - 0.3 * angularVelocity }],
});

/** Each starts a controller, and resolves to what ends it. */
const CONTROLLERS = {
  async gRPC(_, master) {
    const stream = await master.control({ simulation });
    void (async () => {
      for await (const response of stream) if (!response.refusal) stream.send(commandFor(response));
    })();
    return () => stream.close();
  },
  async MQTT({ mqttUrl }) {
    const [client, prefix] = [await bareMqttClient(mqttUrl), `pendulum/sim/${simulation}`];
    client.on('message', (_, text) =>
      client.publish(`${prefix}/command`, JSON.stringify(commandFor(JSON.parse(text)))),
    );
    await client.subscribeAsync(`${prefix}/sample`);
    return () => client.endAsync();
  },
};

async function productRun(cluster, way, rate, seconds) {
  const master = connectMaster(cluster.masterAddress);
  const call = (method, request = {}) => master.call(method, { simulation, ...request });
  const pendulums = [{ angle: 0.5, actuator: { limit: 2, timeout: 0.1 }, sensor: { noise: 0.001 } }];
  await call('CreateSimulation', {
    scenario: { maxTime: seconds, control: { rate, mqtt: way === 'MQTT' }, pendulums },
  });
  const end = await CONTROLLERS[way](cluster, master);
  await call('Start');
  await sleep(1000 * seconds);
  while (!(await call('GetState')).state.isFinished) await sleep(200);
  const stats = await call('GetLoopStats');
  await end();
  await call('DeleteSimulation');
  master.close();
  return { ...stats, badPercent: (100 * (stats.missedSamples + stats.lateSamples)) / stats.samples };
}

/** Each resolves to a way to send a text to another process, which `onEcho` gets back, and to what ends that. */
const ECHOES = {
  gRPC(_, port, onEcho) {
    const echo = openStream(`127.0.0.1:${port}`, ECHO);
    echo.stream.on('data', onEcho);
    return { send: (text) => echo.stream.write(Buffer.from(text)), end: echo.close };
  },
  async MQTT({ mqttUrl }, _, onEcho) {
    const client = await bareMqttClient(mqttUrl);
    await client.on('message', (_topic, text) => onEcho(text)).subscribeAsync('bare/ack');
    return { send: (text) => client.publish('bare/stop', text), end: () => client.endAsync() };
  },
};

/** The master's own timer, and nothing else: a sample is bad unless its echo is back when the next is sent. */
const bareRun = (cluster, way, rate, seconds) =>
  withResponders(
    [way.toLowerCase(), cluster.mqttUrl],
    async ([port]) => {
      const periodMs = 1000 / rate;
      let [sentCount, goodCount, isSentInTime] = [0, 0, true];
      const echo = await ECHOES[way](cluster, port, (text) => {
        if (Number(text) === sentCount && isSentInTime) goodCount++;
      });
      echo.send('-1');
      await sleep(200);
      for (const startMs = performance.now(); sentCount < rate * seconds;) {
        const dueAtMs = startMs + sentCount * periodMs;
        await new Promise((wake) => systemClock.after(dueAtMs - performance.now(), wake, true));
        isSentInTime = performance.now() - dueAtMs <= periodMs;
        echo.send(String(++sentCount).padEnd(100));
      }
      await sleep(periodMs);
      await echo.end();
      return { badPercent: 100 * (1 - goodCount / sentCount) };
    },
    1,
  );

/** Upward from the target while that holds, and otherwise downward. */
async function highestRate(run, holdsAtTarget) {
  const holds = async (rate) => {
    const { badPercent } = await run(rate, SECONDS / 6);
    console.log(`  ${rate} Hz: ${rounded(badPercent)}%`);
    return badPercent < MOST_BAD_PERCENT;
  };
  if (!holdsAtTarget) {
    for (const rate of RATES.filter((each) => each < TARGET_RATE).reverse()) if (await holds(rate)) return rate;
    return 0;
  }
  let highest = TARGET_RATE;
  for (const rate of RATES.filter((each) => each > TARGET_RATE)) {
    if (!(await holds(rate))) break;
    highest = rate;
  }
  return highest;
}

export async function benchLoop(cluster) {
  for (const way of Object.keys(CONTROLLERS)) {
    const [product, bare] = [productRun, bareRun].map((run) => (rate, seconds) => run(cluster, way, rate, seconds));
    // So that compiling is not timed.
    await product(1_000, 2);
    const { samples, missedSamples, lateSamples, badPercent, ...stats } = await product(TARGET_RATE, SECONDS);
    console.log(`${way}: of ${samples} samples, ${missedSamples} were missed and ${lateSamples} late.`);
    for (const name of ['sampleDelay', 'responseDelay', 'commandDelay']) {
      const [medianMs, p99Ms, worstMs] = ['medianMs', 'p99Ms', 'worstMs'].map((field) => rounded(stats[name][field]));
      console.log(`  ${name}: median ${medianMs} ms, p99 ${p99Ms} ms, worst ${worstMs} ms`);
    }
    reportTarget(`${way} at ${TARGET_RATE} Hz, % missed or late`, badPercent, { atMost: MOST_BAD_PERCENT });
    console.log(`The highest rate that holds: ${await highestRate(product, badPercent < MOST_BAD_PERCENT)} Hz.`);
    const barePercent = (await bare(TARGET_RATE, SECONDS)).badPercent;
    console.log(`A bare timer and echo over ${way} lose ${rounded(barePercent)}% at ${TARGET_RATE} Hz.`);
    console.log(`Their highest rate that holds: ${await highestRate(bare, barePercent < MOST_BAD_PERCENT)} Hz.`);
  }
}
