import type { Server, ServerUnaryCall } from '@grpc/grpc-js';
import { HealthImplementation } from 'grpc-health-check';

export const HEALTH_SERVICE_NAME = 'grpc.health.v1.Health';

export interface HealthSource {
  isHealthy(): boolean;
  /** What it depends on, each reported as a service of that name. */
  parts?(): [name: string, isWell: boolean][];
  /** Whether it can do its work, if perhaps not at its best. By default, whether it is healthy. */
  isReady?(): boolean;
  onChange(listener: () => void): void;
}

type HealthHandler = (call: ServerUnaryCall<{ service?: string }, object>, respond: unknown) => void;

/** Reports one status for the services and for the server as a whole, whose name is empty, and two for probes. */
export function addHealth(server: Pick<Server, 'addService'>, serviceNames: string[], source: HealthSource): void {
  const health = new HealthImplementation();
  const reported = new Map<string, boolean>();
  const report = () => {
    const isHealthy = source.isHealthy();
    for (const [name, isWell] of [
      ...['', ...serviceNames].map((name) => [name, isHealthy] as const),
      ['liveness', true] as const,
      ['readiness', source.isReady?.() ?? isHealthy] as const,
      ...(source.parts?.() ?? []),
    ]) {
      if (reported.get(name) !== isWell) health.setStatus(name, isWell ? 'SERVING' : 'NOT_SERVING');
      reported.set(name, isWell);
    }
  };
  report();
  source.onChange(report);
  // The library keeps every name that was ever watched, and quotes it in errors. So it sees only names that we know.
  const withKnownName =
    (handler: HealthHandler): HealthHandler =>
    (call, respond) => {
      if (!reported.has(call.request.service ?? '')) call.request.service = 'unknown';
      handler(call, respond);
    };
  health.addToServer({
    addService: (service, handlers) => {
      const guarded = Object.entries(handlers).map(
        ([name, handler]) => [name, withKnownName(handler as HealthHandler)] as const,
      );
      server.addService(service, Object.fromEntries(guarded));
    },
  });
}
