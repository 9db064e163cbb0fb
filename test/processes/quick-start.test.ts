import { expect } from 'chai';
import { prepareCluster } from '../support/cluster.js';
import { requireProgram } from '../support/programs.js';
import { terminalFor, untilOf } from '../support/terminal.js';

describe('the commands that npm start suggests', () => {
  let cluster;
  after(() => cluster?.stop());

  it('all work, in order', async function () {
    for (const program of ['curl', 'grpcurl', 'mosquitto_sub']) requireProgram(this, program);
    cluster = await prepareCluster({ PENDULUM_INSTANCES: '1' });
    const { run } = terminalFor(cluster);
    // Without `prestart`, which could rebuild under the other tests.
    const output = await run('npm start --ignore-scripts');
    const lines = output.split('Try next:')[1].trim().split(/\n */);
    expect(lines).to.have.lengthOf.at.least(7);
    for (const line of lines) await run(line, untilOf(line));
  });
});
