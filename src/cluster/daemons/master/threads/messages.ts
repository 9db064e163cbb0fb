// Method calls as messages between threads.
import type { MessagePort, Worker } from 'node:worker_threads';
import { invoke } from '../../../coordinator/worker-messages.js';

/** From this size on, an array is handed over and not copied. It is then in no pool of Node's. */
const LEAST_HANDED_OVER_BYTES = 2 ** 16;

/** By way of the package's root, so that it is found from src/ as from dist/. */
export const threadScript = (name: string): URL =>
  new URL(`../../../../../dist/cluster/daemons/master/threads/${name}.js`, import.meta.url);

export function sender(port: MessagePort | Worker): (method: string, parameters: unknown[]) => void {
  return (method, parameters) => {
    const handedOver: ArrayBuffer[] = [];
    port.postMessage([method, parameters.map((parameter) => prepared(parameter, handedOver))], handedOver);
  };
}

export function receive(port: MessagePort | Worker, target: object): void {
  port.on('message', ([method, parameters]: [never, unknown[]]) => invoke(target, method, parameters));
}

/** Looks at the parameter and its own fields or items. A view would take all that it is a view of along, so a small one is copied out. */
function prepared(parameter: unknown, handedOver: ArrayBuffer[]): unknown {
  const preparedArray = (array: Uint8Array | Float64Array) => {
    const { buffer, byteLength } = array;
    if (byteLength >= LEAST_HANDED_OVER_BYTES && 2 * byteLength > buffer.byteLength)
      handedOver.push(buffer as ArrayBuffer);
    else if (byteLength < buffer.byteLength)
      return array instanceof Float64Array ? array.slice() : new Uint8Array(array);
    return array;
  };
  if (isArray(parameter)) return preparedArray(parameter);
  if (Array.isArray(parameter)) return parameter.map((item: unknown) => (isArray(item) ? preparedArray(item) : item));
  if (typeof parameter !== 'object' || parameter === null) return parameter;
  const arrays = Object.entries(parameter).filter((entry): entry is [string, Uint8Array] => isArray(entry[1]));
  if (arrays.length === 0) return parameter;
  return { ...parameter, ...Object.fromEntries(arrays.map(([key, array]) => [key, preparedArray(array)])) };
}

const isArray = (value: unknown): value is Uint8Array | Float64Array =>
  value instanceof Uint8Array || value instanceof Float64Array;
