import { expect } from 'chai';
import { LOCAL_FLIGHTS } from '../../src/core/dynamics/begin-and-finish-tick.js';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { Simulation } from '../../src/library/index.js';
import { runChecked } from '../../src/lab/runs/run-scenario.js';
import { compareInstants, instantOf, NEVER } from '../../src/core/basics/time.js';
import { ExpectationCheck } from '../../src/core/scenario/expect/check.js';
import { EngineRun } from '../support/engine.js';
import { seededRandom } from '../support/random.js';
import { virtualCluster } from '../support/virtual-cluster.js';

const markOf = ({ time, stateHash, collisionCount }) => ({ time, stateHash, collisionCount });
const pairAt = (angle, pivotX = 0) => [{ angle, pivotX }, { pivotX: pivotX + 4 }];

/** The state at each of its first collisions, as advances until a collision report them. */
async function collided(scenario, count = 8) {
  const cluster = await virtualCluster({ maxTime: 0, ...scenario }, { checkpointEveryMs: 1 });
  await cluster.call('Start', { manual: true });
  const marks = [];
  while (marks.length < count) {
    const { state, collisions } = await cluster.call('AdvanceTime', { seconds: 10, untilCollision: true });
    expect(collisions.at(-1).time).to.equal(state.time);
    marks.push(markOf(state));
  }
  await cluster.call('AdvanceTime', { seconds: 0.01 });
  // Of several instants that are reported at one time, the time means the last.
  const { collisions } = await cluster.call('ListCollisions');
  return { ...cluster, marks: marks.filter(({ time, collisionCount }) => collisions[collisionCount]?.time !== time) };
}

const SCENES = {
  ...Object.fromEntries(
    ['bounce', 'stop-and-resume', 'stop-and-reset'].map((onCollision) => [
      onCollision,
      { onCollision, pendulums: pairAt(-0.5) },
    ]),
  ),
  'pairs that collide within a third of each other': {
    onCollision: 'bounce',
    pendulums: [0, 1, 2, 3].flatMap((index) => pairAt(-0.5 - index * 1e-10, 200 * index)),
  },
  'a blow that crosses a row within a third': {
    onCollision: 'bounce',
    pendulums: [0, 1, 2, 3].map((index) => ({ pivotX: index * (4 + 4e-9), angle: index === 0 ? -1 : 0 })),
  },
};

describe("a collision's reported time, given back", () => {
  for (const [name, scenario] of Object.entries(SCENES)) {
    it(`means its instant in every call: ${name}`, async () => {
      const { call, streamed, marks, exported } = await collided(scenario);
      expect(marks).to.have.length.above(5);
      const setTimes = async () => {
        for (const mark of marks) expect(markOf((await call('SetTime', { time: mark.time })).state)).to.eql(mark);
        await call('AdvanceTime', { seconds: 0.01 });
      };
      const readPast = async (prefix) => {
        for (const [index, mark] of marks.entries()) {
          const { time, stateHash } = mark;
          expect(markOf((await call('Fork', { name: prefix + index, time })).state)).to.eql(mark);
          const samples = await streamed('GetTrajectory', { fromTime: time, toTime: time });
          expect(samples.map((sample) => [sample.time, sample.stateHash])).to.eql([[time, stateHash]]);
          const { collisions } = await call('ListCollisions', { fromTime: time, toTime: time });
          expect(collisions.at(-1).number).to.equal(mark.collisionCount);
        }
        for (const mark of marks.toReversed()) {
          expect(markOf((await call('Rewind', { time: mark.time })).state)).to.eql(mark);
          expect(replayRunFile(await exported())).to.include({ stateHash: mark.stateHash });
        }
      };
      await readPast('halted');
      await setTimes();
      await call('Reset');
      await call('Start', { manual: true });
      await setTimes();
      await call('Reset');
      await call('Start', { manual: true });
      await call('AdvanceTime', { seconds: Math.ceil(marks.at(-1).time) });
      await readPast('passed');
    });
  }

  it('runs events just after that collision, from a scenario, a call or the library, and after a recovery', async () => {
    const scenario = { maxTime: 0, ...SCENES.bounce };
    for (const { time, collisionCount } of (await collided(scenario, 6)).marks) {
      const events = [0, 1].map((pendulum) => ({ time, set: { pendulum, angularVelocity: 0, gravity: 0 } }));
      const { call, store } = await virtualCluster(scenario);
      await call('Start', { manual: true });
      await call('AddEvents', { events });
      const skipped = await call('SkipToNextEvent');
      expect(skipped.state).to.include({ time, collisionCount, pendingEventCount: 0 });
      expect((await call('ListEvents', { fromTime: time, toTime: time })).events).to.have.length(2);
      const end = markOf((await call('SetTime', { time: 10 })).state);
      expect(markOf(await (await virtualCluster(undefined, { store })).state())).to.eql(end);

      const [planned, added] = [new Simulation({ ...scenario, events }), new Simulation(scenario)];
      added.addEvents(events);
      for (const simulation of [planned, added]) {
        simulation.advance(10);
        expect(markOf(simulation.state())).to.eql(end);
      }
    }
  });

  it('is where an expect block looks', async () => {
    const scenario = { maxTime: 6, ...SCENES.bounce };
    const { call, marks } = await collided(scenario, 6);
    const states = [];
    for (const { time } of marks.toReversed()) {
      const [{ angle, angularVelocity }] = (await call('Rewind', { time })).state.pendulums;
      const exactly = (value) => ({ value, tolerance: 0 });
      states.push({ time, pendulum: 0, angle: exactly(angle), angularVelocity: exactly(angularVelocity) });
    }
    const check = new ExpectationCheck({ states });
    const verdicts = check.verdicts(await runChecked(scenario, {}, check));
    expect(verdicts.map(({ passed }) => passed)).to.eql(Array(12).fill(true));
  });

  it('means its instant after years too, when a double is far coarser than a third', () => {
    const lateRun = () => {
      const run = EngineRun.start(SCENES.bounce);
      run.simulation.world.now = instantOf(9e8);
      return run.simulation;
    };
    const [pioneer, follower] = [lateRun(), lateRun()];
    for (let count = 1; count <= 20; count++) {
      while (pioneer.control.collisionCount < count) pioneer.tick(NEVER, LOCAL_FLIGHTS, true);
      let target = follower.targetAhead('time', pioneer.state().time);
      while (compareInstants((target = follower.aim(target)), follower.now) > 0) follower.tick(target, LOCAL_FLIGHTS);
      expect(markOf(follower.state())).to.eql(markOf(pioneer.state()));
    }
  });

  it('is still the nearest third when no collision has it', async () => {
    const { call } = await collided(SCENES.bounce, 1);
    for (const method of ['SetTime', 'Rewind']) {
      const time = method === 'SetTime' ? 8 / 7 : 6 / 7;
      expect((await call(method, { time })).state.time).to.equal(Math.round(time * 3e9) / 3e9);
    }
  });
});

