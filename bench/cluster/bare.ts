// The least that the libraries can do, to compare with: five processes that only answer.
import { fork } from 'node:child_process';
import { once } from 'node:events';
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

export async function bareMqttClient(url) {
  const client = await connectAsync(url);
  client.stream.setNoDelay(true);
  return client;
}

/** Gives `work` what each process says once it is ready. */
export async function withResponders(parameters, work) {
  const children = Array.from({ length: 5 }, () => fork(new URL('responder.ts', import.meta.url), parameters));
  try {
    return await work((await Promise.all(children.map((child) => once(child, 'message')))).map(([said]) => said));
  } finally {
    for (const child of children) child.kill();
  }
}
