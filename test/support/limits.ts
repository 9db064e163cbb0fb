import { expect } from 'chai';
import { simulationService } from '../../src/cluster/rpc/protos.js';
import { LIMITS } from '../../src/core/basics/limits.js';

export const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Call in a `describe`. Returns what lowers limits until the end of a test, so that it can reach them cheaply. */
export function loweredLimits() {
  const stated = { ...LIMITS };
  afterEach(() => void Object.assign(LIMITS, stated));
  return (limits) => void Object.assign(LIMITS, limits);
}

export const longName = (index) => '🧱'.repeat(63) + String.fromCodePoint(0x20000 + index);

/** As a stock client gets it. */
export function delivered(method, reply) {
  const { responseSerialize, responseDeserialize } = simulationService.methods[method];
  const bytes = responseSerialize(reply);
  expect(bytes.length, method).to.be.at.most(4 * 2 ** 20);
  return responseDeserialize(bytes);
}
