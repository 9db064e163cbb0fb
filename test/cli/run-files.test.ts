import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { createInMemoryCluster } from '../../src/cluster/in-memory/cluster.js';
import { systemClock } from '../../src/cluster/rpc/system-clock.js';
import { openStore } from '../../src/cluster/store/sqlite-store.js';
import { expectSuccess } from '../support/cluster-checks.js';
import { exactPeriodSeconds } from '../support/elliptic.js';
import { curvesIn } from '../support/figures.js';
import { freePorts } from '../support/ports.js';
import { requireProgram } from '../support/programs.js';
import { serveMaster } from '../support/rpc-server.js';
import { cliPath, rowsOfCsv, scratchCli } from '../support/scratch-cli.js';
import { waitFor } from '../support/wait.js';

describe('what pendulum run measures and writes', () => {
  const { pendulum, write, read, readBriefly, launch, options } = scratchCli();
  const pendulums = [{ angle: 1 }, { pivotX: 200 }, { pivotX: 400, angularVelocity: 10 }];

  before(() => {
    write('row.json', { maxTime: 3, pendulums: [...pendulums, { pivotX: 2000, length: 1000, angle: 0.1 }] });
    write('long.json', { maxTime: 1e9, pendulums });
  });

  it('gives each period and amplitude, or says why there is none', async () => {
    const stdout = expectSuccess(await pendulum('run row.json'));
    expect(stdout).to.match(new RegExp(`0 +${exactPeriodSeconds(1).toFixed(6)} +1.000000 +57.296\n`));
    expect(stdout).to.match(
      /1 +- +- +- +at rest\n +2 +0\.\d+ +- +- +goes over the top.*\n +3 +- +- +- +no whole swing/,
    );
  });

  it('writes the trajectory at the chosen rate, ending on the final state', async () => {
    const line = 'run row.json --json --csv t.csv --rate 1000 --pendulum 2 --pendulum 0';
    const { angle, angularVelocity, x, y } = JSON.parse(expectSuccess(await pendulum(line))).pendulums[2];
    const rows = rowsOfCsv(read('t.csv'));
    expect(rows).to.have.lengthOf(2 * 3001);
    expect(rows[2]).to.include({ time: '0.001', id: '0' });
    expect(Object.values(rows.at(-1)).map(Number)).to.deep.equal([3, 2, angle, angularVelocity, x, y]);
  });

  it('plots a curve that spans the axes, and keeps every peak of a long run in a small file', async () => {
    write('hour.json', { maxTime: 3600, pendulums: [{ angle: 1 }] });
    const svg = expectSuccess(await pendulum('run hour.json --figure -'));
    expect(svg).to.match(/^<svg [^]*<\/svg>\n$/);
    expect(svg)
      .to.include(`period ${exactPeriodSeconds(1).toFixed(4)} s`)
      .and.have.lengthOf.below(60_000);
    const labelY = (angle) => Number(new RegExp(`transform="translate\\(92,([\\d.]+)\\)"[^>]*>${angle}<`).exec(svg)[1]);
    const heights = curvesIn(svg)[0].map(([, y]) => y);
    const range = labelY('−1') - labelY(1);
    expect(Math.max(...heights) - Math.min(...heights)).to.be.closeTo(range, 0.2);
    const fullSwings = heights.filter((y, index) => Math.abs(y - heights[index - 1]) > 0.99 * range);
    expect(fullSwings).to.have.lengthOf.above(1490);
  });

  it('gives the same from a cluster, unless its run was changed', async () => {
    const coordinator = createInMemoryCluster({ clock: systemClock, store: openStore(':memory:') });
    const served = await serveMaster(coordinator);
    try {
      const [here, there] = await Promise.all([
        pendulum('run row.json --json --csv here.csv'),
        pendulum(`run row.json --json --csv there.csv --server ${served.address}`),
      ]);
      expect(JSON.parse(expectSuccess(there))).to.deep.include(JSON.parse(expectSuccess(here)));
      expect(read('there.csv')).to.equal(read('here.csv'));

      const call = coordinator.call.bind(coordinator);
      coordinator.call = async (method, request, signal) => {
        const events = [{ push: { pendulum: 0, angularVelocity: 1 } }];
        if (method === 'Start') await call('AddEvents', { simulation: request.simulation, events });
        return call(method, request, signal);
      };
      const changed = JSON.parse(expectSuccess(await pendulum(`run row.json --json --server ${served.address}`)));
      expect(changed.warnings.join()).to.include('no swing was measured');
      expect(changed.pendulums[0]).not.to.have.property('period');
    } finally {
      await served.close();
      coordinator.close();
    }
  });

  it('checks expectations between ticks, and exits 1 for a failed one although its reader has gone', async () => {
    const quarter = exactPeriodSeconds(1) / 4;
    const expectations = { states: [{ time: quarter, pendulum: 0, angle: 0 }], collisionCount: 1 };
    write('checked.json', { maxTime: 1, pendulums, expect: expectations });
    const child = launch('run checked.json');
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    expect(stderr).to.match(/^FAILED expect\.collisionCount.*\n1 of 2 expectations failed/);
    expect(code).to.equal(1);
  });

  it('replaces an earlier file, but not when the cluster is down', async () => {
    write('old.csv', 'x'.repeat(9999));
    const down = await pendulum(`run row.json --csv old.csv --server 127.0.0.1:${await freePorts()}`);
    expect(down.stderr).to.include('pendulum up');
    expect([down.code, read('old.csv').length]).to.deep.equal([1, 10_001]);
    expectSuccess(await pendulum('run row.json --csv old.csv --rate 0.1 --pendulum 1'));
    expect(read('old.csv')).to.equal('time,id,angle,angularVelocity,x,y\n0,1,0,0,200,0\n');
  });

  it('ends quietly when the reader of its CSV has gone', async () => {
    expect(await readBriefly('run long.json --csv -')).to.deep.equal({ code: 0, stderr: '' });
  });

  it('shows a progress bar on a terminal', async function () {
    const script = requireProgram(this, 'script');
    const command = `"${process.execPath}" "${cliPath}" run long.json`;
    const terminal = spawn(script, ['--quiet', '--return', '--command', command, '/dev/null'], options());
    const exited = once(terminal, 'close');
    let screen = '';
    terminal.stdout.on('data', (chunk) => (screen += chunk));
    await waitFor(() => /░ 0% +\d+\/1000000000 s/.test(screen), 'the bar').finally(() => terminal.stdin.write('\x03'));
    await exited;
    expect(screen).to.include('the run was interrupted by SIGINT');
  });

  it('refuses outputs that make no sense, before it runs or overwrites anything', async () => {
    const scenario = read('long.json');
    const cases = {
      '--csv ./long.json': /the scenario and --csv cannot both use/,
      '--csv - --json': /--csv and --json cannot both use standard output/,
      '--figure absent/plot.svg': /absent\/plot\.svg: cannot write/,
      '--csv t.csv --rate 0': /--rate is 0/,
      '--csv t.csv --pendulum 7': /--pendulum is 7/,
      '--rate 5': /--rate needs --csv/,
    };
    for (const [flags, message] of Object.entries(cases)) {
      const { code, stderr } = await pendulum(`run long.json ${flags}`);
      expect(stderr).to.match(message);
      expect(code).to.equal(2);
    }
    expect(read('long.json')).to.equal(scenario);
  });
});
