import { connectMaster } from '../../client/master-client.js';
import { instanceDaemon } from '../../supervisor/settings/local-daemons.js';
import { InstanceNode } from './core/instance-node.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { MqttBus } from '../../mqtt/mqtt-bus.js';
import { RpcServer } from '../../rpc/server/server.js';
import { brokerLogin } from '../../supervisor/settings/broker-login.js';
import type { Service } from '../../supervisor/process/run-daemon.js';
import type { Secrets } from '../../supervisor/settings/secrets.js';
import { addressOf } from '../../supervisor/settings/addresses.js';
import type { Settings } from '../../supervisor/settings/settings.js';
import { instanceGate } from './token-check.js';
import { instanceServices } from './grpc-services.js';

export async function startInstance(
  settings: Settings,
  secrets: Secrets,
  instanceId: number,
  logger: Logger,
): Promise<Service> {
  const server = new RpcServer(logger);
  const { port, portSetting } = instanceDaemon(settings, instanceId);
  await server.bind(addressOf(settings.host, port), portSetting, secrets.identity);

  const cluster = settings.name;
  const login = brokerLogin(settings, secrets);
  const bus = new MqttBus({ url: settings.mqttUrl, login, cluster, role: `instance-${instanceId}`, logger });
  const node = new InstanceNode({ cluster, instanceId, pid: process.pid, bus, logger });
  const master = connectMaster(settings.masterAddress, secrets);
  const health = {
    isHealthy: () => node.isBrokerConnected,
    onChange: (listener: () => void) => node.onHealthChange(listener),
  };
  const gate = instanceGate(secrets.token, cluster, instanceId);
  server.serve(instanceServices({ instanceId, node, master, logger }), health, gate);

  return {
    health,
    async stop() {
      const serverStopped = server.stop(`instance ${instanceId} is shutting down`);
      master.close();
      await Promise.all([serverStopped, bus.close()]);
    },
  };
}
