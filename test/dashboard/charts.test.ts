import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { cardsThatMatter, readingThatMatters } from '../../src/dashboard/panels/cards-that-matter.js';
import { ANGLE, READINGS } from '../../src/dashboard/panels/samples/quantities.js';
import { SampleStore } from '../../src/dashboard/panels/samples/sample-store.js';
import { repeatedCycleOf, turnFor } from '../../src/dashboard/panels/section/section-points.js';
import { parseScenario } from '../../src/core/scenario/file/scenario-file.js';
import { LocalEngine } from '../../src/lab/runs/in-process-engine.js';

const folder = join(import.meta.dirname, '../../examples');

/** Words of each example's description, and the card or the reading that shows them. */
const TO_LOOK_AT = {
  beats: ['two angles', 'angle'],
  'cart-pole': ["cart's position", 'cart position'],
  crane: ['moves its load', 'cart position'],
  'double-pendulum': ['its motion', 'angle'],
  'five-pendulums': ['until two meet', 'collisions'],
  'galileos-peg': ['rise to the height', 'bob’s height'],
  'hoisting-crane': ['tension', 'tension'],
  kapitza: ['upside down', 'angle'],
  metronomes: ['their angles', 'angle'],
  'newtons-cradle': ['the energy', 'energy'],
  obstacles: ['take energy away', 'energy'],
  'pendulum-wave': ['swings a minute', 'period'],
  'period-doubling': ['dots in the section', 'section'],
  'pumped-swing': ['the angle', 'angle'],
  'reaction-wheel': ['wheel back to rest', 'angular velocity'],
  resonance: ['widest swing', 'angle'],
  'rotary-pendulum': ['the current', 'current'],
  'spring-pendulum': ['bouncing', 'stretch'],
  'two-pendulums': ['the energy', 'energy'],
};

describe('the cards that matter', () => {
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.yaml')))
    it(`show what ${file} says to look at`, () => {
      const scenario = new LocalEngine(parseScenario(readFileSync(join(folder, file))).scenario).simulation.scenario;
      const [words, shownBy] = TO_LOOK_AT[file.replace('.yaml', '')];
      expect(scenario.description).to.include(words);
      const reading = READINGS.find(({ name }) => name === readingThatMatters(scenario))?.name;
      const shown = cardsThatMatter(scenario).map((card) => (card === 'readings' ? reading : card));
      expect(shown).to.include(shownBy).and.include('angle');
    });
});

describe('a section', () => {
  it('keeps a point at ±180° as one', () => {
    const points = [1, -1, 3, 1, -1, -3].map((halfTurns, at) => ({
      angle: halfTurns * Math.PI + (-1) ** at * 1e-9,
      angularVelocity: 2,
    }));
    expect(repeatedCycleOf(points, 1)).to.have.length(1);
    const inTurn = turnFor(points);
    for (const { angle } of points) expect(inTurn(angle)).to.be.closeTo(Math.PI, 1e-8);
  });
});

describe("the charts' samples", () => {
  it('end before the gap of a stall until it is filled, or is old', () => {
    const store = new SampleStore();
    const sampleAt = (time) => ({ time, values: [time], stepSeconds: 0.1, blurSeconds: 0 });
    const timesUntil = (seconds) => store.unbrokenWithin([0, seconds], 10).map(({ time }) => time);
    for (const time of [0, 0.25, 1, 1.25]) store.append(sampleAt(time));
    expect(timesUntil(1.25)).to.eql([0, 0.25]);
    expect(timesUntil(3)).to.eql([0, 0.25, 1, 1.25]);
    store.insert([0.25, 0.5, 0.75, 1].map(sampleAt), [0.25, 1]);
    expect(timesUntil(1.25)).to.eql([0, 0.25, 0.5, 0.75, 1, 1.25]);
  });

  it('stay few over an hour, and keep its one peak', () => {
    const [store, stepSeconds, spanSeconds] = [new SampleStore(), 0.03, 3600];
    let mostCount = 0;
    for (let step = 0; step * stepSeconds < spanSeconds; step++) {
      const time = step * stepSeconds;
      const pendulums = [{ id: 0, angle: step === 12_345 ? 2 : Math.sin(4 * time) }];
      const values = [];
      if (step === 0) store.sampleOf({ time, pendulums, carts: [], energy: {} }, { carts: new Map(), forces: [] }, 1);
      values[store.columnsOf(ANGLE).get(0)] = pendulums[0].angle;
      store.append({ time, values, stepSeconds, blurSeconds: 0 });
      store.makeRoom([0, time], spanSeconds);
      mostCount = Math.max(mostCount, store.samples.length);
    }
    expect(mostCount).to.be.at.most(30_000);
    expect(store.samples.some(({ values }) => values.includes(2))).to.equal(true);
  });
});
