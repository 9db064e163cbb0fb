// Kubernetes' gRPC probes cannot speak TLS, and the gateway and the broker have no gRPC port of their own.
import { RpcServer } from '../../cluster/rpc/server/server.js';
import { addressOf } from '../../cluster/supervisor/settings/addresses.js';
import type { DaemonDefinition } from '../../cluster/supervisor/process/run-daemon.js';

const READY_ONCE_LISTENING = { isHealthy: () => true, onChange: () => undefined };

export function withHealthPort(definition: DaemonDefinition, port: number): DaemonDefinition {
  return {
    ...definition,
    async start(settings, secrets, logger) {
      const server = new RpcServer(logger);
      await server.bind(addressOf(settings.host, port), '--health-port');
      const service = await definition.start(settings, secrets, logger);
      if (!service) return undefined;
      server.serve([], service.health ?? READY_ONCE_LISTENING);
      return {
        async stop() {
          await Promise.all([server.stop('shutting down'), service.stop()]);
        },
      };
    },
  };
}
