import { connectMaster } from '../../src/cluster/client/master-client.js';
import { projectRoot, startCluster } from './cluster.js';
import { runLoadedCli } from './loaded-cli.js';

let started;

/** A real cluster with a client for its master. Always `stop()` it. */
export async function startClusterWithClient(overrides = {}) {
  const cluster = await startCluster(overrides);
  const master = connectMaster(cluster.masterAddress);
  return {
    ...cluster,
    master,
    async stop() {
      master.close();
      await cluster.stop();
    },
  };
}

/** One cluster of five instances for all the tests that leave it healthy, since starting one takes seconds. */
export function sharedCluster() {
  return (started ??= startClusterWithClient().then((cluster) => ({
    ...cluster,
    pendulum: (...words) => runLoadedCli(words, { env: cluster.env, cwd: projectRoot }),
  })));
}

// In a worker, this hook would run after the first file. There the cluster serves every file, and ends with the worker.
if (process.env.MOCHA_WORKER_ID === undefined) {
  after('stop the shared cluster', async () => {
    await (await started)?.stop();
  });
}
