import { connectMaster } from '../../dist/cluster/client/master-client.js';

/** Gives `work` a durable simulation of its own, started in manual mode, and a way to call it. */
export async function withSimulation({ masterAddress }, scenario, work) {
  const master = connectMaster(masterAddress);
  const simulation = 'bench';
  const call = (method, request = {}) => master.call(method, { simulation, ...request });
  await call('CreateSimulation', { scenario });
  try {
    await call('Start', { manual: true });
    return await work(call, simulation);
  } finally {
    await call('DeleteSimulation');
    master.close();
  }
}