describe('advances of 1/N s', () => {
  it('reach exactly 1 s in N, from any start, in the library', () => {
    const random = seededRandom(1);
    for (const rate of [
      7,
      9,
      11,
      90,
      144,
      333,
      1024,
      44_100,
      ...Array.from({ length: 60 }, () => 2 + Math.floor(999 * random())),
    ]) {
      const simulation = new Simulation({ maxTime: 0 });
      const advanceBySecond = () => {
        for (let step = 0; step < rate; step++) simulation.advance(1 / rate);
        return simulation.state().time;
      };
      expect(advanceBySecond(), `${rate} Hz`).to.equal(1);
      simulation.advance(0.123456);
      expect(advanceBySecond(), `${rate} Hz`).to.equal(2.123456);
    }
  });

  it('add up for a rate that is not whole, and leave an arbitrary amount rounded as it was', () => {
    const timeAfter = (count, seconds) => {
      const simulation = new Simulation({ maxTime: 0 });
      for (let step = 0; step < count; step++) simulation.advance(seconds);
      return simulation.state().time;
    };
    expect([timeAfter(2997, 1 / 29.97), timeAfter(7, 3 / 7)]).to.eql([100, 3]);
    expect(timeAfter(100, Math.PI / 100)).to.equal((100 * Math.round(Math.PI * 3e7)) / 3e9);
  });

  for (const method of ['AdvanceTime', 'StepOnce']) {
    it(`put an event at 0.5 s in step 45 of 90 by ${method}, across a recovery, a rewind and a fork`, async () => {
      const events = [{ time: 0.5, push: { pendulum: 0, angularVelocity: 1 } }];
      const first = await virtualCluster({ pendulums: [{ angle: 0.2 }], events });
      await first.call('Start', { manual: true });
      const steps = async ({ call }, count, simulation?) => {
        const replies = [];
        while (replies.length < count) replies.push(await call(method, { simulation, seconds: 1 / 90 }));
        return replies;
      };
      const early = await steps(first, 50);
      expect(early.findIndex(({ eventsExecuted }) => eventsExecuted === 1) + 1).to.equal(45);
      const second = await virtualCluster(undefined, { store: first.store });
      const end = markOf((await steps(second, 40)).at(-1).state);
      expect(end.time).to.equal(1);
      await second.call('Fork', { name: 'fork', time: early[9].state.time });
      expect(markOf((await steps(second, 80, 'fork')).at(-1).state)).to.eql(end);
      await second.call('Rewind', { time: early[10].state.time });
      expect(markOf((await steps(second, 79)).at(-1).state)).to.eql(end);
    });
  }
});
