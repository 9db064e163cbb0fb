import { expect } from 'chai';
import { runInProcess } from '../support/reference.js';

describe('running a scenario to its end', () => {
  it('goes on past pause events, which change nothing', async () => {
    const scenario = { maxTime: 2, pendulums: [{ angle: 1 }] };
    const events = [0, 0.505, 2].map((time) => ({ time, pause: {} }));
    const { stateHash } = await runInProcess(scenario);
    expect(await runInProcess({ ...scenario, events })).to.deep.include({ time: 2, stateHash, warnings: [] });
  });

  it('gives the warnings of the scenario and of the run, each once', async () => {
    const { warnings } = await runInProcess({ maxTime: 0.1, pendulums: [{}, {}, { pivotX: 500, gravity: 981 }] });
    expect(warnings.filter((warning) => warning.includes('981'))).to.have.lengthOf(1);
    expect(warnings.filter((warning) => warning.includes('overlap'))).to.have.lengthOf(1);
  });

  it('reads every page of a long state', async () => {
    const pendulums = Array.from({ length: 20_005 }, (_, id) => ({ pivotX: 10 * id }));
    const result = await runInProcess({ maxTime: 0.01, onCollision: 'pass-through', pendulums });
    expect(result.pendulums.map(({ id }) => id)).to.deep.equal([...pendulums.keys()]);
    expect(result).not.to.have.property('nextId');
  });

  it('gives the latest 10,000 collisions, oldest first', async () => {
    const walls = [-3, 3].map((x) => ({ vertices: [-10, 40].map((y) => ({ x, y })) }));
    const scenario = { maxTime: 45, onCollision: 'bounce', pendulums: [{ angularVelocity: 10 }], obstacles: walls };
    const { collisions, collisionCount } = await runInProcess(scenario);
    expect(collisionCount).to.be.above(10_000);
    expect(collisions).to.have.lengthOf(10_000);
    expect([collisions[0].number, collisions.at(-1).number]).to.deep.equal([collisionCount - 9999, collisionCount]);
  });
});
