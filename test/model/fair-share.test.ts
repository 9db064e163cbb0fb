import { expect } from 'chai';
import { FairShare } from '../../src/cluster/common/per-caller-quota.js';
import { loweredLimits } from '../support/limits.js';

describe('a fair share', () => {
  let share, evicted;
  const lower = loweredLimits();
  beforeEach(() => {
    lower({ watchers: 6 });
    [share, evicted] = [new FairShare('watchers', () => 'no room'), []];
  });
  const claim = (caller, name = caller, weight = 1) => share.claim(caller, { weight, evict: () => evicted.push(name) });

  it('lets one caller take it all, until others come, who end up with as much', () => {
    for (let count = 0; count < 6; count++) claim('greedy', count);
    expect(() => claim('greedy')).to.throw(/^no room$/);
    for (const caller of ['second', 'second', 'third', 'third']) claim(caller);
    expect([evicted, share.used]).to.deep.equal([[5, 4, 3, 2], 6]);
    for (const caller of ['greedy', 'second', 'third']) expect(() => claim(caller)).to.throw('no room');
  });

  it('never takes from a caller so much that it has less than the newcomer', () => {
    claim('first', 'large', 5);
    expect(() => claim('second', 'second', 2)).to.throw('no room');
    expect(evicted).to.deep.equal([]);
  });

  it('takes a claim back once, however often it is given back', () => {
    const [giveBack] = [claim('one'), claim('one')];
    giveBack();
    giveBack();
    expect(share.used).to.equal(1);
  });
});
