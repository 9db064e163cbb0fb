import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import mqtt from 'mqtt';
import { connectMaster } from '../../dist/cluster/client/master-client.js';
import { median, mediansInTurn, millisecondsOf, quantile, reportTarget, rounded } from '../figures.js';
import { scenarioOf, SCENES } from '../rows/scenes.js';

const PRESS_EVERY_MS = 40;
const PREFIX = 'pendulum/sim/stopped/collision';
const RELEASE = 'pendulum/sim/stopped/emergency/release';

/** Resolves to the ms from each emergency stop's publication to the arrival of the master's numbered one. */
async function pressUntil(isOver, mqttUrl) {
  const button = await mqtt.connectAsync(mqttUrl);
  button.stream.setNoDelay(true);
  await button.subscribeAsync(`${PREFIX}/+`, { qos: 1 });
  const seenIds = new Set();
  const relayOf = (type) =>
    new Promise((resolve) => {
      const hear = (topic, payload) => {
        const { stopId } = JSON.parse(payload);
        if (topic !== `${PREFIX}/${type}` || !stopId || seenIds.has(type + stopId)) return;
        seenIds.add(type + stopId);
        button.off('message', hear);
        resolve(stopId);
      };
      button.on('message', hear).publish(`${PREFIX}/${type}`, '{}', { qos: 1 });
    });
  const delaysMs = [];
  while (!isOver()) {
    let stopId;
    delaysMs.push(await millisecondsOf(async () => (stopId = await relayOf('stop'))));
    await button.publishAsync(RELEASE, JSON.stringify({ stopId }), { qos: 1 });
    await relayOf('restart');
    await delay(PRESS_EVERY_MS);
  }
  await button.endAsync();
  return delaysMs;
}

/** One simulation is stopped again and again, and another runs in real time, beside the most that the limits allow. */
export async function benchIsolation({ masterAddress, mqttUrl }) {
  const master = connectMaster(masterAddress);
  for (const simulation of ['stopped', 'paced']) {
    await master.call('CreateSimulation', { simulation, scenario: scenarioOf(SCENES.row(5)) });
    await master.call('Start', { simulation });
  }
  const behindMs = async () => {
    const looks = [];
    for (let count = 0; count < 9; count++) {
      const { state } = await master.call('GetState', { simulation: 'paced' });
      looks.push(performance.now() - 1000 * state.time);
      await delay(20);
    }
    return median(looks);
  };
  // On a thread of its own, since encoding such requests would hold up the button.
  const heavy = new Worker(new URL('heavy-client.js', import.meta.url), { workerData: { masterAddress } });
  const allDelaysMs = [];
  const beforeMs = await behindMs();
  for (const work of ['load', 'validate', 'advance', 'rewind', 'export', 'delete']) {
    let isOver = false;
    heavy.postMessage(work);
    const done = millisecondsOf(() => once(heavy, 'message')).finally(() => (isOver = true));
    const [delaysMs, workMs] = await Promise.all([pressUntil(() => isOver, mqttUrl), done]);
    const worst = rounded(Math.max(...delaysMs));
    console.log(`${work}: ${rounded(workMs / 1000)} s; ${delaysMs.length} stops, the slowest in ${worst} ms`);
    allDelaysMs.push(...delaysMs);
  }
  await heavy.terminate();
  await delay(500);
  reportTarget("a stop's relay in ms, p99", quantile(allDelaysMs, 0.99), { atMost: 50 });
  reportTarget('real time lost in ms, to within a tick', (await behindMs()) - beforeMs, { atMost: 1000 / 60 });
  for (const simulation of ['stopped', 'paced']) await master.call('DeleteSimulation', { simulation });
  master.close();
}

const BOX = [
  [-2, -2],
  [2, -2],
  [2, 2],
  [-2, 2],
].map(([x, y]) => ({ x, y }));
const HEAVY_SCENES = {
  'a row of 10,000 discs': SCENES.row(10_000),
  // Nearly all of its work is contacts, which leaves the instances little to do.
  'a row of 1,000 boxes': SCENES.row(1_000).map((pendulum) => ({ ...pendulum, vertices: BOX, radius: 0 })),
};

/** Flat out: two simulations one after the other, and the same two at once. */
export async function benchParallel({ masterAddress }) {
  const master = connectMaster(masterAddress);
  const names = ['first', 'second'];
  for (const [scene, pendulums] of Object.entries(HEAVY_SCENES)) {
    for (const simulation of names) {
      await master.call('CreateSimulation', { simulation, scenario: scenarioOf(pendulums) });
      await master.call('Start', { simulation, manual: true });
    }
    const advance = (simulation) => master.call('AdvanceTime', { simulation, seconds: 2, filter: { limit: 0 } });
    const [inTurnMs, atOnceMs] = await mediansInTurn(5, [
      () => millisecondsOf(() => advance(names[0]).then(() => advance(names[1]))),
      () => millisecondsOf(() => Promise.all(names.map(advance))),
    ]);
    for (const simulation of names) await master.call('DeleteSimulation', { simulation });
    console.log(
      `For ${scene}, one after the other takes ${rounded(inTurnMs)} ms, and both at once ${rounded(atOnceMs)} ms.`,
    );
    reportTarget('two at once, over one after the other', inTurnMs / atOnceMs, { atLeast: 1.5 });
  }
  master.close();
}
