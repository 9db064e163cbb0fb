import type { MasterApi, RequestOf } from '../../coordinator/api-types.js';
import type { InstanceNode } from './core/instance-node.js';
import type { Logger } from '../../coordinator/io-interfaces.js';
import { badInput } from '../../../core/basics/errors.js';
import { pingPong, unary } from '../../rpc/server/handlers.js';
import { flightMethod } from '../../rpc/flight-codec.js';
import { instanceService, flightService } from '../../rpc/protos.js';
import { forSameRelease } from '../../rpc/same-release-check.js';
import type { Implementation } from '../../rpc/server/server.js';

export interface InstanceParts {
  instanceId: number;
  node: InstanceNode;
  master: MasterApi;
  logger: Logger;
}

interface ConfigureRequest {
  simulation?: string;
  pendulum?: Partial<RequestOf<'ConfigurePendulum'>['pendulum']>;
}

interface GetStateRequest {
  simulation?: string;
  fromId?: number;
}

export function instanceServices({ instanceId, node, master, logger }: InstanceParts): Implementation[] {
  const passOn = <M extends 'Start' | 'Stop' | 'Reset'>(method: M) =>
    unary(logger, (request: RequestOf<M>, signal) => master.call(method, request, signal));

  const configure = ({ simulation, pendulum }: ConfigureRequest, signal: AbortSignal) => {
    if (pendulum?.id !== undefined && pendulum.id !== instanceId) {
      throw badInput(`pendulum.id is ${pendulum.id}; on this instance it must be ${instanceId} or left out`);
    }
    return master.call('ConfigurePendulum', { simulation, pendulum: { ...pendulum, id: instanceId } }, signal);
  };

  return [
    {
      service: { name: flightService.name, methods: { Lockstep: flightMethod } },
      handlers: { Lockstep: forSameRelease(pingPong(logger, () => node.connect())) },
    },
    {
      service: instanceService,
      handlers: {
        GetState: unary(logger, ({ simulation, fromId }: GetStateRequest) => ({
          state: node.state(simulation, fromId),
        })),
        Configure: unary(logger, configure),
        Start: passOn('Start'),
        Stop: passOn('Stop'),
        Reset: passOn('Reset'),
      },
    },
  ];
}
