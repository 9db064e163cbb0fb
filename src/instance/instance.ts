import { connectMaster } from '../client/master-client.js';
import { InstanceNode } from '../coordinator/instance-node.js';
import type { Logger } from '../coordinator/ports.js';
import { MqttBus } from '../mqtt/mqtt-bus.js';
import { RpcServer } from '../rpc/server.js';
import { addressOf, type Settings } from '../supervisor/settings.js';
import { instanceServices } from './services.js';

export async function startInstance(
  settings: Settings,
  instanceId: number,
  logger: Logger,
): Promise<{ stop(): Promise<void> }> {
  const server = new RpcServer(logger);
  const { port } = settings.instances[instanceId];
  await server.bind(addressOf(settings.host, port), 'PENDULUM_INSTANCE_PORT (or PENDULUM_INSTANCES)');

  const cluster = settings.name;
  const bus = new MqttBus({ url: settings.mqttUrl, cluster, role: `instance-${instanceId}`, logger });
  const node = new InstanceNode({ cluster, instanceId, pid: process.pid, bus, logger });
  const master = connectMaster(settings.masterAddress);
  server.serve(instanceServices({ instanceId, node, master, logger }), {
    isHealthy: () => node.isBrokerConnected,
    onChange: (listener) => node.onHealthChange(listener),
  });

  return {
    async stop() {
      const serverStopped = server.stop(`instance ${instanceId} is shutting down`);
      master.close();
      await Promise.all([serverStopped, bus.close()]);
    },
  };
}
