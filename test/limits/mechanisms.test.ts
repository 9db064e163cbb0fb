import { expect } from 'chai';
import { LIMITS } from '../../src/core/basics/limits.js';
import { MECHANISM_NUMBERS } from '../../src/core/model/pendulum-fields.js';
import { allPendulums, readPages, scenarioOfPages } from '../../src/cluster/common/read-all-pages.js';
import { delivered, longName, many } from '../support/limits.js';
import { virtualCluster } from '../support/virtual-cluster.js';

describe('replies about the most carts, with the longest names', () => {
  const fields = Object.fromEntries(MECHANISM_NUMBERS.map((field) => [field, 0.1]));
  const carts = many(LIMITS.carts, (id) => ({ id: longName(id), mass: 1, position: 0.1, velocity: 0.1 }));
  const scenario = {
    onCollision: 'pass-through',
    carts,
    pendulums: carts.map(({ id }, place) => ({ ...fields, cart: id, pivotX: 10 * place })),
    springs: carts.map(({ id }, pendulum) => ({ id, pendulum, anchor: { x: -50, y: 0 }, stiffness: 1 })),
  };
  let cluster;
  const read = async (method, request) => delivered(method, await cluster.call(method, request));

  before(async () => (cluster = await virtualCluster(scenario, { instanceCount: 1 })));

  it('fit a state, and page its pendulums', async () => {
    const readFrom = async (fromId?) => (await read('GetState', { filter: { fromId } })).state;
    const first = await readFrom();
    expect(first.carts).to.have.lengthOf(LIMITS.carts);
    expect(await allPendulums(first, readFrom)).to.have.lengthOf(LIMITS.carts);
  });

  it('fit a trajectory', async () => {
    const messages = (await cluster.streamed('GetTrajectory')).map((sample) => delivered('GetTrajectory', sample));
    for (const list of ['pendulums', 'carts'])
      expect(messages.flatMap((one) => one[list])).to.have.lengthOf(LIMITS.carts);
  });

  it('page the scene and the scenario', async () => {
    const scenes = await readPages((pageToken) => read('GetScene', { pageToken }));
    const saved = scenarioOfPages(await readPages((pageToken) => read('GetScenario', { pageToken })));
    for (const list of [
      saved.carts,
      saved.springs,
      scenes.flatMap((page) => page.carts),
      scenes.flatMap((page) => page.springs),
    ])
      expect(list.map(({ id }) => id).join()).to.equal(carts.map(({ id }) => id).join());
  });

  it('fail an event that adds one more', async () => {
    const { events } = await read('AddEvents', { events: [{ addCart: { id: 'more' } }] });
    expect(events[0].reason).to.include(`already ${LIMITS.carts} carts`);
  });
});
