import { expect } from 'chai';
import { expectSuccess } from '../support/cluster-checks.js';
import { sharedCluster } from '../support/shared-cluster.js';
import { rowsOfCsv, scratchCli } from '../support/scratch-cli.js';

describe('--max-time', () => {
  const cli = scratchCli();
  const pendulums = [{ angle: -0.5 }, { pivotX: 4 }];
  const run = async (line) => JSON.parse(expectSuccess(await cli.pendulum(`run ${line} --json`)));
  let expected;

  before(async () => {
    cli.write('endless.json', { maxTime: 0, onCollision: 'bounce', pendulums });
    cli.write('ending.json', { maxTime: 1.5, onCollision: 'bounce', pendulums });
    expected = await run('ending.json');
  });

  it('gives the run of a file with that maxTime', async () => {
    expect(await run('endless.json --max-time 1500ms')).to.deep.equal(expected);
  });

  it('does so on a cluster', async () => {
    const { masterAddress } = await sharedCluster();
    const result = await run(`endless.json --max-time 1.5s --server ${masterAddress}`);
    expect(result).to.include({ time: 1.5, stateHash: expected.stateHash });
  });

  it('does so in a sweep', async () => {
    const csv = expectSuccess(await cli.pendulum('sweep endless.json --max-time 1.5 --vary 0.angle=-0.5'));
    expect(rowsOfCsv(csv).map(({ stateHash }) => stateHash)).to.deep.equal(Array(2).fill(expected.stateHash));
  });

  it('warns of the events past its own end, and not of those past the file’s', async () => {
    const events = [2, 4].map((time) => ({ time, push: { pendulum: 0, angularVelocity: 1 } }));
    cli.write('late.json', { maxTime: 1, pendulums: [{}], events });
    const { warnings } = await run('late.json --max-time 3');
    expect(warnings).to.have.lengthOf(1);
    expect(warnings[0]).to.include('is at 4 s, after maxTime 3 s');
  });

  for (const [line, message] of [
    ['run endless.json', /maxTime is 0.*--max-time/],
    ['sweep endless.json --vary mass=1..2', /maxTime is 0.*--max-time/],
    ['run ending.json --max-time 0', /--max-time.*above 0/],
    ['run ending.json --max-time 3cm', /--max-time.*3cm/],
    ['run ending.json --max-time 1e300', /maxTime/],
    ['sweep ending.json --max-time 2 --vary maxTime=1..2', /not both/],
  ]) {
    it(`refuses ${line}`, async () => {
      const { code, stderr } = await cli.pendulum(line);
      expect(code, stderr).to.equal(2);
      expect(stderr).to.match(message);
    });
  }
});
