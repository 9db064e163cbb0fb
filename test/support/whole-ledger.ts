import { expect } from 'chai';
import { unaccountedJoulesOf } from '../../src/core/model/energy-terms.js';

/** Over every term that the ledger has, in joules. */
export function expectBalanced({ energy }) {
  expect(unaccountedJoulesOf(energy)).to.be.closeTo(0, 1e-10);
}
