// A shot is one odd input: `fire` resolves with `{ refusal }` if it was refused, and throws if the daemon failed at it.
import { status } from '@grpc/grpc-js';
import { clusterService, instanceService, flightService, simulationService } from '../../src/cluster/rpc/protos.js';
import { damaged, noise, requestFor } from './requests.js';

export const REFUSALS = [
  'INVALID_ARGUMENT',
  'NOT_FOUND',
  'ALREADY_EXISTS',
  'FAILED_PRECONDITION',
  'RESOURCE_EXHAUSTED',
];
/** A watch may rightly have nothing to say. */
export const QUIET_STREAM_MS = 100;
const LIBRARY_PATHS = [
  '/grpc.health.v1.Health/Check',
  '/grpc.health.v1.Health/Watch',
  '/grpc.reflection.v1.ServerReflection/ServerReflectionInfo',
  '/pendulum.v1.SimulationService/NoSuchCall',
];

const asIs = (bytes) => bytes;

/** On the wire every kind of call is a stream both ways. Resolves with its status. */
function send(channel, path, bytes, mayBeEndless, onData = asIs) {
  const call = channel.makeBidiStreamRequest(path, asIs, asIs);
  const timer = mayBeEndless ? setTimeout(() => call.cancel(), QUIET_STREAM_MS) : undefined;
  call.on('error', () => undefined).on('data', () => mayBeEndless && call.cancel());
  call.on('data', onData).end(bytes);
  return new Promise((resolve) => call.on('status', resolve)).finally(() => clearTimeout(timer));
}

function contractShots(service, channels) {
  return Object.values(service.methods).map((method) => (random) => {
    const request = requestFor(random, method.requestType.type);
    const bytes = damaged(random, Buffer.from(method.requestSerialize(request)));
    const channel = random.pick(channels);
    const mayBeEndless = method.responseStream && !method.requestStream;
    return {
      target: method.path,
      input: { request, hex: bytes.toString('hex', 0, 200) },
      async fire() {
        // Control refuses a command on the stream, which goes on.
        let refusal;
        const onData = (response) => (refusal ??= method.responseDeserialize(response).refusal);
        const { code, details } = await send(channel, method.path, bytes, mayBeEndless, onData);
        if (refusal && !REFUSALS.includes(refusal.code)) throw new Error(`${refusal.code}: ${refusal.reason}`);
        if (refusal) return { refusal: refusal.reason };
        if (REFUSALS.includes(status[code])) return { refusal: details };
        if (code === status.OK || (mayBeEndless && code === status.CANCELLED)) return {};
        throw new Error(`${status[code]}: ${details}`);
      },
    };
  });
}

/** Whatever such a call answers, it must change nothing. */
function strayShot(channels, path, bytesOf) {
  return (random) => {
    const [channel, bytes] = [random.pick(channels), bytesOf(random)];
    const fire = async () => ({ refusal: (await send(channel, path, bytes, true)).details });
    return { target: path, input: bytes.toString('hex'), fire };
  };
}

export function grpcShots(master, instances) {
  const { path, requestSerialize } = flightService.methods.Lockstep;
  // With a proper hello it would be the instance's new master, whose orders test/limits/instance.test.ts covers.
  const strangersFrame = (random) => {
    const hello = random.pick([undefined, { cluster: 'other', epoch: 2 ** 53 }, { cluster: 'pendulum', epoch: NaN }]);
    const orders = [{ simulation: 'default', generation: 1e18, ticks: 2 ** 31 - 1, updates: noise(random) }];
    return damaged(random, Buffer.from(requestSerialize({ hello, orders, forget: ['default'] })));
  };
  return [
    ...contractShots(simulationService, [master]),
    ...contractShots(clusterService, [master]),
    ...contractShots(instanceService, instances),
    strayShot(instances, path, strangersFrame),
    ...LIBRARY_PATHS.map((libraryPath) => strayShot([master, ...instances], libraryPath, noise)),
  ];
}
