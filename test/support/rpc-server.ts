import { connectMaster } from '../../src/cluster/client/master-client.js';
import { masterServices } from '../../src/cluster/daemons/master/grpc-services.js';
import { RpcServer } from '../../src/cluster/rpc/server/server.js';

export const silentLogger = { info() {}, warn() {}, error() {} };
export const alwaysHealthy = { isHealthy: () => true, onChange() {} };

export async function startServer(implementations, { port = 0, health = alwaysHealthy } = {}) {
  const server = new RpcServer(silentLogger);
  const boundPort = await server.bind(`127.0.0.1:${port}`, 'PENDULUM_PORT');
  server.serve(implementations, health);
  return { port: boundPort, address: `127.0.0.1:${boundPort}`, stop: () => server.stop('shutting down') };
}

/** Serves any MasterApi from this process, and connects a client to it. */
export async function serveMaster(api, logger = silentLogger) {
  const server = await startServer(masterServices(api, logger));
  const client = connectMaster(server.address);
  return {
    ...server,
    client,
    async close() {
      client.close();
      await server.stop();
    },
  };
}

/** The error that the promise rejects with. */
export function rejectionOf(promise) {
  return promise.then(
    (value) => Promise.reject(new Error(`Expected a rejection, but got ${JSON.stringify(value)}`)),
    (error) => error,
  );
}
