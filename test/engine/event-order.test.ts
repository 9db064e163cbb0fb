import { expect } from 'chai';
import { compareEvents, EventQueue } from '../../src/core/engine/events/event-queue.js';
import { instantOf } from '../../src/core/basics/time.js';
import { seededRandom } from '../support/random.js';

describe('the listing of events', () => {
  const random = seededRandom(3);
  const addTo = (queue) =>
    queue.add({ pause: {}, priority: Math.floor(3 * random()) }, instantOf(Math.floor(50 * random())));

  it('stays in the order of running as events are added, finished and moved', () => {
    const queue = new EventQueue();
    for (let round = 0; round < 30; round++) {
      for (let count = 0; count < 20; count++) addTo(queue);
      queue.finish(queue.next(), 'executed');
      queue.add({ pause: {}, priority: 9 }, { ...instantOf(0), seconds: 1e-11 });
      queue.moveThoseGivenFor(1e-11, { tick: 0, thirds: 0.03 });
      const { pending, finished } = queue.snapshot();
      expect([...queue.listFrom()]).to.eql([...pending, ...finished].sort(compareEvents));
    }
  });

  it('looks at a few events to begin a later page, and not at all of them', () => {
    const queue = new EventQueue();
    const looked = new Set();
    for (let count = 0; count < 10_000; count++) {
      const event = addTo(queue);
      const { at } = event;
      Object.defineProperty(event, 'at', { get: () => (looked.add(event), at) });
    }
    const wanted = [...queue.listFrom()].find(({ at }) => at.tick >= 1500);
    looked.clear();
    const [first] = queue.listFrom(({ at }) => at.tick >= 1500);
    expect(looked.size).to.be.below(20);
    expect(first).to.equal(wanted);
  });
});
