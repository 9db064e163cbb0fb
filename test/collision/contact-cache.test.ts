import { expect } from 'chai';
import { ContactCache } from '../../src/core/collision/solve/contact-cache.js';
import { bounce, cradle, quarterPeriod, row } from '../support/contact-scenes.js';

const KEY = 7;
const UPPER = { vertex: 3, end: 1 };
const LOWER = { vertex: 2, end: -1 };
const LONE = { vertex: 0, end: 0 };
const point = (anchor, force) => ({ ...anchor, x: 0, y: 0, normalX: 1, normalY: 0, force });

describe('the contact cache', () => {
  let cache;
  const entries = () => cache.snapshot().entries;
  const age = (frames) => {
    for (let frame = 0; frame < frames; frame++) {
      cache.advanceFrame();
      cache.expireOldEntries();
    }
  };

  beforeEach(() => {
    cache = new ContactCache();
    cache.touch(KEY, 0, 1, 1, [point(UPPER, 3), point(LOWER, 5)]);
  });

  it('gives each force to its own vertex, in whatever order they come', () => {
    expect(cache.forcesAt(KEY, 0, [LOWER, UPPER])).to.deep.equal([5, 3]);
  });

  it('follows the end of the edge where the vertex has changed', () => {
    expect(
      cache.forcesAt(KEY, 0, [
        { ...LOWER, vertex: -1 },
        { ...UPPER, vertex: -4 },
      ]),
    ).to.deep.equal([5, 3]);
  });

  it('adds the forces of two points that have become one', () => {
    expect(cache.forcesAt(KEY, 0, [LONE])).to.deep.equal([8]);
  });

  it('misses another pair', () => {
    expect(cache.revisionOf(KEY + 1, 0)).to.equal(0);
    expect(cache.forcesAt(KEY + 1, 0, [UPPER, LOWER])).to.deep.equal([0, 0]);
  });

  it('replaces the forces on an update, and keeps them on a bare touch', () => {
    cache.touch(KEY, 0, 1, 1, [point(UPPER, 4)]);
    cache.touch(KEY, 0, 1, 2);
    expect(cache.forcesAt(KEY, 0, [UPPER, LOWER])).to.deep.equal([4, 0]);
    expect(cache.revisionOf(KEY, 0)).to.equal(2);
    expect(entries().length).to.equal(1);
  });

  it('lists as pressing only pairs with a force in this frame', () => {
    cache.touch(KEY + 1, 1, 2, 1);
    expect(cache.pressing().map(({ a, b }) => [a, b])).to.deep.equal([[0, 1]]);
    age(1);
    expect(cache.pressing()).to.deep.equal([]);
  });

  it('keeps an unused pair for 10 frames, and no longer', () => {
    age(10);
    expect(cache.forcesAt(KEY, 0, [LONE])).to.deep.equal([8]);
    age(1);
    expect(entries().length).to.equal(0);
  });

  it('counts age from the latest touch', () => {
    cache.touch(KEY + 1, 1, 2, 1);
    age(6);
    cache.touch(KEY, 0, 1, 1);
    age(10);
    expect(entries().map(([key, { frame }]) => [key, frame])).to.deep.equal([[KEY, 6]]);
  });

  it('does not bring back the forces of an expired pair that touches again', () => {
    age(11);
    cache.touch(KEY, 0, 1, 1);
    expect(cache.forcesAt(KEY, 0, [LONE])).to.deep.equal([0]);
  });

  it('keeps pairs that go on touching, however long', () => {
    for (let frame = 0; frame < 2_000; frame += 10) {
      age(10);
      cache.touch(KEY, 0, 1, 1);
      cache.touch(KEY + 1, 0, 2, 1);
    }
    expect([entries().length, ...cache.forcesAt(KEY, 0, [LONE])]).to.deep.equal([2, 8]);
  });

  it('keeps forces and ages through a snapshot', () => {
    age(10);
    const snapshot = JSON.parse(JSON.stringify(cache.snapshot()));
    cache = new ContactCache();
    cache.restore(snapshot);
    expect(cache.forcesAt(KEY, 0, [LONE])).to.deep.equal([8]);
    age(1);
    expect(entries().length).to.equal(0);
  });
});

describe('hadCollisions', () => {
  const ticksWithContact = (scenario) => {
    const run = bounce(scenario);
    const { pipeline } = run.simulation.world;
    return [...Array(40).keys()].filter((tick) => run.to({ tick: tick + 1, thirds: 0 }) && pipeline.hadCollisions);
  };

  it('is true only in the tick of an impact', () => {
    expect(ticksWithContact({ pendulums: cradle(2) })).to.deep.equal([Math.floor(60 * quarterPeriod(0.5))]);
  });

  it('is true in every tick of a resting contact', () => {
    expect(ticksWithContact({ pendulums: row(2, 3.8) })).to.have.lengthOf(40);
  });

  it('is false for bobs that are near but apart, or that pass through', () => {
    expect(ticksWithContact({ pendulums: row(2, 4.0001) })).to.deep.equal([]);
    expect(ticksWithContact({ pendulums: cradle(2), onCollision: 'pass-through' })).to.deep.equal([]);
  });
});
