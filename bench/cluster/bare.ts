// The least that the libraries can do, to compare with: processes that only answer.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Client, credentials } from '@grpc/grpc-js';
import { connectAsync } from 'mqtt';

const asIs = (bytes) => bytes;
export const ECHO = {
  path: '/bench.Echo/Echo',
  requestStream: true,
  responseStream: true,
  requestSerialize: asIs,
  requestDeserialize: asIs,
  responseSerialize: asIs,
  responseDeserialize: asIs,
};

export function openStream(address, { path, requestSerialize, responseDeserialize }) {
  const client = new Client(address, credentials.createInsecure(), { 'grpc.enable_http_proxy': 0 });
  const stream = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize);
  return {
    stream,
    exchange(request) {
      stream.write(request);
      return once(stream, 'data');
    },
    close() {
      stream.on('error', () => undefined).cancel();
      client.close();
    },
  };
}

export async function bareMqttClient(url) {
  const client = await connectAsync(url);
  client.stream.setNoDelay(true);
  return client;
}

/** Gives `work` what each process says once it is ready. */
export async function withResponders(parameters, work, count = 5) {
  const children = Array.from({ length: count }, () => fork(new URL('responder.ts', import.meta.url), parameters));
  try {
    return await work((await Promise.all(children.map((child) => once(child, 'message')))).map(([said]) => said));
  } finally {
    for (const child of children) child.kill();
  }
}
