import { fileURLToPath } from 'node:url';
import type { MethodDefinition } from '@grpc/grpc-js';
import { loadSync, type Options } from '@grpc/proto-loader';

export type Method = MethodDefinition<object, object>;

export interface Service {
  /** With its package. */
  name: string;
  methods: Record<string, Method>;
}

const PROTO_DIRECTORY = fileURLToPath(new URL('../../proto', import.meta.url));

function loadServices(files: string[], options: Options): (name: string) => Service {
  const definitions = loadSync(files, { ...options, includeDirs: [PROTO_DIRECTORY] });
  return (name) => ({ name, methods: definitions[name] as Service['methods'] });
}

// Without `defaults`, an absent scalar stays apart from 0.
const publicService = loadServices(
  ['simulation', 'cluster', 'instance'].map((name) => `pendulum/v1/${name}_service.proto`),
  { arrays: true },
);
const internalService = loadServices(['pendulum/internal/v1/lockstep.proto'], { defaults: true });

export const simulationService = publicService('pendulum.v1.SimulationService');
export const clusterService = publicService('pendulum.v1.ClusterService');
export const instanceService = publicService('pendulum.v1.InstanceService');
export const lockstepService = internalService('pendulum.internal.v1.LockstepService');
