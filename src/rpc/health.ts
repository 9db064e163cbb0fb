import type { Server } from '@grpc/grpc-js';
import { HealthImplementation } from 'grpc-health-check';

export const HEALTH_SERVICE_NAME = 'grpc.health.v1.Health';

export interface HealthSource {
  isHealthy(): boolean;
  onChange(listener: () => void): void;
}

/** Reports one status, for each of the services and for the server as a whole, whose name is empty. */
export function addHealth(server: Server, serviceNames: string[], source: HealthSource): void {
  const health = new HealthImplementation();
  let wasHealthy: boolean | undefined;
  const report = () => {
    const isHealthy = source.isHealthy();
    if (isHealthy === wasHealthy) return;
    wasHealthy = isHealthy;
    for (const name of ['', ...serviceNames]) health.setStatus(name, isHealthy ? 'SERVING' : 'NOT_SERVING');
  };
  report();
  source.onChange(report);
  health.addToServer(server);
}
