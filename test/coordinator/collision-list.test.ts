import { expect } from 'chai';
import { cradle, wall } from '../support/contact-scenes.js';
import { virtualCluster } from '../support/virtual-cluster.js';

describe('ListCollisions', () => {
  let cluster;
  let all;
  const list = (request = {}) => cluster.call('ListCollisions', request);
  const numbersOf = (collisions) => collisions.map(({ number }) => number);
  const listed = async (request) => numbersOf((await list(request)).collisions);

  async function pagesOf(request) {
    const pages = [];
    let pageToken;
    do {
      const page = await list({ ...request, pageToken });
      pages.push(numbersOf(page.collisions));
      pageToken = page.nextPageToken;
    } while (pageToken !== undefined);
    return pages;
  }

  // The blow goes 0–1, 1–2, 2–wall, 1–2, 0–1, and all that a second time.
  beforeEach(async () => {
    cluster = await virtualCluster({ onCollision: 'bounce', pendulums: cradle(3, 1), obstacles: [wall('wall', 15)] });
    await cluster.call('Start', { manual: true });
    await cluster.call('AdvanceTime', { seconds: 1.5 });
    all = (await list()).collisions;
  });

  afterEach(() => cluster.master.close());

  it('lists every collision, oldest first', async () => {
    const round = ['0 1', '1 2', '2 wall', '1 2', '0 1'];
    const pairs = all.map(({ pendulum, otherPendulum, obstacle }) => `${pendulum} ${otherPendulum ?? obstacle}`);
    expect(pairs).to.deep.equal([...round, ...round]);
    expect(numbersOf(all)).to.deep.equal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    expect((await cluster.state()).collisionCount).to.equal(10);
  });

  it('pages, with no empty page at the end', async () => {
    expect(await pagesOf({ pageSize: 4 })).to.deep.equal([
      [1, 2, 3, 4],
      [5, 6, 7, 8],
      [9, 10],
    ]);
    expect(await pagesOf({ pageSize: 5 })).to.have.lengthOf(2);
    expect(await pagesOf({ pageSize: 0 })).to.deep.equal([numbersOf(all)]);
  });

  it('filters by a pendulum on either side', async () => {
    expect(await listed({ pendulum: 0 })).to.deep.equal([1, 5, 6, 10]);
    expect(await listed({ pendulum: 2 })).to.deep.equal([2, 3, 4, 7, 8, 9]);
    expect(await listed({ pendulum: 7 })).to.deep.equal([]);
  });

  it('filters by time, both ends included', async () => {
    expect(await listed({ fromTime: all[2].time, toTime: all[5].time })).to.deep.equal([3, 4, 5, 6]);
    expect(await listed({ fromTime: all[8].time })).to.deep.equal([9, 10]);
    expect(await listed({ toTime: 0 })).to.deep.equal([]);
  });

  it('pages through filters', async () => {
    const request = { pendulum: 2, fromTime: all[2].time, toTime: all[7].time, pageSize: 2 };
    expect(await pagesOf(request)).to.deep.equal([
      [3, 4],
      [7, 8],
    ]);
  });

  it('keeps a token good while time moves', async () => {
    const { nextPageToken: pageToken } = await list({ pageSize: 9 });
    await cluster.call('AdvanceTime', { seconds: 1 });
    expect(await listed({ pageToken, pageSize: 3 })).to.deep.equal([10, 11, 12]);
  });

  it('is empty after a reset', async () => {
    await cluster.call('Reset');
    expect(await listed({})).to.deep.equal([]);
  });

  it('refuses a bad token or page size', async () => {
    await cluster.refuses('ListCollisions', { pageToken: 'next' }, 'INVALID_ARGUMENT', /pageToken is "next"/);
    await cluster.refuses('ListCollisions', { pageSize: 10_001 }, 'INVALID_ARGUMENT', /pageSize is 10,?001/);
  });
});
