import { expect } from 'chai';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { waitFor } from '../support/wait.js';

describe('the system clock', () => {
  it('never ends an exact wait early, and lets one be cancelled', async () => {
    const [startMs, ends] = [performance.now(), []];
    for (const delayMs of [0.3, 1.7, 4.2])
      systemClock.after(delayMs, () => ends.push(performance.now() - startMs >= delayMs), true);
    for (const delayMs of [0.2, 3]) systemClock.after(delayMs, () => ends.push('cancelled'), true)();
    await waitFor(() => ends.length >= 3, 'the tasks');
    expect(ends).to.deep.equal([true, true, true]);
  });

  it('runs all the tasks that are due between two turns of one that books itself again', async () => {
    const done = [];
    for (let index = 0; index < 5; index++) systemClock.after(1, () => done.push('due'));
    const busy = () => {
      done.push('busy');
      if (done.filter((name) => name === 'due').length < 5) systemClock.after(0, busy);
    };
    systemClock.after(0, busy);
    // So that all five fall due at one look at the timers.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    await waitFor(() => done.filter((name) => name === 'due').length === 5, 'the tasks');
    expect(done.slice(done.indexOf('due'), done.lastIndexOf('due'))).not.to.include('busy');
  });

  it('turns the event loop between tasks that fall due together, and lets one cancel the next', async () => {
    const done = [];
    const first = () => {
      done.push('first');
      cancel();
      setImmediate(() => done.push('turn'));
    };
    systemClock.after(1, first);
    const cancel = systemClock.after(1, () => done.push('cancelled'));
    for (const name of ['second', 'third']) systemClock.after(1, () => done.push(name));
    await waitFor(() => done.length >= 4, 'the tasks');
    expect(done.filter((name) => name !== 'turn')).to.deep.equal(['first', 'second', 'third']);
    expect(done.at(-1)).to.equal('third');
  });
});
