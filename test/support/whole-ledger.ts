import { expect } from 'chai';

/** Over every term that the ledger has, in joules. */
export function expectBalanced({ energy }) {
  const { kinetic, potential, spring, initial, correction, ...rest } = energy;
  const signed = Object.entries<number>(rest).map(([name, joules]) => (name.endsWith('Work') ? joules : -joules));
  expect(kinetic + potential + spring).to.be.closeTo(
    signed.reduce((sum, joules) => sum + joules, initial + correction),
    1e-10,
  );
}
