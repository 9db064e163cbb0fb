import { expect } from 'chai';
import { replayRunFile } from '../../src/cluster/coordinator/history/export-format.js';
import { Simulation } from '../../src/core/engine/simulation.js';
import { verticesInSimulation } from '../../src/core/engine/limits/scene-size.js';
import { FromNewerRelease } from '../../src/core/basics/errors.js';
import { bounce, BOX, cradle, wall } from '../support/contact-scenes.js';

describe('a snapshot', () => {
  const running = () => bounce({ pendulums: cradle(3), obstacles: [wall('wall', 20)] }).to(0.41);

  it('gives a field that it lacks its default', () => {
    const run = running();
    const snapshot = run.simulation.snapshot();
    delete snapshot.world.bodies.pendulums.fields.gravity;
    expect(Simulation.restore(snapshot).state()).to.deep.equal(run.state());
  });

  it('has a version that the releases without motors refuse, and opens from theirs', () => {
    const run = running();
    const snapshot = run.simulation.snapshot();
    expect(snapshot.version).to.be.above(2);
    expect(Simulation.restore({ ...snapshot, version: 2 }).snapshot()).to.deep.equal(snapshot);
  });

  it('from a newer release is refused as that, in a run file too', () => {
    const origin = { ...running().simulation.snapshot(), version: 99 };
    const file = {
      format: 'pendulum-run',
      formatVersion: 1,
      physicsVersion: 1,
      origin,
      journal: [{ at: origin.world.now }],
    };
    expect(() => Simulation.restore(origin)).to.throw(FromNewerRelease, /version 99, from a newer release/);
    expect(() => replayRunFile(JSON.stringify(file))).to.throw(/^its snapshot has version 99, from a newer release/);
  });

  it('keeps the count of vertices, as edits do', () => {
    const run = running();
    const events = [
      { set: { pendulum: 0, vertices: BOX } },
      { set: { pendulum: 2, vertices: BOX } },
      { removePendulum: { pendulum: 2 } },
    ];
    run.apply({ type: 'add-events', events: events.map((event) => ({ ...event, priority: 0 })) });
    expect([run, run.restored()].map(({ simulation }) => simulation.world.bodies.vertexCount)).to.deep.equal([6, 6]);
    expect(verticesInSimulation(run.restored().simulation)).to.equal(verticesInSimulation(run.simulation));
  });
});
