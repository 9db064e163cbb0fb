import { fileURLToPath } from 'node:url';
import type { MethodDefinition } from '@grpc/grpc-js';
import { loadSync, type Options, type PackageDefinition, type ServiceDefinition } from '@grpc/proto-loader';
import { withoutEmptyLists } from './empty-lists.js';
import { fittingEncoder } from './server/reply-size.js';
import { carefulDecoder, type Descriptor } from './server/request-size.js';

export type Method = MethodDefinition<object, object>;

export interface Service {
  /** With its package. */
  name: string;
  methods: Record<string, Method>;
}

const PROTO_DIRECTORY = fileURLToPath(new URL('../../../proto', import.meta.url));

function load(files: string[], options: Options): PackageDefinition {
  return loadSync(files, { ...options, includeDirs: [PROTO_DIRECTORY] });
}

// Without `defaults`, an absent scalar stays apart from 0.
export const publicDefinitions = load(
  ['simulation', 'cluster', 'instance'].map((name) => `pendulum/v1/${name}_service.proto`),
  { arrays: true },
);
const internalDefinitions = load(['pendulum/internal/v1/lockstep.proto'], { defaults: true });

function publicService(name: string): Service {
  const methods = Object.entries(publicDefinitions[name] as ServiceDefinition).map(
    ([methodName, method]): [string, Method] => {
      const requestType = method.requestType.type as Descriptor;
      return [
        methodName,
        {
          ...method,
          requestDeserialize: carefulDecoder(publicDefinitions, requestType, method.requestDeserialize),
          responseDeserialize: (bytes) => withoutEmptyLists(method.responseDeserialize(bytes)),
          responseSerialize: fittingEncoder(method.responseSerialize),
        },
      ];
    },
  );
  return { name, methods: Object.fromEntries(methods) };
}

const internalService = (name: string): Service => ({ name, methods: internalDefinitions[name] as Service['methods'] });

export const simulationService = publicService('pendulum.v1.SimulationService');
export const clusterService = publicService('pendulum.v1.ClusterService');
export const instanceService = publicService('pendulum.v1.InstanceService');
export const flightService = internalService('pendulum.internal.v1.LockstepService');

export const masterMethods = { ...simulationService.methods, ...clusterService.methods };
